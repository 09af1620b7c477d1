"""From one normalised phrase to the listed names that it may be, from strictest to loosest."""

import re
from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.egypt.places.gazetteer import Name, names
from core.egypt.places.sounds import (
    DISTINCTIVE_LENGTH,
    as_typed,
    bare_sound,
    in_every_accent,
    skeleton,
)

_LONG = 7  # A sound of this many letters is unlikely to be matched by chance.
_NEAR_MISS_SIMILARITY = 0.7
_I_TELL_YOU = re.compile(r"b[ae]?[2q][ou]+l+[aei]?k\w*")  # "ba2olak" sounds like بولاق


def strictly(phrase: str) -> list[Name]:
    """For words out of running text, most of which are not places."""
    if spelt := _by_spelling().get(phrase):
        return spelt
    if _I_TELL_YOU.search(phrase):
        return []
    length = len(bare_sound(phrase))
    if phrase.isascii():
        return _sounding_like(phrase, slack=length // _LONG) if length >= DISTINCTIVE_LENGTH else []
    return _sounding_like(phrase, slack=0) if length >= _LONG else []


def leniently(phrase: str) -> list[Name]:
    """For a phrase that is meant as the name of a place."""
    if spelt := _by_spelling().get(phrase):
        return spelt
    length = len(bare_sound(phrase))
    if length < DISTINCTIVE_LENGTH:
        return _sounding_like(phrase, slack=0)
    # Arabic writes only long vowels, and another long vowel makes another word: الزهور, الظاهر.
    return _sounding_like(phrase, slack=(length - 1) // (3 if phrase.isascii() else 5))


def mistyped(phrase: str) -> list[Name]:
    """The long names that are one wrong, missing, extra or swapped letter away."""
    spoken = bare_sound(phrase)
    if len(spoken) < _LONG:
        return []
    close = process.extract(spoken, _by_sound().keys(), scorer=OSA.distance, score_cutoff=1)
    return [name for known, _, _ in close for name in _by_sound()[known]]


def near_misses(phrase: str) -> list[Name]:
    """Names to suggest, likeliest first."""
    close = process.extract(
        bare_sound(phrase),
        _by_sound().keys(),
        scorer=OSA.normalized_similarity,
        score_cutoff=_NEAR_MISS_SIMILARITY,
    )
    return [name for known, _, _ in close for name in _by_sound()[known]]


def _sounding_like(phrase: str, slack: int) -> list[Name]:
    """The names with the same consonants and the closest vowels, at most `slack` edits away."""
    by_distance = defaultdict[int, list[Name]](list)
    for spoken in sorted(as_typed(phrase)):
        for known in _by_skeleton().get(skeleton(spoken), ()):
            if (distance := OSA.distance(spoken, known)) <= slack:
                by_distance[distance] += _by_sound()[known]
    return by_distance[min(by_distance, default=0)]


@cache
def _by_spelling() -> dict[str, list[Name]]:
    index = defaultdict(list)
    for name in names():
        index[name.text].append(name)
    return dict(index)


@cache
def _by_sound() -> dict[str, list[Name]]:
    index = defaultdict(list)
    for name in names():
        for spoken in sorted(in_every_accent(name.text)):
            index[spoken].append(name)
    return dict(index)


@cache
def _by_skeleton() -> dict[str, list[str]]:
    index = defaultdict(list)
    for spoken in _by_sound():
        index[skeleton(spoken)].append(spoken)
    return dict(index)
