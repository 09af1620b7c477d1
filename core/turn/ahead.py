"""Facts that go to the model with a message, so that it needn't spend a call on fetching them."""

from sqlalchemy import Connection

from core import Json, confirmations
from core.agent.transcript import facts, facts_in
from core.context import Context
from core.egypt.places import Match
from core.store import orders, shipping
from core.store.order import FINISHED, Order
from core.store.pricing import written_offers
from core.tools import orders as order_tools
from core.tools.policies import deposit_view, offers_view
from core.tools.shipping import NO_RATE, fee_view, full_name, rates_offered
from core.turn import mentions
from core.turn.grounds import LATEST_ORDERS, ORDER, SHARE_PHONE, SHIPPING
from core.turn.state import Turn

_MOST_ORDERS = 5
_MOST_ITEMS = 10
_MOST_CANDIDATES = 4
# Few ask for these once an order is over, and a tool still gives them.
_ONLY_WHILE_OPEN = ("place", "address", "tracking_link", "placed")
_BUTTON_FOLLOWS = "A share-phone button goes out with this one reply. Call no order tool."


async def add_facts(turn: Turn) -> None:
    """Those that differ from what the model was last told. With none to read, nothing is read."""
    context, transcript = turn.context, turn.transcript
    named = mentions.find("" if context.is_staff else turn.question)
    has_orders = turn.spent.has_order and not context.is_staff

    def read(tx: Connection) -> Json:
        standing = confirmations.standing(tx, context) if turn.has_confirmations else []
        found = _orders(tx, context) if has_orders else {}
        found |= _fees(tx, context, named.places)
        if named.is_about_offers:
            found["offers"] = offers_view(tx, context, written_offers.current(tx, context.today))
        return found | ({"confirmations": standing} if standing else {})

    earlier = facts_in(transcript.earlier)
    told = earlier | {SHARE_PHONE: None} | facts_in(transcript.entries)
    now: Json = {"confirmations": []} if "confirmations" in told else {}
    if not (context.is_staff or has_orders):
        if context.phone or LATEST_ORDERS in told:
            now[LATEST_ORDERS] = []
        asks_again = SHARE_PHONE in earlier and named.may_be_about_an_order
        if not context.phone and (named.is_about_an_order or asks_again):
            now[SHARE_PHONE] = _BUTTON_FOLLOWS
    if named.is_about_deposits:
        now["deposits"] = deposit_view(context)
    if has_orders or named.places or named.is_about_offers or turn.has_confirmations:
        now |= await context.db.read(read)
    if news := {name: fact for name, fact in now.items() if told.get(name) != fact}:
        turn.tell_model(facts(news))


def _orders(tx: Connection, context: Context) -> Json:
    found = orders.owned_by(tx, context.viewer, _MOST_ORDERS + 1)
    latest = found[:_MOST_ORDERS]
    views = order_tools.with_requests(tx, context, latest)
    older = ["and older ones"] if found[_MOST_ORDERS:] else []
    told: Json = {LATEST_ORDERS: [order.number for order in latest] + older}
    for order, view in zip(latest, views, strict=True):
        told[ORDER + order.number] = _brief(order, view)
    if last := order_tools.last_delivery(found, context.phone):
        told["last_delivery"] = last
    return told


def _brief(order: Order, view: Json) -> Json:
    left_out = {"status", *(_ONLY_WHILE_OPEN if order.status in FINISHED else ())}
    left_out |= set() if order.discount else {"goods_total"}
    brief = {name: fact for name, fact in view.items() if name not in left_out}
    return brief | ({"items": "too many: look it up"} if order.items[_MOST_ITEMS:] else {})


def _fees(tx: Connection, context: Context, named: list[Match]) -> Json:
    """A name that several places share brings the fee of each."""
    meant = [
        [match.place] if match.place else list(match.candidates[:_MOST_CANDIDATES])
        for match in named
    ]
    rates = rates_offered(tx, context, [place for group in meant for place in group])
    told: Json = {}
    for match, group in zip(named, meant, strict=True):
        views = [
            fee_view(place, rate)
            if (rate := shipping.narrowest(rates, place))
            else {"place": full_name(place), "fee": NO_RATE}
            for place in group
        ]
        name = SHIPPING + " / ".join(place.arabic for place in group)
        told[name] = views[0] if match.place else {"unclear_it_may_be": views}
    return told
