"""Reads text that is meant as a place: a name, a code or an address."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.egypt.arabic import normalise
from core.egypt.places import lookup
from core.egypt.places.codes import by_code
from core.egypt.places.gazetteer import Name, by_key
from core.egypt.places.place import Match, Place
from core.egypt.places.scanning import Sighting, clauses, scan

_LONGEST_ADDRESS = 400  # In characters.
_FILLER = frozenset(
    normalise(
        "محافظة مدينة مركز حي قسم منطقة بندر جمهورية مصر العربية في من "
        "governorate gov province city town district markaz mohafza mohafazet mo7afzet muhafazat "
        "madinet madinat egypt masr misr eg of in el al"
    ).split()
)
_NUMBERED_BLOCK = re.compile(  # الحي السابع, المجاورة 3
    r"\d+|ال(?:حي|مجاوره|اولي?|(?:[ثت]اني|[ثت]الث|رابع|خامس|سادس|سابع|[ثت]امن|تاسع)ه?)"
)


@dataclass(frozen=True)
class _Clue:
    names: Sequence[Name]
    decisive: bool  # It may choose the governorate, and not just a place within it.


def resolve(name: str) -> Match:
    """The place that a name, short address or platform code stands for. There is no default."""
    if len(name) > _LONGEST_ADDRESS:
        return Match()
    if place := by_code(name):
        return Match(place)
    parts = clauses(name)
    if clues := [clue for words in parts for clue in _clues(words)]:
        return _weigh(clues)
    suggestions = (near for words in parts for near in lookup.near_misses(_without_filler(words)))
    return Match(candidates=_places(suggestions))


@lru_cache(maxsize=4096)  # an import asks for each row
def named(name: str) -> Place | None:
    """The place, when it is certain."""
    return resolve(name).place


def town_within(typed: str, chosen: str) -> Place | None:
    """A checkout's place: the typed town if it lies in the chosen governorate, else that choice.

    The governorate also settles a name that several towns share.
    """
    if not (zone := named(chosen)):
        return named(typed)
    town = named(f"{typed}، {by_key(zone.governorate).arabic}")
    is_inside = town and town.governorate == zone.governorate and not town.is_governorate
    return town if is_inside else zone


def in_full(address: str, key: str | None) -> str:
    """The address, followed by whichever of its town and governorate it doesn't name itself."""
    if not key:
        return address
    seen = (each for words in clauses(address) for each in scan(words) if not each.elsewhere)
    said = {_places(each.names) for each in seen}
    town = by_key(key)
    lacking = (p.arabic for p in (town, by_key(town.governorate)) if (p,) not in said)
    return "، ".join(filter(None, (address, *dict.fromkeys(lacking))))


def _clues(words: list[str]) -> list[_Clue]:
    """Read one clause as a single name if it can be, and otherwise pick out the names in it."""
    bare = _without_filler(words)
    if not bare:
        return []
    sightings = list(scan(words))
    explained = _explains_every_word(sightings, words)
    names = lookup.leniently(" ".join(words)) or lookup.leniently(bare)
    if not names and not explained:
        names = lookup.mistyped(bare)
    if names:
        return [_Clue(names, decisive=not _widespread(names))]
    return [
        _Clue(each.names, decisive=not _widespread(each.names) and (explained or not each.everyday))
        for each in sightings
        if not each.elsewhere
    ]


def _explains_every_word(sightings: list[Sighting], words: list[str]) -> bool:
    """With no unknown word beside it, an everyday word can only be meant as the place."""
    named = {index for each in sightings for index in range(each.start, each.end)}
    others = (word for index, word in enumerate(words) if index not in named)
    return all(word in _FILLER or _NUMBERED_BLOCK.fullmatch(word) for word in others)


def _weigh(clues: list[_Clue]) -> Match:
    """Certain only if the decisive clues leave exactly one governorate."""
    decisive = [clue for clue in clues if clue.decisive]
    options = [{name.place.governorate for name in clue.names} for clue in decisive]
    agreed = set.intersection(*options) if options else set()
    if len(agreed) != 1:
        return Match(candidates=_places(name for clue in decisive or clues for name in clue.names))
    readings = [
        _places(name for name in clue.names if name.place.governorate in agreed)
        for clue in sorted(clues, key=lambda clue: not clue.decisive)
    ]
    # A town says more than its governorate, and may have a fee of its own.
    towns = [places for places in readings if not all(place.is_governorate for place in places)]
    best = (towns or readings)[0]
    return Match(best[0]) if len(best) == 1 else Match(candidates=best)


def _without_filler(words: list[str]) -> str:
    kept = [index for index, word in enumerate(words) if word not in _FILLER]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def _widespread(names: Sequence[Name]) -> bool:
    return all(name.widespread for name in names)


def _places(names: Iterable[Name]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(name.place for name in names))
