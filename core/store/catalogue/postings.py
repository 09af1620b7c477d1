"""Where each word of a search index is used.

It is kept in a temporary file, since 50,000 products would take a quarter of a small host's memory.
Grams lead to words and words to documents, a tenth of the size of going there directly.
"""

import json
import sqlite3
import threading
import weakref
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

_TABLES = """
    CREATE TABLE documents (number INTEGER PRIMARY KEY, text);
    CREATE TABLE words (word INTEGER PRIMARY KEY, numbers);
    CREATE TABLE grams (gram, word, uses);
"""
_ADD_GRAMS = "INSERT INTO grams SELECT value, ?, ? FROM json_each(?)"
_SUM_UP = """
    CREATE INDEX by_gram ON grams (gram, word);
    CREATE TABLE totals (gram PRIMARY KEY, uses) WITHOUT ROWID;
    INSERT INTO totals SELECT gram, sum(uses) FROM grams GROUP BY gram;
"""
# Each answer is one value, since every row that is fetched waits its turn for the interpreter.
_TEXTS = """
    SELECT json_group_object('' || number, text) FROM json_each(?) JOIN documents ON number = value
"""
_TOTALS = "SELECT json_group_object(gram, uses) FROM json_each(?) JOIN totals ON gram = value"
_NUMBERS = (
    "SELECT '[' || group_concat(numbers) || ']' FROM grams JOIN words USING (word) WHERE gram = ?"
)


class Postings:
    def __init__(self, texts: Iterable[str], grams_of: Callable[[str], list[str]]) -> None:
        """Documents are numbered from 0, in the order of `texts`."""
        self._file = file = sqlite3.connect("", check_same_thread=False)  # deleted when closed
        weakref.finalize(self, file.close)
        self._lock = threading.Lock()
        file.executescript(_TABLES)
        uses = defaultdict[str, "array[int]"](lambda: array("I"))
        for number, text in enumerate(texts):
            words = text.split()
            file.execute("INSERT INTO documents VALUES (?, ?)", (number, " ".join(set(words))))
            for word in words:
                uses[word].append(number)
        for at, (word, numbers) in enumerate(uses.items()):
            file.execute("INSERT INTO words VALUES (?, ?)", (at, ",".join(map(str, numbers))))
            file.execute(_ADD_GRAMS, (at, len(numbers), json.dumps(grams_of(word))))
        file.executescript(_SUM_UP)

    def words_of(self, numbers: list[int]) -> list[set[str]]:
        texts = self._ask(_TEXTS, json.dumps(numbers))
        return [set(texts[str(number)].split()) for number in numbers]

    def uses_of(self, grams: Iterable[str]) -> dict[str, int]:
        """In all documents together, for those that have any."""
        return dict(self._ask(_TOTALS, json.dumps([*grams])))

    def times_in(self, gram: str) -> Counter[int]:
        """By document, for a gram that is used."""
        return Counter(self._ask(_NUMBERS, gram))

    def _ask(self, query: str, about: str) -> Any:
        with self._lock:
            return json.loads(self._file.execute(query, (about,)).fetchone()[0])
