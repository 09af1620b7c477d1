"""Whether a turn gets dearer as its chat, or the database, grows."""

import asyncio

from sqlalchemy import Connection, func, select

from benchmarks.turns import contenders
from benchmarks.turns.contenders import Hader, ratio
from benchmarks.turns.results import Results
from benchmarks.turns.stage import DATABASES, Stage
from core.agent.history import WINDOW_STEP
from core.db.tables.mailbox import inbox, outbox

_EARLY_TURN = 100
_TURNS_A_STORED_CHAT = 5
_MOST_GROWTH = 1.2
_TARGET = f"at most {_MOST_GROWTH} times the CPU"


async def long_chat(stage: Stage, results: Results) -> None:
    last = stage.sizes.last_turn
    # The history that is sent grows and shrinks in a cycle, so a whole cycle is compared.
    early_from, late_from = (turn - WINDOW_STEP // 2 for turn in (_EARLY_TURN, last))
    for database in DATABASES:
        async with contenders.hader(stage, stage.new_database(database)) as hader:
            early, late = await hader.new_chats(1), await hader.new_chats(1)
            await _talk(hader, early, early_from)
            halves = [await _talk(hader, late, late_from // 2) for _ in range(2)]
            pairs = [
                (await hader.round(late, None), await hader.round(early, None))
                for _ in range(WINDOW_STEP)
            ]
        size, growth = sum(halves) / 2, halves[1] / halves[0]
        results.judge("Storage a turn", "under 4 kB", database, f"{size / 1e3:.2f} kB", size < 4000)
        figure = "Storage in a chat's second half against its first"
        target = f"at most {_MOST_GROWTH} times"
        results.judge(figure, target, database, f"{growth:.2f}×", growth <= _MOST_GROWTH)
        times = ratio(*zip(*pairs, strict=True))
        figure = f"Turn {last:,} against turn {_EARLY_TURN}"
        results.judge(figure, _TARGET, database, f"{times:.2f}×", times <= _MOST_GROWTH)


async def full_database(stage: Stage, results: Results) -> None:
    sizes = stage.sizes
    for database in DATABASES:
        async with (
            contenders.hader(stage, stage.new_database(database)) as full,
            contenders.hader(stage, stage.new_database(database)) as empty,
        ):
            stored = await _fill(full, sizes.stored_messages)
            _warm_up, *pairs = [
                [await each.round(await each.new_chats(sizes.at_once), 0) for each in (full, empty)]
                for _ in range(1 + sizes.rounds)
            ]
        times = ratio(*zip(*pairs, strict=True))
        figure = f"{stored:,} stored messages against none"
        results.judge(figure, _TARGET, database, f"{times:.2f}×", times <= _MOST_GROWTH)


async def _talk(hader: Hader, chat: range, turns: int) -> float:
    """Returns the bytes by which each turn grew the database."""
    before = await hader.db.read(_bytes)
    for _ in range(turns):
        hader.stage.examiner.check(await hader.ask(chat), None)
    await hader.settle()
    return (await hader.db.read(_bytes) - before) / turns


async def _fill(hader: Hader, messages: int) -> int:
    """Returns how many messages the database then holds."""
    original = await hader.chat_of(_TURNS_A_STORED_CHAT)
    chats = hader.stage.new_chats(messages // (2 * _TURNS_A_STORED_CHAT) - 1)
    step = 5_000  # on SQLite, Hader's own writes wait for only so long
    await asyncio.gather(
        *(hader.copy(original, chats[start : start + step]) for start in range(0, len(chats), step))
    )
    if not hader.db.is_sqlite:  # as autovacuum would have by now
        await hader.db.write(lambda tx: tx.exec_driver_sql("ANALYZE").close())
    return await hader.db.read(_messages)


def _bytes(tx: Connection) -> int:
    """Tables and indexes, free space included. The write-ahead log is reused, and left out."""
    query = (
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if tx.dialect.name == "sqlite"
        else "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    )
    return int(tx.exec_driver_sql(query).scalar_one())


def _messages(tx: Connection) -> int:
    counts = (select(func.count()).select_from(table) for table in (inbox, outbox))
    return sum(tx.execute(count).scalar_one() for count in counts)
