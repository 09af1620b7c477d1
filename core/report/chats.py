"""One day's conversations, one by one, with those worth reading first."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, get_args

from sqlalchemy import Connection, select

from core.db.tables.desk import ratings
from core.db.tables.history import turns
from core.mailbox.messages import Kind
from core.report import endings, topics
from core.report.figures import Ending
from core.report.span import Span

Flag = Literal["thumb_down", "stopped_reply", "handover"]
FLAGS: tuple[Flag, ...] = get_args(Flag)  # the most telling first


@dataclass
class Chat:
    id: int
    first_at: datetime
    last_at: datetime
    ending: Ending
    topics: set[str] = field(default_factory=set)
    flags: set[Flag] = field(default_factory=set)
    telling_turn: int | None = None  # one whose reply was stopped, or else her first question

    @property
    def reasons(self) -> list[Flag]:
        return [flag for flag in FLAGS if flag in self.flags]


def of_day(tx: Connection, on: date, now: datetime) -> list[Chat]:
    """Among equals, the latest first."""
    day = Span(on, on)
    chats = {row[0]: Chat(*row) for row in endings.of_each(tx, day, now)}
    that_day = select(*turns.c["id", "conversation_id", "kind", "tools", "stopped_drafts"])
    for turn in tx.execute(that_day.where(day.holds(turns.c.started_at)).order_by(turns.c.id)):
        if chat := chats.get(turn.conversation_id):
            chat.topics |= topics.of(turn.tools or "")
            if turn.stopped_drafts:
                chat.flags.add("stopped_reply")
            if turn.stopped_drafts or (turn.kind == Kind.TEXT and not chat.telling_turn):
                chat.telling_turn = turn.id
    # A chat that was handed over ends as that, whatever she thought of it.
    down = select(ratings.c.conversation_id).where(day.holds(ratings.c.asked_at), ~ratings.c.good)
    unhappy = set(tx.scalars(down))
    for chat in chats.values():
        if chat.id in unhappy or chat.ending == Ending.UNHAPPY:
            chat.flags.add("thumb_down")
        if chat.ending == Ending.HANDED_OVER:
            chat.flags.add("handover")
    return sorted(
        chats.values(),
        key=lambda chat: ([flag in chat.flags for flag in FLAGS], chat.last_at, chat.id),
        reverse=True,
    )
