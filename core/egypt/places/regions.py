"""A name that may stand for several places, as الصعيد does."""

from core.egypt.arabic import normalise
from core.egypt.places import lookup
from core.egypt.places.addresses import resolve
from core.egypt.places.place import Place


def covered_by(name: str) -> list[Place]:
    """The one place, or a region's. None at all if the name is unclear."""
    if place := resolve(name).place:
        return [place]
    # Candidates won't do: they may be near misses, or unrelated towns that share a name.
    named = list(dict.fromkeys(each.place for each in lookup.strictly(normalise(name))))
    is_region = len(named) > 1 and all(
        p.is_governorate or p.english == "North Coast" for p in named
    )
    return named if is_region else []
