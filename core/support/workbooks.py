"""Workbooks for staff: a long list, or the whole store.

Each is made in a turn of its own, after the answer, since a large one outlasts a tool's time.
"""

import logging
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from core.apart.room import TooHeavy
from core.context import Context, Handler, Response, reply, send
from core.db.tables.desk import workbooks
from core.db.tables.mailbox import files as files_table
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import files, inbox, outbox
from core.mailbox.inbox import Event
from core.mailbox.messages import File, Outgoing
from core.mailbox.outbox import Receipt, SendOutcome, Upload
from core.store import listing, orders
from core.store.listing import Selection, Wanted
from core.store.orders import Viewer
from core.support import support_channel
from core.wording import book as words

log = logging.getLogger(__name__)

MOST_LISTED = 1000


@dataclass(frozen=True)
class SendWorkbook(Event, tag="send_workbook"):
    """The whole store, unless it names a list."""

    asked_by: str
    name: str
    orders: Wanted | None = None
    stock_at_most: int | None = None

    def post(self, tx: Connection, context: Context) -> list[Outgoing]:
        inbox.post(tx, context.conversation.id, self, context.now)
        return []


@dataclass(frozen=True)
class WorkbookSent(Receipt, tag="workbook_sent"):
    pass


@dataclass(frozen=True)
class _Listed:
    rows: Selection
    count: int
    phones: list[str]

    @property
    def caption(self) -> str:
        sentence = words.PART_OF_LIST if self.count > MOST_LISTED else words.LIST
        return sentence.format(count=self.count, most=MOST_LISTED)


async def make(context: Context, asked: SendWorkbook) -> Handler:
    listed = await context.db.read(_listed, asked, context.now)
    if listed and not listed.count:
        return lambda *_: reply(words.EMPTY_LIST)
    try:
        data = await context.services.export(listed.rows if listed else None)
    except TooHeavy as why:
        log.warning("An export was given up, since %s", why)
        return lambda *_: reply(words.TOO_HEAVY)
    name = words.LIST_FILE if listed else words.STORE_FILE
    file = File("document", name.format(day=context.today), data)

    def hand_over(tx: Connection, *_: object) -> Response:
        here, turn_id, now = context.conversation.id, context.turn_id, context.now
        record = insert(workbooks).values(
            conversation_id=here,
            turn_id=turn_id,
            asked_by=asked.asked_by,
            is_whole_store=not listed,
            phones=listed.phones if listed else None,
            made_at=now,
        )
        tx.execute(record)
        if not listed:
            support_channel.alert(tx, context.desk, words.EXPORTED.format(name=asked.name), now)
        caption = f"{listed.caption if listed else words.STORE} {words.KEPT_A_DAY}"
        send(tx, context, here, Outgoing(caption), turn_id=turn_id)
        upload = Upload(files.save(tx, here, turn_id, file, now))
        send(tx, context, here, upload, receipt=WorkbookSent(), turn_id=turn_id)
        return Response()

    return hand_over


def report_failure(tx: Connection, context: Context, sent: WorkbookSent) -> Response:
    return reply(words.NOT_SENT) if sent.outcome == SendOutcome.FAILED else Response()


def withdraw_older(tx: Connection, before: datetime, now: datetime) -> None:
    old = select(workbooks.c.id).filter_by(withdrawn_at=None).where(workbooks.c.made_at < before)
    _withdraw(tx, list(tx.scalars(old)), now)


def withdraw_naming(tx: Connection, phone: str | None, now: datetime) -> None:
    """Those that hold an order on this phone."""
    if orders.owned_by(tx, Viewer(phone=phone), most=1):
        rows = tx.execute(select(workbooks).filter_by(withdrawn_at=None))
        _withdraw(tx, [row.id for row in rows if row.is_whole_store or phone in row.phones], now)


def _withdraw(tx: Connection, ids: list[int], now: datetime) -> None:
    """From the chat and from the database. Who asked for it stays on record."""
    gone = update(workbooks).where(workbooks.c.id.in_(ids)).values(withdrawn_at=now, phones=None)
    for row in tx.execute(gone.returning(workbooks)).all():
        outbox.retract(tx, row.conversation_id, outbox_table.c.turn_id == row.turn_id, now)
        tx.execute(delete(files_table).filter_by(turn_id=row.turn_id))


def _listed(tx: Connection, asked: SendWorkbook, now: datetime) -> _Listed | None:
    if asked.orders:
        found = listing.find(tx, asked.orders, now, MOST_LISTED)
        theirs = orders.by_keys(tx, list(found.first)).values()
        phones = {phone for order in theirs for phone in (order.phone, order.phone2) if phone}
        return _Listed(Selection(orders=tuple(found.first)), found.count, sorted(phones))
    if asked.stock_at_most is not None:
        keys, count, _ = listing.running_out(tx, asked.stock_at_most, MOST_LISTED)
        return _Listed(Selection(products=tuple(keys)), count, [])
    return None
