"""Products or prices by key, where rows that contradict each other cancel out."""

from typing import Generic, TypeVar

from adapters.stores.sheets.sheet import Row
from core.store.packed import Packed
from core.wording import importing as words

T = TypeVar("T")


class Listing(Generic[T]):
    def __init__(self) -> None:
        self.entries = Packed[str, T]()
        self.silent_on: dict[str, frozenset[str]] = {}
        self._first: dict[str, tuple[int, int]] = {}  # the first entry's hash, and its row

    def add(self, key: str, entry: T, row: Row, column: str, silent_on: frozenset[str]) -> None:
        if key not in self._first:
            self._first[key] = hash(entry), row.number
            self.entries[key] = entry
            self.silent_on[key] = silent_on
        elif hash(entry) != self._first[key][0]:
            self.entries.pop(key, None)
            row.sheet.report(row.error(words.LISTED_TWICE, column, other=self._first[key][1]))
        else:
            self.silent_on[key] &= silent_on
