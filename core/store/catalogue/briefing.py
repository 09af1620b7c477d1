"""What the system prompt holds of a small store: its policies and its categories."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from core.db.database import Database
from core.egypt.arabic import normalise
from core.egypt.plurals import singulars
from core.store.catalogue import categories, policies
from core.store.catalogue.policies import Passage

# In characters. Each goes in whole or not at all, so that the model knows what isn't there.
MOST_OF_POLICIES = 8_000
MOST_OF_CATEGORIES = 1_000
_MOST_PASSAGES = 3  # as a search gives
_COMMON = frozenset(
    normalise(
        "جنيه على علي عن اللي الى هو هي ده دي مش بس كل غير بعد قبل لحد حسب عشان كمان عند عندنا "
        "احنا انا حضرتك ممكن ينفع تقدر تقدروا ايوه ولا لسه كده حاجة الأوردر أوردر"
    ).split()
)


@dataclass(frozen=True)
class Briefing:
    passages: Sequence[Passage] = ()
    categories: Sequence[str] = ()

    @classmethod
    def read(cls, tx: Connection, today: date) -> "Briefing":
        passages = [each for each in policies.in_force(tx) if not each.has_ended(today)]
        names = categories.names(tx)
        return cls(
            passages if sum(len(p.title + p.text) for p in passages) <= MOST_OF_POLICIES else (),
            names if sum(map(len, names)) <= MOST_OF_CATEGORIES else (),
        )

    def passages_behind(self, text: str, *, least: int) -> list[Passage]:
        """The few that share the most words with `text`. A word of the title counts twice."""
        said = _words(text)
        shared = [
            sum(bool(word & title) + bool(word & whole) for word in said)
            for title, whole in self._forms
        ]
        best = sorted(range(len(shared)), key=lambda at: -shared[at])[:_MOST_PASSAGES]
        return [self.passages[at] for at in best if shared[at] >= least]

    @cached_property
    def _forms(self) -> list[tuple[set[str], set[str]]]:
        return [
            (set().union(*_words(each.title)), set().union(*_words(f"{each.title} {each.text}")))
            for each in self.passages
        ]


@dataclass
class _Held:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    version: object = None
    briefing: Briefing = field(default_factory=Briefing)


_HELD = WeakKeyDictionary[Database, _Held]()


async def current(db: Database, revisions: object, today: date) -> Briefing:
    """Read again only on a new day, or when the policies' or the products' revision has changed."""
    held = _HELD.setdefault(db, _Held())
    async with held.lock:
        if held.version != (revisions, today):
            held.briefing = await db.read(Briefing.read, today)
            held.version = revisions, today
        return held.briefing


def _words(text: str) -> list[set[str]]:
    """Each telling word, as the forms that it may stand for."""
    words = set(normalise(text).split()) - _COMMON
    return [singulars(word) for word in words if len(word) > 2 and word.isalpha()]
