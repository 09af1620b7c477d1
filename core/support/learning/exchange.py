"""What a customer and staff said to each other in a case, and who she is."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select

from core.agent.transcript import Author
from core.db.tables.history import entries, turns
from core.db.tables.mailbox import inbox
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import conversations, outbox
from core.mailbox.messages import Outgoing
from core.mailbox.outbox import SendOutcome, Withdraw
from core.store import orders
from core.store.order import Order
from core.store.orders import Viewer
from core.support import cases
from core.support.cases import Case
from core.support.relays import RelaySent, own_words

_LEAD_UP = timedelta(hours=1)  # she usually asks the bot first
_MOST_LINES = 40  # of each side
_LONGEST_LINE = 1_000
_MOST_ORDERS = 20


class Line(NamedTuple):
    turn_id: int
    by_staff: bool
    text: str


@dataclass(frozen=True)
class Exchange:
    lines: list[Line]
    names: list[str]  # hers, and staff's
    orders: list[Order]

    def said(self, *, by_staff: bool) -> str:
        return "\n¦".join(line.text for line in self.lines if line.by_staff == by_staff)


def of(tx: Connection, case_id: int) -> Exchange | None:
    """None if the case is gone or open again, or if either side said nothing."""
    case = cases.numbered(tx, case_id)
    if not (case and case.closed_at and (replies := _replies(tx, case)[-_MOST_LINES:])):
        return None
    if not (asked := _asked(tx, case, replies[-1].turn_id)):
        return None
    lines = sorted([*asked, *replies], key=lambda line: line.turn_id)
    her = conversations.load(tx, case.conversation_id)
    hers = orders.owned_by(tx, Viewer(False, her.phone, her.account_id), _MOST_ORDERS)
    staff = tx.scalars(select(inbox.c.sender_name).filter_by(conversation_id=case.thread_id))
    names = {her.name, *staff, *(order.name for order in hers)}
    short = [line._replace(text=line.text[:_LONGEST_LINE]) for line in lines]
    return Exchange(short, [name for name in names if name], hers)


def _replies(tx: Connection, case: Case) -> list[Line]:
    """Those that reached her, and that staff have neither corrected nor taken back.

    What they forwarded is left out, since it may be another customer's.
    """
    since = select(*outbox_table.c["id", "turn_id", "body"]).where(
        outbox_table.c.conversation_id == case.conversation_id,
        outbox_table.c.created_at >= case.opened_at,
    )
    rows = {row.id: row for row in tx.execute(since) if row.body}
    withdrawals = (row.body for row in rows.values() if row.body.get("action") == Withdraw.tag)
    standing = rows.keys() - {row_id for w in withdrawals for row_id in Withdraw.decode(w).row_ids}
    return [
        Line(rows[sent.id].turn_id, True, text)
        for sent in outbox.with_receipts(tx, case.conversation_id)
        if sent.id in standing and sent.outcome == SendOutcome.DELIVERED
        if isinstance(sent.receipt, RelaySent) and sent.receipt.case_id == case.id
        if isinstance(sent.body, Outgoing) and (text := own_words(sent.body.text))
    ]


def _asked(tx: Connection, case: Case, last_turn: int) -> list[Line]:
    """Her own words, without her photos or what she forwarded."""
    rows = tx.execute(
        select(entries)
        .join(turns)
        .where(turns.c.conversation_id == case.conversation_id, turns.c.id < last_turn)
        .where(turns.c.started_at >= case.opened_at - _LEAD_UP, entries.c.author == Author.PERSON)
        .order_by(entries.c.id.desc())
        .limit(_MOST_LINES)
    )
    return [
        Line(row.turn_id, False, block["text"])
        for row in reversed(rows.all())
        for block in row.blocks
        if block["type"] == "text" and "cited" not in block
    ]
