"""The owner's own answers: passages from her files, and those that staff set in chat."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Connection, delete, func, insert, null, select, union

from core.db.sql import upsert
from core.db.tables.catalogue import policy_answers, policy_passages
from core.egypt.arabic import normalise
from core.store.catalogue import revisions


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    until: date | None = None  # the last day of an offer

    @property
    def title_key(self) -> str:
        return normalise(self.title)

    def has_ended(self, today: date) -> bool:
        return self.until is not None and self.until < today


_IMPORTED = select(*policy_passages.c["title", "text", "until"])
_IN_FORCE = union(
    _IMPORTED.where(policy_passages.c.title_key.not_in(select(policy_answers.c.title_key))),
    select(policy_answers.c.title, policy_answers.c.text, null()),
).subquery()


def in_force(tx: Connection) -> list[Passage]:
    """An answer from staff stands in for every imported passage with its title."""
    return sorted((Passage(*row) for row in tx.execute(select(_IN_FORCE))), key=_gist)


def titles(tx: Connection) -> list[str]:
    return sorted(tx.scalars(select(_IN_FORCE.c.title).distinct()))


def text_under(tx: Connection, title_key: str) -> str:
    return "\n".join(passage.text for passage in in_force(tx) if passage.title_key == title_key)


def count(tx: Connection) -> int:
    return tx.execute(select(func.count()).select_from(_IN_FORCE)).scalar_one()


def of_source(tx: Connection, source: str) -> list[Passage]:
    """As last imported, whatever staff have set since."""
    query = _IMPORTED.filter_by(source=source).order_by(policy_passages.c.id)
    return [Passage(*row) for row in tx.execute(query)]


def by_source(tx: Connection) -> dict[str, list[Passage]]:
    sources: dict[str, list[Passage]] = {}
    for *passage, source in tx.execute(_IMPORTED.add_columns(policy_passages.c.source)):
        sources.setdefault(source, []).append(Passage(*passage))
    return sources


def replace_source(tx: Connection, source: str, passages: Sequence[Passage], now: datetime) -> None:
    """An answer from staff gives way only to a passage that is new or was edited in the file."""
    revisions.renew(tx, "policies")
    known = {_gist(Passage(*row)) for row in tx.execute(_IMPORTED)}
    edited = {passage.title_key for passage in passages if _gist(passage) not in known}
    outdated = edited.intersection(tx.scalars(select(policy_answers.c.title_key)))
    tx.execute(delete(policy_answers).where(policy_answers.c.title_key.in_(outdated)))
    tx.execute(delete(policy_passages).filter_by(source=source))
    if passages:
        rows = [vars(passage) | {"title_key": passage.title_key} for passage in passages]
        tx.execute(insert(policy_passages).values(source=source, imported_at=now), rows)


def set_answer(tx: Connection, passage: Passage, by: str, now: datetime) -> None:
    revisions.renew(tx, "policies")
    values = {"title": passage.title, "text": passage.text, "set_by": by, "set_at": now}
    row = upsert(tx, policy_answers).values(title_key=passage.title_key, **values)
    tx.execute(row.on_conflict_do_update(index_elements=["title_key"], set_=values))


def _gist(passage: Passage) -> tuple[str, str]:
    """An editor that rewraps lines has changed nothing."""
    return passage.title_key, " ".join(passage.text.split())
