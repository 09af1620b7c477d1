"""Notices the places in a customer's message, where a false alarm is worse than a miss."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.egypt.places.place import Match
from core.egypt.places.scanning import Sighting, clauses, scan

# What makes a place of an everyday word: "الشحن لدهب", "ساكن في فيصل", "مدينة رشيد".
_CUE = re.compile(
    r"(?:شحن|توصيل|توصلو|ساكن|sha?7a?n|taws[ei]+l|saken|sakna|ship|deliver|live)\w*"
    r"(?: \w+)? (?:[وف]?لل?|الي|في|l[ei]l?|l|f[ei]l?|to|in)(?: [ae]l)?$"
    r"|(?:محافظه|مدينه|منطقه|توصلوا?|تشحنوا?)$"
)
_CUE_LENGTH = 4  # In words.
_PAUSE = "،"
_BEFORE_ITS_GOVERNORATE = frozenset((_PAUSE, "في", "محافظه", "بمحافظه", "fe", "fi", "in"))


def mentioned_in(sentence: str) -> list[Match]:
    """One match for each place named, in order of first mention."""
    words: list[str] = []
    sightings: list[Sighting] = []
    for clause in clauses(sentence):
        at = len(words)
        words += [*clause, _PAUSE]
        for found in scan(clause):
            sighting = replace(found, start=at + found.start, end=at + found.end)
            if sightings and (joined := _joined(words, sightings[-1], sighting)):
                sightings[-1] = joined
            elif not sighting.elsewhere:
                sightings.append(sighting)
    return list(dict.fromkeys(_matches(words, sightings)))


def _matches(words: list[str], sightings: list[Sighting]) -> Iterator[Match]:
    for sighting in sightings:
        if not sighting.everyday or _is_cued(words, sighting):
            places = tuple(dict.fromkeys(name.place for name in sighting.names))
            certain = len(places) == 1 and not all(name.widespread for name in sighting.names)
            yield Match(places[0]) if certain else Match(candidates=places)


def _joined(words: list[str], first: Sighting, second: Sighting) -> Sighting | None:
    """A town with its governorate is one mention, and leaves no doubt: فيصل في الجيزة."""
    between = set(words[first.end : second.start])
    if (
        between - _BEFORE_ITS_GOVERNORATE
        or second.prefix.startswith(("و", "ل"))
        or second.elsewhere
    ):
        return None
    # After a pause only the governorate may follow: «من القاهرة، السلام عليكم» names no district.
    for town, governorate in [(first, second)] if between else [(first, second), (second, first)]:
        keys = {name.place.key for name in governorate.names}
        if inside := [name for name in town.names if name.place.governorate in keys]:
            settled = [replace(name, everyday=False, widespread=False) for name in inside]
            return replace(first, end=second.end, names=settled)
    return None


def _is_cued(words: list[str], sighting: Sighting) -> bool:
    before = words[max(sighting.start - _CUE_LENGTH, 0) : sighting.start]
    return bool(_CUE.search(" ".join([*before, sighting.prefix]).strip()))
