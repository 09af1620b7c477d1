"""Looking up orders."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import Connection

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import cairo, phones, places
from core.egypt.money import as_number
from core.mailbox import conversations
from core.mailbox.messages import Outgoing
from core.orders import approvals, cash_orders, change_text, parcel_facts
from core.store import listing, orders, parcels, sales, settings
from core.store.changes import Other
from core.store.listing import Age, Wanted
from core.store.order import FINISHED, Order, Status
from core.store.parcels import Parcel
from core.store.sync.notices import awaits_confirmation
from core.support.workbooks import MOST_LISTED, SendWorkbook
from core.tools.arguments import OrderId, OrderStage, PlaceName
from core.tools.shipping import full_name, sure_place
from core.wording.customer import SHARE_PHONE

_MOST_LISTED = 10
_SHORTEST_REFERENCE = 7
_ON_THE_WAY = (Status.NEW, Status.CONFIRMED, Status.SHIPPED, Status.OUT_FOR_DELIVERY)
_FRESH = timedelta(hours=1)
_FRESH_IF_LIVE = timedelta(minutes=5)  # longer means that a catch-up has failed

NOT_FOUND = "No order has that number."
NOT_THEIRS = (
    "No order with that number is on this customer's phone. Ask them to check the number. "
    "If they ordered with another phone, offer staff, who can link the order to them. "
    "If it is someone else's, that person can write from their own phone."
)
UNVERIFIED = (
    "The customer's phone is not verified, so no order can be shown yet. A share-phone button "
    "goes out with your reply: ask them to tap it. A typed number doesn't count."
)
UNSURE = "The store's figures for this order disagree. Quote no total or amount due; offer staff."
UNSURE_FOR_STAFF = "These figures disagree, so customers are told none. Say what to correct."
BY_ORDER_DATE = (
    "For {count} of them it isn't known when the status began, so the order's date was used. "
    "Say so."
)
FILE_FOLLOWS = f"The list follows your reply as a file, of up to {MOST_LISTED}."


async def get_order_status(context: Context, order_id: OrderId) -> Json:
    """Look up one order by its number, or its tracking or confirmation number. Call it only for an
    order or a detail that no <hader> note gives. It returns the status, items, amounts, address,
    courier, dates and requests, and for staff the customer's name and phone."""

    def look_up(tx: Connection) -> Json:
        order = _referred_to(tx, context, order_id) or visible_order(tx, context, order_id)
        confirmed = awaits_confirmation(order) and cash_orders.is_confirmed(tx, order)
        (view,) = with_requests(tx, context, [order])
        return _known(view | {"confirmed_by_customer": confirmed or None})

    return await context.db.read(look_up)


async def list_my_orders(context: Context) -> Json:
    """List up to ten of this customer's orders, newest first. Call it when they ask about an order
    without its number and no <hader> note gives it, before you ask them for one. It returns each
    with its status, items and amounts."""
    theirs = await context.db.read(orders.owned_by, context.viewer, _MOST_LISTED)
    if not theirs and not context.viewer.phone:
        raise ToolError(UNVERIFIED, ask_for_phone)

    def with_what_staff_owe(tx: Connection) -> list[Json]:
        owed = [each for each in approvals.of_orders(tx, [o.key for o in theirs]) if each.to_do]
        views = _views(tx, context, theirs)
        for order, view in zip(theirs, views, strict=True):
            if requests := [_request(r, context) for r in owed if r.order_key == order.key]:
                view["requests"] = requests[-5:]
        return views

    return {"orders": await context.db.read(with_what_staff_owe)}


async def find_orders(
    context: Context,
    query: Annotated[
        str,
        Field(max_length=100),
        "An order number, phone, tracking number or customer's name. Empty for any.",
    ] = "",
    status: OrderStage = None,
    place: Annotated[PlaceName, "Where it goes."] = "",
    older_than_days: Annotated[
        int | None,
        Field(ge=0, le=3660),
        "More than this many days in that status, or with no status since it was placed.",
    ] = None,
) -> Json | WithEffect:
    """Search all of the store's orders. Call it when staff name a customer, a phone or a
    tracking number, or ask for orders by status, age or place. It returns the true `count` and up
    to ten, with the customer's name and phone: oldest first by age or an unfinished status, and
    otherwise newest first."""
    where = sure_place(place) if place else None
    statuses = listing.statuses_in(status)
    wanted = Wanted(query.strip(), statuses, where.key if where else None, older_than_days)

    def look_up(tx: Connection) -> Json:
        found = listing.find(tx, wanted, context.now, _MOST_LISTED)
        by_key = orders.by_keys(tx, list(found.first))
        listed = [by_key[key] for key in found.first if key in by_key]
        shown = [
            view | _age(found.first[order.key], context.now)
            for order, view in zip(listed, _views(tx, context, listed), strict=True)
        ]
        result = {"count": found.count, "orders": shown, "more": found.count > _MOST_LISTED}
        if older_than_days is not None:
            result["undated_left_out"] = found.undated
            if statuses and found.by_order_date:
                result["age"] = BY_ORDER_DATE.format(count=found.by_order_date)
        return result

    result = await context.db.read(look_up)
    if where and not where.is_governorate:
        result["place"] = "Orders that name only its governorate are not counted. Say so."
    if not result["more"] or wanted == Wanted():
        return result
    file = SendWorkbook(context.person, context.sender.name, orders=wanted)
    return WithEffect(result | {"file": FILE_FOLLOWS}, file.post)


def visible_order(tx: Connection, context: Context, number: str) -> Order:
    viewer = context.viewer
    if order := orders.find(tx, viewer, number):
        return order
    if viewer.is_staff:
        raise ToolError(NOT_FOUND)
    raise ToolError(NOT_THEIRS) if viewer.phone else ToolError(UNVERIFIED, ask_for_phone)


def last_delivery(theirs: Iterable[Order], phone: str | None) -> Json:
    """Not of an order that staff linked, which went to someone else."""
    for order in theirs:
        if phone and order.phone == phone and order.place and order.address:
            place = full_name(places.by_key(order.place))
            return {"recipient": order.name, "place": place, "address": order.address}
    return {}


def _referred_to(tx: Connection, context: Context, reference: str) -> Order | None:
    """People quote the courier's number, or the checkout's, as often as the order's own."""
    if len(reference) < _SHORTEST_REFERENCE or orders.find(tx, context.viewer, reference):
        return None
    return orders.find_by_reference(tx, context.viewer, reference)


def _request(request: approvals.Request, context: Context) -> Json:
    facts: Json = {"kind": request.change.kind, "state": request.state}
    if request.to_do or request.is_done:
        facts["carried_out" if request.change.by_staff else "refunded"] = request.is_done
    # Staff read a customer's words through list_cases, whose turns erasure can find.
    if request.state == "approved" and not context.is_staff:
        facts["agreed"] = change_text.agreed(request.change)
    elif not (context.is_staff or isinstance(request.change, Other)):  # staff may have worded that
        facts["asked"] = change_text.agreed(request.change)
    return _known(facts)


def with_requests(tx: Connection, context: Context, found: list[Order]) -> list[Json]:
    """Each order as the model is shown it, with the latest requests that staff have or had."""
    asked = approvals.of_orders(tx, [order.key for order in found])
    return [
        _known(
            view | {"requests": [_request(r, context) for r in asked if r.order_key == o.key][-5:]}
        )
        for o, view in zip(found, _views(tx, context, found), strict=True)
    ]


def _views(tx: Connection, context: Context, found: list[Order]) -> list[Json]:
    synced_at = any(order.live_id for order in found) and settings.get_time(tx, "orders_synced_at")
    followed = parcels.of_orders(tx, found)
    owed = sales.deposits_owed(tx, found) if context.store.selling.deposit else {}
    return [
        _view(order, followed.get(order.key), context, synced_at or None)
        | _known({"unpaid_deposit": owed.get(order.key)})
        for order in found
    ]


def _view(
    order: Order, parcel: Parcel | None, context: Context, synced_at: datetime | None
) -> Json:
    expected = order.expected_at if order.status in _ON_THE_WAY else None
    facts = {
        "order_id": order.number,
        "confirmation_number": order.confirmation,
        "status": order.status,
        "status_text": order.status_text,
        "items": [_known(vars(item)) for item in order.items],
        **_amounts(order, context),
        "place": order.place and places.by_key(order.place).arabic,
        "address": order.address,
        "courier": order.courier,
        "tracking": order.tracking,
        **parcel_facts.of(order, parcel, context.now),
        "placed": order.placed_at,
        "expected": expected,
        "expected_text": expected and cairo.spoken_deadline(expected, context.now),
        "is_late": bool(expected and cairo.days_between(expected, context.now) > 0) or None,
        "delivered": order.delivered_at,
        **_return_window(order, context),
        "last_updated": _last_updated(order, parcel, synced_at, context.now),
        "extra": context.may_see(order.extras),
    }
    if context.is_staff:
        phone, phone2 = (each and phones.dialled(each) for each in (order.phone, order.phone2))
        facts |= {"name": order.name, "phone": phone, "phone2": phone2, "notes": order.notes}
    return _known(facts)


def _return_window(order: Order, context: Context) -> Json:
    if order.status != Status.DELIVERED or not order.delivered_at:
        return {}
    day, terms = cairo.local(order.delivered_at).date(), context.store.returns
    windows = {"return_until": terms.days, "defect_until": terms.defect_days}
    ends = {name: day + timedelta(days) for name, days in windows.items()}
    return {name: str(end) if end >= context.today else "over" for name, end in ends.items()}


def _age(age: Age, now: datetime) -> Json:
    name = "days_in_status" if age.is_of_status else "days_since_placed"
    return {name: cairo.days_between(age.since, now)} if age.since else {}


def _amounts(order: Order, context: Context) -> Json:
    amounts = {
        "goods_total": order.goods_total,
        "discount": order.discount or None,
        "shipping": order.shipping,
        "total": order.total,
        "prepaid": order.paid,
        "deposit": order.deposit or None,
        "cash_due": order.cash_due,
    }
    if not order.figures_disagree:
        return amounts
    if not context.is_staff:
        return {"amounts": UNSURE}
    as_written = {"goods_total": None, "goods": order.goods, "remaining": order.remaining}
    return amounts | as_written | {"amounts": UNSURE_FOR_STAFF}


def _last_updated(
    order: Order, parcel: Parcel | None, synced_at: datetime | None, now: datetime
) -> str | None:
    """Only for an order that may have moved since."""
    if order.status in FINISHED or not order.as_of:
        return None
    # A catch-up vouches for every live order, also those that it had no need to fetch.
    as_of = max(order.as_of, synced_at) if order.live_id and synced_at else order.as_of
    fresh = _FRESH_IF_LIVE if order.live_id else _FRESH
    if order.parcel_state and parcel and parcel.read_at:
        as_of, fresh = parcel.read_at, _FRESH
    if now - as_of < fresh:
        return None
    return f"{cairo.spoken_day(as_of, now)} {cairo.spoken_hour(as_of)}"


def _known(facts: Json) -> Json:
    return {name: _plain(fact) for name, fact in facts.items() if fact not in (None, "", [], {})}


def _plain(fact: Any) -> Any:
    if isinstance(fact, Decimal):
        return as_number(fact)
    if isinstance(fact, datetime):
        return f"{cairo.local(fact):%Y-%m-%dT%H:%M}".removesuffix("T00:00")
    return fact


def ask_for_phone(tx: Connection, context: Context) -> list[Outgoing]:
    conversations.await_phone(tx, context.conversation.id, context.turn_id)
    return [Outgoing(SHARE_PHONE, contact_button="show")]
