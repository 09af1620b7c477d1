"""Whether a turn gets dearer as its chat, or the database, grows."""

import asyncio

from sqlalchemy import Connection, func, select, update

from benchmarks.turns import contenders
from benchmarks.turns.contenders import Hader, ratio
from benchmarks.turns.results import Results
from benchmarks.turns.stage import DATABASES, Stage
from core.agent.history import WINDOW_STEP
from core.db.tables.mailbox import accounts, inbox, outbox

_EARLY_TURN = 100
_TURNS_A_STORED_CHAT = 5
_MOST_GROWTH = 1.2
_TARGET = f"at most {_MOST_GROWTH} times the CPU"


async def long_chat(stage: Stage, results: Results) -> None:
    last = stage.sizes.last_turn
    # The history that is sent grows and shrinks in a cycle, so a whole cycle is compared.
    early_from, late_from = (turn - WINDOW_STEP // 2 for turn in (_EARLY_TURN, last))
    answers: list[str] = []

    async def talk(hader: Hader, chat: range, turns: int) -> float:
        """Returns the bytes by which each turn grew the database."""
        before = await hader.db.read(_bytes)
        for _ in range(turns):
            answers.extend(await hader.ask(chat))
        await hader.settle()
        return (await hader.db.read(_bytes) - before) / turns

    async def grow(hader: Hader) -> tuple[range, range, list[float]]:
        early, late = await hader.new_chats(1), await hader.new_chats(1)
        await talk(hader, early, early_from)
        return early, late, [await talk(hader, late, late_from // 2) for _ in range(2)]

    async with contenders.hader_on_each_database(stage) as haders:
        grown = await asyncio.gather(*map(grow, haders.values()))
        stage.examiner.check(answers, None)
        for (database, hader), (early, late, halves) in zip(haders.items(), grown, strict=True):
            size, growth = sum(halves) / 2000, halves[1] / halves[0]
            results.judge("Storage a turn", "under 4 kB", database, f"{size:.2f} kB", size < 4)
            figure = "Storage in a chat's second half against its first"
            target = f"at most {_MOST_GROWTH} times"
            results.judge(figure, target, database, f"{growth:.2f}×", growth <= _MOST_GROWTH)

            pairs = [
                (await hader.round(late, None), await hader.round(early, None))
                for _ in range(WINDOW_STEP)
            ]
            times = ratio(*zip(*pairs, strict=True))
            figure = f"Turn {last:,} against turn {_EARLY_TURN}"
            results.judge(figure, _TARGET, database, f"{times:.2f}×", times <= _MOST_GROWTH)


async def full_database(stage: Stage, results: Results) -> None:
    async with (
        contenders.hader_on_each_database(stage) as full,
        contenders.hader_on_each_database(stage) as empty,
    ):
        originals = {hader: await hader.chat_of(_TURNS_A_STORED_CHAT) for hader in full.values()}
        chats = stage.new_chats(stage.sizes.stored_messages // (2 * _TURNS_A_STORED_CHAT) - 1)
        await asyncio.gather(*(_fill(hader, chat, chats) for hader, chat in originals.items()))
        for database in DATABASES:
            stored = await full[database].db.read(_messages)
            both = full[database], empty[database]
            _warm_up, *pairs = [
                [await hader.round(await hader.new_chats(stage.sizes.at_once), 0) for hader in both]
                for _ in range(1 + stage.sizes.rounds)
            ]
            times = ratio(*zip(*pairs, strict=True))
            figure = f"{stored:,} stored messages against none"
            results.judge(figure, _TARGET, database, f"{times:.2f}×", times <= _MOST_GROWTH)


async def _fill(hader: Hader, original: int, chats: range) -> None:
    for start in range(0, len(chats), 5_000):  # Hader's own writes wait for only so long
        await hader.copy(original, chats[start : start + 5_000])
    own_phones = update(accounts).values(phone=accounts.c.user_id)  # or all are one customer
    await hader.db.write(lambda tx: tx.execute(own_phones).close())
    if not hader.db.is_sqlite:  # as autovacuum would have by now
        await hader.db.write(lambda tx: tx.exec_driver_sql("ANALYZE").close())


def _bytes(tx: Connection) -> int:
    """Tables and indexes. The write-ahead log is reused, and left out.

    So is the room that the check of the set-up frees after its trial write.
    """
    query = (
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        if tx.dialect.name == "sqlite"
        else "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        " WHERE relname <> 'settings'"
    )
    return int(tx.exec_driver_sql(query).scalar_one())


def _messages(tx: Connection) -> int:
    counts = (select(func.count()).select_from(table) for table in (inbox, outbox))
    return sum(tx.execute(count).scalar_one() for count in counts)
