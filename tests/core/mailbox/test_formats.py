"""Events and outbox bodies come back as they were stored, by this format or by the first."""

from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import insert

from core.confirmations import Proposal
from core.db.tables.mailbox import inbox as inbox_table
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import inbox, outbox
from core.mailbox.inbox import Event
from core.mailbox.messages import Body, Button, Outgoing, Sender
from core.mailbox.outbox import Delete, Mark, Rewrite, SendOutcome, Upload
from core.orders.approvals import ApprovalPosted, ApprovalWaiting
from core.orders.cash_orders import KeepOrder
from core.orders.links import LinkOrder
from core.orders.order_changes import ChangeOrder
from core.privacy.erasure import EraseNow, FarewellSent, ForgetMe
from core.reminders import ReminderDue
from core.store.changes import Cancel, LiveChange, NewAddress, Other, Return
from core.store.order import Order, Status
from core.store.sync.notices import OrderMoved
from core.support.cases import CasePosted, CaseWaiting
from core.support.handoff import (
    HandoffOver,
    NewsFromStaff,
    PatienceOver,
)
from core.support.imports import Import, LoadFiles
from core.support.ratings import RatingDue
from core.support.relays import Relay, RelayFile, RelaySent
from core.support.steering.policy_edits import SetPolicy
from core.support.steering.switches import Mute, Pause

DELIVERED, FAILED = SendOutcome.DELIVERED, SendOutcome.FAILED
LIVE_CHANGE = (
    '{"order":{"number":"7","phone":null,"status":"new","name":"","place":null,"address":"",'
    '"items":[],"shipping":null,"total":null,"paid":null,"deposit":null,"confirmation":"",'
    '"courier":"","tracking":"","placed_at":null,"expected_at":null,"delivered_at":null,'
    '"as_of":null,"live_id":"70","modified_at":null},"change":{"place":"aswan","address":"شارع",'
    '"fee":"75","total":null,"kind":"address"},"asker":{"id":"5","name":"منى"},'
    '"approved_by":"slack:U1","approval_id":3}'
)
ORDER = Order("7", None, Status.NEW, live_id="70")
TO_ASWAN = NewAddress("aswan", "شارع", Decimal(75), None)

# By action, value and text, as the first format wrote each kind.
EVENTS = {
    ("notice", "", "اتلغى"): NewsFromStaff("اتلغى"),
    ("order_news", "1024", "shipped"): OrderMoved("1024", Status.SHIPPED),
    ("rating", "", ""): RatingDue(),
    ("reminder", "4", ""): ReminderDue(4),
    ("relay", "3 17.02", "أهلاً بيكي"): Relay(3, "17.02", "أهلاً بيكي"),
    ("relay_file", "3 17.02", "9"): RelayFile(3, "17.02", 9),
    ("relay_sent", "3 17.02", "failed"): RelaySent(3, "17.02", outcome=FAILED),
    ("unanswered", "", ""): PatienceOver(),
    ("handoff_over", "", ""): HandoffOver(""),
    ("case_posted", "3", "delivered"): CasePosted(3, outcome=DELIVERED),
    ("case_waiting", "3", ""): CaseWaiting(3),
    ("approval_posted", "5", "failed"): ApprovalPosted(5, outcome=FAILED),
    ("approval_waiting", "5", "2051"): ApprovalWaiting(5, "2051"),
    ("import", "8 9", ""): LoadFiles((8, 9)),
    ("write_back", "", LIVE_CHANGE): LiveChange(ORDER, TO_ASWAN, Sender("5", "منى"), "slack:U1", 3),
    ("note_order", "70", "7"): KeepOrder("70", "7"),
    ("forget", "", ""): EraseNow(),
    ("farewell_sent", "", "delivered"): FarewellSent(outcome=DELIVERED),
}
BODIES = [
    ({"text": "أهلاً", "markdown": True}, Outgoing("أهلاً", markdown=True)),
    ({"message": {"text": "تم", "card": "case"}}, Rewrite(Outgoing("تم", card="case"))),
    ({"message_id": "17.02", "delivered": False}, Mark("17.02", False)),
    ({"file_id": 9}, Upload(9)),
    ({"message_ids": ["1", "2"]}, Delete(("1", "2"))),
]
PROPOSALS = [
    (
        {"action": "change_order", "order": "7", "change": {"reason": "", "kind": "cancel"}},
        ChangeOrder("7", Cancel()),
    ),
    ({"action": "link_order", "order": "7", "case": 3}, LinkOrder("7", 3)),
    ({"action": "set_policy", "old": "", "title": "ع", "text": "ن"}, SetPolicy("ع", "ن", "")),
    ({"action": "import", "files": [8, 9]}, Import((8, 9))),
    ({"action": "mute", "account": 2, "chat": "chat-2", "muted": True}, Mute(2, "chat-2", True)),
    ({"action": "pause", "paused": False}, Pause(False)),
    ({"action": "forget"}, ForgetMe()),
]


async def test_every_event_is_read_from_either_format(mailbox):
    here, now = await mailbox.accept("1"), mailbox.now
    row = {"conversation_id": here, "channel": "telegram", "kind": "event", "addressed": True}
    row |= {"sender_id": "", "sender_name": "", "created_at": now, "due_at": now}

    for (action, value, text), event in EVENTS.items():
        old = row | {"action": action, "value": value, "text": text}
        await mailbox.db.write(lambda tx: tx.execute(inbox_table.delete()).close())
        await mailbox.db.write(lambda tx, old: tx.execute(insert(inbox_table), old).close(), old)
        await mailbox.db.write(inbox.post, here, event, now)

        due = await mailbox.db.read(inbox.due, here, now)
        assert [each.event for each in due] == [event, event]


async def test_every_body_and_its_receipt_are_read_from_either_format(mailbox):
    here, now = await mailbox.accept("1"), mailbox.now
    row = {"conversation_id": here, "created_at": now, "due_at": now}
    row["receipt"] = {"action": "relay_sent", "value": "3 17.02", "text": ""}
    receipt = RelaySent(3, "17.02")

    for stored, body in BODIES:
        old = row | {"body": stored}
        await mailbox.db.write(lambda tx, old: tx.execute(insert(outbox_table), old).close(), old)
        await mailbox.db.write(outbox.add, here, body, now, receipt=receipt)

        for _ in range(2):
            pending = await mailbox.db.read(outbox.next_pending, here, now)
            assert (pending.body, pending.receipt) == (body, receipt)
            await mailbox.db.write(outbox.settle, pending, DELIVERED, now)


@pytest.mark.parametrize(("stored", "proposal"), PROPOSALS)
def test_a_button_that_the_first_format_sent_still_means_the_same(stored, proposal):
    assert Proposal.decode(stored) == proposal


@given(st.builds(Outgoing, buttons=st.tuples(st.builds(Button)), card=st.none() | st.text()))
def test_any_message_comes_back_as_it_was(message):
    assert Body.decode(message.encode()) == message
    assert Body.decode(Rewrite(message).encode()) == Rewrite(message)


@given(st.one_of(*map(st.builds, (Cancel, Return, Other)), st.just(TO_ASWAN)))
def test_a_change_keeps_its_kind_inside_a_stored_value(change):
    assert Proposal.decode(ChangeOrder("7", change).encode()).change == change


def test_two_events_cannot_share_a_tag():
    with pytest.raises(TypeError, match="share a tag"):

        class Another(Event, tag=RatingDue.tag):
            pass


async def test_a_timer_is_withdrawn_in_either_format_and_no_other_with_it(mailbox):
    here, now = await mailbox.accept("1"), mailbox.now
    soon = now + timedelta(minutes=1)
    old = {"conversation_id": here, "channel": "telegram", "kind": "event", "addressed": True}
    old |= {"sender_id": "", "sender_name": "", "created_at": now, "due_at": soon}
    old |= {"action": "case_waiting", "value": "3", "text": ""}
    await mailbox.db.write(lambda tx: tx.execute(insert(inbox_table), old).close())
    for event in (CaseWaiting(3), ReminderDue(4)):
        await mailbox.db.write(inbox.post, here, event, now, due_at=soon)

    await mailbox.db.write(inbox.withdraw, here, CaseWaiting, now)

    _, timer = await mailbox.db.read(inbox.due, here, soon)
    assert timer.event == ReminderDue(4)
