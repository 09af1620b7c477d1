"""A message from staff to customers: confirmed, sent once to each, and then reported on."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select, update

from core import confirmations
from core.agent.transcript import Author
from core.confirmations import Proposal
from core.context import Context, Response, ignored, reply, unprompted
from core.db.tables.desk import mailing_recipients, mailings
from core.egypt import cairo, phones
from core.mailbox import inbox
from core.mailbox.inbox import Event
from core.mailbox.messages import Outgoing
from core.mailbox.outbox import Receipt, SendOutcome
from core.mailbox.priority import Priority
from core.mailbox.reach import Notice
from core.orders import recipients
from core.orders.recipients import Outcome, Recipient
from core.orders.selling.sale_text import in_lines
from core.store.listing import Stage
from core.support import support_channel
from core.wording import mailings as words
from core.wording.notices import HOW_TO_STOP
from core.wording.orders import STATUS

MOST_ORDERS = 2_000
_MOST_NAMED = 20  # for each reason, in the report
# An outcome may never come: her platform is down, or she has had herself erased.
_PATIENCE = timedelta(days=1)
_OUTCOMES = {
    SendOutcome.DELIVERED: Outcome.DELIVERED,
    SendOutcome.UNCONFIRMED: Outcome.UNCONFIRMED,
    SendOutcome.WAITING: Outcome.WAITING,
    SendOutcome.STALLED: Outcome.UNCONFIRMED,
}


@dataclass(frozen=True)
class MailingDue(Notice, tag="mailing_due"):
    mailing_id: int
    text: str


@dataclass(frozen=True)
class MailingSent(Receipt, tag="mailing_sent"):
    priority = Priority.BULK

    mailing_id: int
    due: MailingDue | None = None  # if she has another chat to try


@dataclass(frozen=True)
class MailingOver(Event, tag="mailing_over"):
    """Every outcome is known, or staff have waited long enough."""

    priority = Priority.BULK

    mailing_id: int


@dataclass(frozen=True)
class MessageCustomers(Proposal, tag="message_customers"):
    """The orders are fixed when it is proposed, so a press reaches no order that wasn't counted."""

    text: str
    order_keys: tuple[str, ...] = ()
    status: Stage | None = None  # which they must still have at the press
    phone: str | None = None  # in place of orders

    def recipients(self, tx: Connection) -> list[Recipient]:
        if self.phone:
            return recipients.of_phone(tx, self.phone)
        still = recipients.matching(tx, self.order_keys, self.status, MOST_ORDERS)
        return recipients.of_orders(tx, still)

    def propose(self, tx: Connection, context: Context, named: Collection[str]) -> list[Outgoing]:
        """`named` has the orders' numbers, unless they were chosen by their status alone."""
        if self.phone:
            whom = words.TO_PHONE.format(phone=phones.dialled(self.phone))
        elif self.status and not named:
            whom = words.TO_STATUS.format(status=STATUS.get(self.status, words.WITH_COURIER))
        else:
            whom = words.TO_ORDERS.format(orders="، ".join(named))
        count = _tally(self.recipients(tx), Outcome.PENDING, words.WILL_REACH)
        quoted = words.THE_TEXT.format(text=self.text)
        text = in_lines(words.ASK, whom, count, _wait(context), quoted)
        return confirmations.draft(tx, context, f"message:{whom}", text, self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        everyone = self.recipients(tx)
        if not any(each.outcome == Outcome.PENDING for each in everyone):
            return reply(words.NOBODY_LEFT)
        start(tx, context, everyone, self.text)
        return reply(f"{words.STARTED} {_wait(context)}".strip())


def start(tx: Connection, context: Context, everyone: Collection[Recipient], text: str) -> None:
    """The report comes to this context's thread."""
    here, now = context.conversation.id, context.now
    row = insert(mailings).values(thread_id=here, made_at=now)
    number = tx.execute(row.returning(mailings.c.id)).scalar_one()
    kept = ("order_number", "conversation_id", "outcome")
    rows = [{name: vars(each)[name] for name in kept} | {"mailing_id": number} for each in everyone]
    tx.execute(insert(mailing_recipients), rows)
    chats = {r.conversation_id: r.phone for r in everyone if r.outcome == Outcome.PENDING}
    for chat in sorted(filter(None, chats)):
        inbox.post(tx, chat, MailingDue(number, text, phone=chats[chat]), now)
    inbox.post(tx, here, MailingOver(number), now, due_at=now + _PATIENCE if chats else now)


def deliver(tx: Connection, context: Context, due: MailingDue) -> Response:
    """Her wishes and her chat are checked again, since the message may have waited all night."""
    here, chats = context.conversation, due.chats_left(tx, context.conversation.id)
    if chats and chats[0] != here.id:
        _pass_on(tx, context, due, chats[0])
        return ignored("wrote_elsewhere")
    why = recipients.obstacle(muted=here.muted, stopped_news=here.stopped_news)
    if why or not chats:
        _settle(tx, context, due.mailing_id, why or Outcome.NO_CHAT)
        return ignored("not_wanted")
    if morning := context.store.quiet_until(context.now):
        inbox.post(tx, here.id, due, context.now, due_at=morning)
        return ignored("night")
    return Response(
        [unprompted(due.text, HOW_TO_STOP.format_map(context.commands))],
        note="The store's staff sent the customer the next message.",
        author=Author.STAFF,
        receipt=MailingSent(due.mailing_id, due if chats[1:] else None),
    )


def note_sent(tx: Connection, context: Context, receipt: MailingSent) -> Response:
    outcome = _OUTCOMES.get(receipt.outcome or SendOutcome.FAILED, Outcome.REFUSED)
    if outcome == Outcome.REFUSED and receipt.due:
        due = receipt.due.refused(context.conversation.id)
        if chats := due.chats_left(tx, context.conversation.id):
            _pass_on(tx, context, due, chats[0])
            return Response()
    is_reported = not _settle(tx, context, receipt.mailing_id, outcome)
    if is_reported and receipt.was and outcome == Outcome.REFUSED:
        whom = support_channel.introduce(context, context.conversation)
        support_channel.post(tx, context, Outgoing(words.FAILED_AFTER_ALL.format(whom=whom)))
    return Response()


def report(tx: Connection, context: Context, over: MailingOver) -> Response:
    """One message, after which nothing is kept of who the recipients were."""
    mailing = select(mailings).filter_by(id=over.mailing_id)
    if not tx.execute(mailing.with_for_update()).first():
        return ignored("already_reported")
    theirs = delete(mailing_recipients).filter_by(mailing_id=over.mailing_id)
    rows = sorted(tx.execute(theirs.returning(mailing_recipients)), key=lambda row: row.id)
    tx.execute(delete(mailings).filter_by(id=over.mailing_id))
    everyone = [Recipient(r.order_number, r.conversation_id, Outcome(r.outcome)) for r in rows]
    return reply(_tally(everyone, Outcome.DELIVERED, words.REACHED))


def _pass_on(tx: Connection, context: Context, due: MailingDue, chat: int) -> None:
    hers = {"mailing_id": due.mailing_id, "conversation_id": context.conversation.id}
    tx.execute(update(mailing_recipients).filter_by(**hers).values(conversation_id=chat))
    inbox.post(tx, chat, due, context.now)


def _settle(tx: Connection, context: Context, mailing_id: int, outcome: Outcome) -> bool:
    """False if the report has already been made."""
    # Locked, or the last two to settle could each leave the report to the other.
    thread_id = tx.scalar(select(mailings.c.thread_id).filter_by(id=mailing_id).with_for_update())
    if thread_id is None:
        return False
    hers = {"mailing_id": mailing_id, "conversation_id": context.conversation.id}
    tx.execute(update(mailing_recipients).filter_by(**hers).values(outcome=outcome))
    pending = select(mailing_recipients).filter_by(mailing_id=mailing_id, outcome=Outcome.PENDING)
    if not tx.execute(pending.limit(1)).first():
        inbox.post(tx, thread_id, MailingOver(mailing_id), context.now)
    return True


def _tally(everyone: Collection[Recipient], wanted: Outcome, headline: str) -> str:
    """How many have the wanted outcome, and a line for each reason why the others don't."""
    groups = recipients.by_outcome(everyone)
    total = sum(map(len, groups.values()))
    lines = [headline.format(reached=len(groups.pop(wanted, ())), all=total)]
    for why, numbers in groups.items():
        named = "، ".join(numbers[:_MOST_NAMED])
        line = words.MISSED.format(why=words.WHY[why], count=len(numbers))
        line += words.WHOSE.format(orders=named) if named else ""
        lines.append(line + words.AND_OTHERS if numbers[_MOST_NAMED:] else line)
    return "\n".join(lines)


def _wait(context: Context) -> str:
    morning = context.store.quiet_until(context.now)
    if not morning:
        return ""
    day, hour = cairo.spoken_day(morning, context.now), cairo.spoken_hour(morning)
    return words.WILL_WAIT.format(day=day, hour=hour)
