"""Where an order goes, and what to write so that it goes somewhere else."""

from collections.abc import Mapping

from adapters.stores.woocommerce import bosta
from adapters.stores.woocommerce.records import WooAddress, WooOrder
from core import Json
from core.egypt import places
from core.egypt.places import Place
from core.store.changes import NewAddress
from core.store.sync.live import StoreError

# The store's names for Egypt's governorates, by its codes. Bosta's plugin replaces both.
States = Mapping[str, str]

_BOSTA_DISTRICT = "_billing_area"
_NEW_LINE: Json = {"method_id": "flat_rate", "method_title": "الشحن"}


def needs_states(order: WooOrder) -> bool:
    """A number is a position in Bosta's list, which only the store can look up."""
    return order.destination.state.isdecimal()


def place_of(address: WooAddress, states: States) -> Place | None:
    if address.country != "EG":
        return None
    return places.town_within(address.city, states.get(address.state, address.state))


def street_of(address: WooAddress, place: Place | None) -> str:
    """With the city, unless the place already says it."""
    city = "" if place and address.city == place.arabic else address.city
    return "، ".join(filter(None, (address.address_1, address.address_2, city)))


def written(place: Place, street: str, states: States) -> Json:
    """Every field is given, because WooCommerce merges an address into the old one."""
    state = _state_code(place, states)
    location = {"address_1": street, "city": place.arabic, "state": state, "country": "EG"}
    return location | dict.fromkeys(("address_2", "postcode"), "")


def rewritten(order: WooOrder, change: NewAddress, states: States) -> Json:
    place = places.by_key(change.place)
    location = written(place, change.address, states)
    named = order.shipping if order.shipping.name else order.billing
    recipient = {"first_name": named.first_name, "last_name": named.last_name, "company": ""}
    body: Json = {"shipping": location | recipient}
    # Bosta's plugin delivers to the billing address, and to the district chosen at checkout.
    uses_bosta = location["state"] != _usual_code(place) or bosta.tracking(order)
    if uses_bosta or order.billing.location == order.destination.location:
        body["billing"] = location
    if order.meta(_BOSTA_DISTRICT):
        body["meta_data"] = [{"key": _BOSTA_DISTRICT, "value": ""}]
    if change.fee is not None and change.fee != order.fee:
        lines = order.shipping_as_fees or order.shipping_lines
        first, *others = [{"id": line.id} for line in lines] or [_NEW_LINE]
        free = [line | {"total": "0.00"} for line in others]
        kind = "fee_lines" if order.shipping_as_fees else "shipping_lines"
        body[kind] = [{**first, "total": f"{change.fee:.2f}"}, *free]
    return body


def _state_code(place: Place, states: States) -> str:
    if not states or _usual_code(place) in states:
        return _usual_code(place)
    for code, name in states.items():
        if places.named(name) == places.by_key(place.governorate):
            return code
    raise StoreError(f"WooCommerce's list of governorates has none for {place.english}.")


def _usual_code(place: Place) -> str:
    return place.governorate.replace("-", "")
