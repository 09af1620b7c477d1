"""What an import asks the owner about her own words, and what she has answered."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from core.store.profile import Profile


@dataclass(frozen=True)
class Meaning:
    """One entry in a table of the profile."""

    table: Literal["columns", "statuses", "sheets"]
    word: str
    stands_for: str


@dataclass(frozen=True)
class Question:
    about: str  # the same wherever the word turns up, so that it is asked once
    text: str
    options: tuple[tuple[str, Meaning], ...]  # each with its button's label
    if_skipped: Meaning | None = None  # only where the sheet is of use without an answer


@dataclass(frozen=True)
class Answers:
    """They join the profile when the files are loaded, so declining those undoes a slip."""

    meanings: tuple[Meaning, ...] = ()
    skipped: tuple[str, ...] = ()  # what those questions were about
    skips_all: bool = False
    afresh: bool = False  # she asked to be asked again about the words that are remembered
    keeps_variants: bool | None = None  # those that the files leave out

    def as_profile(self) -> Profile:
        tables = defaultdict[str, dict[str, str]](dict)
        for each in self.meanings:
            tables[each.table][each.word] = each.stands_for
        return Profile.model_validate(tables)


NO_ANSWERS = Answers()
