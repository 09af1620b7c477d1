"""Shopify's addresses, read and written so that what is written reads back the same."""

from core import Json
from core.egypt import places
from core.egypt.places import Place
from core.store.changes import NewAddress


def place_of(address: Json) -> Place | None:
    if address.get("countryCodeV2") != "EG":
        return None
    return places.town_within(address["city"] or "", address["provinceCode"] or "")


def text_of(address: Json) -> str:
    """Without the city when that only repeats the order's place."""
    place = place_of(address)
    city = None if place and address["city"] == place.arabic else address.get("city")
    return "، ".join(filter(None, (address.get("address1"), address.get("address2"), city)))


def written(change: NewAddress) -> Json:
    place = places.by_key(change.place)
    return {
        "address1": change.address,
        "address2": "",
        "city": place.arabic,
        "zip": "",
        "provinceCode": place.governorate.removeprefix("EG-"),
        "countryCode": "EG",
    }
