"""An import changes what staff edited only if the sheet's own value has changed since.

A sheet is merged into the record as it was last imported, so a fact that it has no column for
counts as unchanged. The edits are then laid over the result.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields, replace
from typing import TypeVar

from sqlalchemy import Connection, delete, select, update

from core import Json
from core.db.tables.store import edited_facts
from core.store.edits import ADDED, SHAPES, Kind, Record, Source
from core.store.sync.merge_outcome import EditConflict, MergeOutcome

R = TypeVar("R", bound=Record)

# These mean nothing once a sheet has replaced the fact that they were set with.
_GOES_WITH = {"setback": "status", "delivered_at": "status", "sale_until": "sale_price"}


class Edited:
    """The edited records of one kind, with what one source last said of them."""

    def __init__(
        self, tx: Connection, kind: Kind, source: Source, keys: Collection[str] | None = None
    ) -> None:
        self._kind, self._source = kind, source
        self._said = defaultdict[str, Json](dict)
        self._outdated: list[Json] = []
        self._facts = defaultdict[str, set[str]](set)  # that either source has yet to catch up on
        query = select(edited_facts).filter_by(kind=kind)
        for row in tx.execute(query if keys is None else query.where(edited_facts.c.key.in_(keys))):
            self._facts[row.key].add(row.fact)
            if row.source == source:
                self._said[row.key][row.fact] = row.last_imported

    def has(self, key: str, fact: str) -> bool:
        return fact in self._said.get(key, ())

    def was_added(self, key: str) -> bool:
        """By staff, so it is no news that the sheet lacks it."""
        return bool(self._said.get(key, {}).get(ADDED))

    def as_imported(self, key: str, stored: R) -> R:
        said, shape = self._said.get(key), SHAPES[self._kind]
        if not said or ADDED in said:
            return stored
        earlier = shape.validate_python(shape.dump_python(stored) | said)
        return replace(stored, **{fact: getattr(earlier, fact) for fact in said})

    def laid_over(self, key: str, name: str, stored: R, given: R, outcome: MergeOutcome) -> R:
        """`given`, with each edit that the sheet has nothing newer for."""
        if key not in self._facts:
            return given
        facts = [each.name for each in fields(stored) if each.compare]
        differ = [fact for fact in facts if getattr(given, fact) != getattr(stored, fact)]
        if self.has(key, ADDED):
            kept, lost = [], differ
            self._outdated.append({"key": key, "source": self._source})
        else:
            earlier = self.as_imported(key, stored)
            news = [fact for fact in facts if getattr(given, fact) != getattr(earlier, fact)]
            news += (fact for fact, main in _GOES_WITH.items() if main in news and main in differ)
            edited = [fact for fact in differ if getattr(stored, fact) != getattr(earlier, fact)]
            kept = [fact for fact in edited if fact not in news]
            lost = [fact for fact in edited if fact in news]
            for fact in self._facts[key].intersection(news):
                # One that has only caught up, as an export has, says nothing of the other source.
                whose = {} if fact in differ else {"source": self._source}
                self._outdated.append({"key": key, "fact": fact, **whose})
        if kept:
            outcome.edits.append(EditConflict(name, tuple(kept), is_kept=True))
        if lost:
            counts = (vars(stored)["stock"], vars(given)["stock"]) if "stock" in lost else None
            outcome.edits.append(EditConflict(name, tuple(lost), is_kept=False, counts=counts))
        return replace(given, **{fact: getattr(stored, fact) for fact in kept})

    def forget(self, key: str, *facts: str) -> None:
        """These facts, or else all of the record's, are the sheet's again."""
        for fact in self._facts.get(key, set()).copy():
            if fact in facts or not facts:
                self._said[key].pop(fact, None)
                self._outdated.append({"key": key, "fact": fact})

    def save(self, tx: Connection) -> None:
        for which in self._outdated:
            tx.execute(delete(edited_facts).filter_by(kind=self._kind, **which))

    def move(self, tx: Connection, old_key: str, new_key: str) -> None:
        if old_key in self._facts:
            ours = update(edited_facts).filter_by(kind=self._kind, key=old_key)
            tx.execute(ours.values(key=new_key))
