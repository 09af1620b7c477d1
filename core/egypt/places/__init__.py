"""Egypt's governorates and the places in them, as customers, owners and platforms name them."""

from core.egypt.places.addresses import in_full, named, resolve, town_within
from core.egypt.places.gazetteer import by_key, governorates
from core.egypt.places.mentions import mentioned_in
from core.egypt.places.place import Match, Place
from core.egypt.places.regions import covered_by

__all__ = [
    "Match",
    "Place",
    "by_key",
    "covered_by",
    "governorates",
    "in_full",
    "mentioned_in",
    "named",
    "resolve",
    "town_within",
]
