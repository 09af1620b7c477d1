"""The morning's digest of the day before.

It holds figures and chats' ids, and none of a customer's words, so erasure has nothing to reach.
"""

from collections import Counter
from datetime import date, datetime, time, timedelta

from sqlalchemy import Connection, select

from core.agent import history
from core.context import Context, Desk, Response, reply
from core.db.database import Database
from core.db.tables.history import turns
from core.egypt import cairo
from core.egypt.money import as_number
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing, Quote
from core.report import chats, overview, sales
from core.report.chats import Chat
from core.report.span import Span
from core.store import profile, settings
from core.support import customers, disclosures, support_channel
from core.wording import digest as words
from core.wording.cases import AUTHORS
from core.wording.overview import NOT_IN_SALES
from core.wording.report import ENDINGS, TOPIC_NAMES
from core.wording.time import WEEKDAYS

FROM = time(9)
_LAST = "last digest"
_MOST_CHATS = 5
_MOST_MESSAGES = 20
_LONGEST_MESSAGE = 800


async def post_if_due(db: Database, desk: Desk, now: datetime) -> None:
    """If Hader slept through the morning, it comes late."""
    here = cairo.local(now)
    if here.time() < FROM:
        return
    day = here.date() - timedelta(days=1)
    if await db.read(_is_due, day):
        await db.write(_post_once, desk, day, await db.read(_of_yesterday, day, now), now)


def of_day(tx: Connection, day: date, now: datetime) -> Outgoing | None:
    """None for a day with no order and no conversation."""
    span, talked = Span(day, day), chats.of_day(tx, day, now)
    sold = sales.figures(tx, span)["sales"]
    if not (talked or sold["orders"]):
        return None
    in_chat, chat_total = sales.through_the_chat(tx, span)
    left_out = sum(sold.get("not_in_total", {}).values())
    endings = Counter(ENDINGS[chat.ending][0] for chat in talked)
    waiting = {words.WAITS[kind]: count for kind, count in overview.waiting(tx, now).items()}
    flagged = [chat for chat in talked if chat.flags]
    shown, more = flagged[:_MOST_CHATS], len(flagged[_MOST_CHATS:])
    parts = (
        [words.TITLE.format(weekday=WEEKDAYS[day.weekday()], day=day)],
        [
            words.SALES.format_map(sold),
            in_chat and words.THROUGH_THE_CHAT.format(orders=in_chat, total=as_number(chat_total)),
            left_out and NOT_IN_SALES.format(count=left_out),
        ],
        [words.CONVERSATIONS.format(count=len(talked)), _counted(dict(endings.most_common()))],
        [words.WAITING, _counted(waiting)] if any(waiting.values()) else [words.NOTHING_WAITS],
        [shown and words.WORTH_READING, *map(_line, shown), more and words.MORE.format(count=more)],
    )
    paragraphs = ("\n".join(str(line) for line in part if line) for part in parts)
    ids = (customers.chat_id(chat.id) for chat in shown)
    buttons = (Button(words.OPEN_BUTTON.format(chat=c), "read_chat", f"{c}_{day}") for c in ids)
    return Outgoing("\n\n".join(filter(None, paragraphs)), buttons=tuple(buttons))


def read_chat(tx: Connection, context: Context, pressed: Received) -> Response:
    """In the digest's thread, from which her erasure takes it again."""
    chat, _, written = pressed.value.partition("_")
    try:
        day = date.fromisoformat(written)
        until = Span(day, day).end
    except (ValueError, OverflowError):
        return reply(words.GONE)
    her = customers.find(tx, chat)
    if not (her and her.account_id and disclosures.all_exist(tx, [her.account_id])):
        return reply(words.GONE)
    if not (said := history.last_said(tx, her.id, _MOST_MESSAGES, until)):
        return reply(words.GONE)
    disclosures.record(tx, her.account_id, context.conversation.id, context.turn_id, context.now)
    quotes = tuple(Quote(AUTHORS[who], text[:_LONGEST_MESSAGE]) for who, text in said if text)
    return Response([Outgoing(words.READING.format(chat=chat, day=day), quotes=quotes)])


def _is_due(tx: Connection, day: date) -> bool:
    return profile.load(tx).morning_digest and (settings.get(tx, _LAST) or "") < str(day)


def _of_yesterday(tx: Connection, day: date, now: datetime) -> Outgoing | None:
    """A store's old orders make no digest on the day that it starts with Hader."""
    in_use = select(turns.c.id).where(turns.c.started_at < Span(day, day).end).limit(1)
    return of_day(tx, day, now) if tx.scalar(in_use) else None


def _post_once(
    tx: Connection, desk: Desk, day: date, digest: Outgoing | None, now: datetime
) -> None:
    if settings.lock(tx, _LAST) < str(day):
        settings.put(tx, _LAST, str(day))
        if digest:
            support_channel.alert(tx, desk, digest.text, now, digest.buttons)


def _counted(counts: dict[str, int]) -> str:
    return "، ".join(words.COUNTED.format(what=what, count=n) for what, n in counts.items() if n)


def _line(chat: Chat) -> str:
    why = "، ".join(words.FLAGS[flag] for flag in chat.reasons)
    about = "، ".join(TOPIC_NAMES[topic] for topic in sorted(chat.topics - {"staff"}))
    return words.CHAT.format(
        chat=customers.chat_id(chat.id),
        hour=cairo.spoken_hour(chat.first_at),
        why=f"{why} ({about})" if about else why,
    )
