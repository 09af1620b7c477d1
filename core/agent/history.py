"""Stored history, and the window of it that is sent."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, bindparam, insert, select, true

from core import Json
from core.agent.model import Call, Trouble, text_of
from core.agent.transcript import Author, Entry, note
from core.db.tables.history import entries, model_calls, turns

# The window's start moves 20 turns at a time, so that the prompt cache holds in between.
FEWEST_TURNS = 10
WINDOW_STEP = 20
_MOST_CHARACTERS = 100_000

_WINDOW = (
    select(*turns.c["number", "cause"], *entries.c["author", "blocks"])
    .join_from(turns, entries)
    .where(turns.c.conversation_id == bindparam("conversation"))
    .where(turns.c.number >= bindparam("first"), turns.c.number < bindparam("open"))
    .order_by(turns.c.number, entries.c.id)
)
_ADD_ENTRIES = insert(entries).returning(entries.c.id)  # which makes one statement of several rows


def window(tx: Connection, conversation_id: int, open_turn: int) -> list[Entry]:
    """The whole turns that precede turn number `open_turn`, counted from 0, without thinking."""
    if not open_turn:
        return []
    first = max(0, open_turn - FEWEST_TURNS) // WINDOW_STEP * WINDOW_STEP
    rows = tx.execute(_WINDOW, {"conversation": conversation_id, "first": first, "open": open_turn})
    earlier = [
        _sendable(
            [Entry(Author(author), blocks).without_thinking() for *_, author, blocks in turn], cause
        )
        for (_, cause), turn in groupby(rows.all(), itemgetter(0, 1))
    ]
    while sum(_size(entry) for turn in earlier for entry in turn) > _MOST_CHARACTERS:
        del earlier[: (len(earlier) + 1) // 2]
    return [entry for turn in earlier for entry in turn]


def last_said(
    tx: Connection, conversation_id: int, most: int, until: datetime | None = None
) -> list[tuple[Author, str]]:
    """The latest messages that passed between the two sides, oldest first."""
    rows = tx.execute(
        select(entries)
        .join(turns)
        .where(turns.c.conversation_id == conversation_id)
        .where(turns.c.started_at < until if until else true())
        .where(entries.c.author.not_in([Author.NOTE, Author.TOOLS]))
        .order_by(turns.c.number.desc(), entries.c.id.desc())
        .limit(4 * most)  # some of these are tool calls
    )
    said = [
        (Author(row.author), _as_quoted(row.blocks))
        for row in rows
        if all(block["type"] not in ("tool_use", "photo") for block in row.blocks)
    ]
    return said[:most][::-1]


def entries_of(tx: Connection, turn_id: int) -> list[Entry]:
    rows = tx.execute(select(entries).filter_by(turn_id=turn_id).order_by(entries.c.id))
    return [Entry(Author(row.author), row.blocks) for row in rows]


def calls_of(tx: Connection, turn_id: int) -> list[Call]:
    columns = (model_calls.c[field.name] for field in fields(Call))
    rows = tx.execute(select(*columns).filter_by(turn_id=turn_id).order_by(model_calls.c.id))
    return [Call(*row) for row in rows]


def append(
    tx: Connection, turn_id: int, said: Sequence[Entry], calls: Sequence[Call], now: datetime
) -> None:
    if said:
        tx.execute(_ADD_ENTRIES, [{"turn_id": turn_id, **vars(entry)} for entry in said])
    if calls:
        made = {"turn_id": turn_id, "made_at": now}
        tx.execute(insert(model_calls), [made | vars(call) for call in calls])


def _as_quoted(blocks: list[Json]) -> str:
    labels = [block["cited"] for block in blocks if "cited" in block]
    return "\n".join([*labels, text_of(blocks)])


def _sendable(turn: list[Entry], cause: str | None) -> list[Entry]:
    """What the API would not take once, it would not take in any later request either."""
    if cause not in (Trouble.REFUSED, Trouble.REJECTED):
        return turn
    sent = [e for e in turn if e.author == Author.CODE and e.blocks[0]["type"] == "text"]
    return [note("A message that could not be processed is left out here."), *sent]


def _size(entry: Entry) -> int:
    held = (b.get("text") or b.get("content") or b.get("facts") or "" for b in entry.blocks)
    return sum(len(str(each)) for each in held)
