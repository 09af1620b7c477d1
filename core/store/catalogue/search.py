"""BM25 over singulars and pieces of words, which meet across Arabic's prefixes and spellings."""

import heapq
import math
from array import array
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean
from typing import Generic, TypeVar

from core.egypt.arabic import normalise
from core.egypt.plurals import singulars
from core.store.catalogue.postings import Postings

T = TypeVar("T")

LEAST_FIT = 0.15  # chosen by measurement: see docs/search.md
_K1, _B = 1.2, 0.75  # BM25's usual values
_TITLE_WEIGHT = 3
_WORD_WEIGHT = 8  # a singular counts for about as many grams as a short word has
_CANDIDATES = 10
_MOST_USES = 15_000  # read for one query, which bounds its time


class Index(Generic[T]):
    def __init__(self, documents: Iterable[tuple[T, str, str]]) -> None:
        """A document is what a search should return, its title and its body."""
        self._items: list[T] = []
        lengths = array("I")

        def texts() -> Iterator[str]:
            for item, title, body in documents:
                text = f"{normalise(title)} " * _TITLE_WEIGHT + normalise(body)
                self._items.append(item)
                lengths.append(len(text))
                yield text

        self._postings = Postings(texts(), _keys)
        usual = fmean(lengths or [0])
        self._damping = array("d", (_K1 * (1 - _B + _B * length / usual) for length in lengths))

    def search(
        self,
        query: str,
        allowed: Callable[[T], bool] = lambda _: True,
        least_fit: float = LEAST_FIT,
    ) -> list[T]:
        """Those of the ten best that fit the query, best first."""
        words = sorted(set(normalise(query).split()))
        scores = self._scores(words)
        scored = (n for n, item in enumerate(self._items) if scores[n] and allowed(item))
        best = heapq.nlargest(_CANDIDATES, scored, key=scores.__getitem__)
        nearness = fits(words, self._postings.words_of(best))
        return [self._items[n] for n, fit in zip(best, nearness, strict=True) if fit >= least_fit]

    def _scores(self, words: list[str]) -> list[float]:
        scores = [0.0] * len(self._items)
        damping = self._damping
        grams = {gram for word in words for gram in self._telling(word, _MOST_USES // len(words))}
        for gram in sorted(grams):
            times_in = self._postings.times_in(gram)
            rarity = math.log(1 + (len(scores) - len(times_in) + 0.5) / (len(times_in) + 0.5))
            rarity *= _WORD_WEIGHT if gram.startswith("=") else 1
            for number, times in times_in.items():
                scores[number] += rarity * times / (times + damping[number])
        return scores

    def _telling(self, word: str, most_uses: int) -> Iterator[str]:
        """The word's grams, rarest first. In a large store the commonest are left unread."""
        known = self._postings.uses_of(set(_keys(word)))
        for uses, gram in sorted((uses, gram) for gram, uses in known.items()):
            yield gram
            most_uses -= uses
            if most_uses <= 0:
                return


def fits(words: list[str], documents: list[set[str]]) -> Iterator[float]:
    """From 0 to 1, how nearly each document has the query's words.

    A BM25 score depends on the other documents, so no threshold on it would suit every store.
    """
    grams = {word: set(_grams(word)) for word in set(words).union(*documents)}
    forms = {word: singulars(word) for word in grams}

    def alike(word: str, other: str) -> float:
        return 1 if forms[word] & forms[other] else _dice(grams[word], grams[other])

    likeness = [{other: alike(word, other) for other in grams} for word in words]
    for document in documents:
        # Squared, since unrelated words share a few grams too.
        yield fmean(max(map(like.__getitem__, document)) ** 2 for like in likeness)


def _dice(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _keys(word: str) -> list[str]:
    return [*_grams(word), *(f"={singular}" for singular in singulars(word))]


def _grams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[at : at + size] for size in (2, 3, 4) for at in range(len(padded) - size + 1)]
