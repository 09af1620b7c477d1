"""What an import did or would do, and what is wrong in the files, for people to read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import get_args

from adapters.stores.sheets.problems import Problem
from adapters.stores.sheets.sheet import Sheet
from core.store.sync.merge_outcome import DataKind, Difference, MergeOutcome
from core.wording import importing as words
from core.wording.importing import Language

_LONGEST_VALUE = 100
_MOST_SHEETS = 20


@dataclass(frozen=True)
class ImportReport:
    outcome: MergeOutcome
    problems: Sequence[Problem]
    dry_run: bool
    sheets: Sequence[Sheet] = ()

    @property
    def has_changes(self) -> bool:
        return bool(self.outcome.differences)

    @property
    def is_usable(self) -> bool:
        """Even orders that haven't changed are worth loading, since that shows they are current."""
        return self.has_changes or self.outcome.unchanged["orders"] > 0

    @property
    def is_clean(self) -> bool:
        """Nothing was refused or held back, though there may be warnings."""
        return all(problem.is_warning for problem in self.problems)

    def in_english(self) -> str:
        """For a terminal."""
        return "\n".join(self._lines("english", most_names=20, most_problems=200))

    def in_arabic(self) -> str:
        """For a chat message, to be shown literally."""
        return "\n".join(self._lines("arabic", most_names=5, most_problems=6))

    def _lines(self, language: Language, most_names: int, most_problems: int) -> Iterator[str]:
        done = words.SAVED if self.has_changes else words.NO_CHANGES
        yield (words.PREVIEW if self.dry_run else done).say(language)
        yield from (_read_as(sheet, language) for sheet in self.sheets[:_MOST_SHEETS])
        if len(self.sheets) > _MOST_SHEETS:
            yield words.MORE.say(language, count=len(self.sheets) - _MOST_SHEETS)
        for kind in get_args(DataKind):
            differences = [each for each in self.outcome.differences if each.kind == kind]
            yield from _summary(
                kind, differences, self.outcome.unchanged[kind], language, most_names
            )
        for heading, is_warning in ((words.ERRORS, False), (words.WARNINGS, True)):
            if problems := [each for each in self.problems if each.is_warning == is_warning]:
                yield "\n" + heading.say(language, count=len(problems))
                shown = _varied(problems, most_problems)
                yield from (f"• {_described(problem, language)}" for problem in shown)
                if left := len(problems) - len(shown):
                    yield words.MORE.say(language, count=left)


def _read_as(sheet: Sheet, language: Language) -> str:
    tab = sheet.tab and words.TAB.say(language, name=_quoted(sheet.tab))
    kind = words.KINDS[sheet.layout.kind].say(language).lower()
    return words.READ_AS.say(language, where=tab or _quoted(PurePath(sheet.file).name), kind=kind)


def _summary(
    kind: str, differences: list[Difference], unchanged: int, language: Language, most: int
) -> Iterator[str]:
    comma = words.COMMA.say(language)
    counts, details = [], []
    for action, text in words.ACTIONS.items():
        if some := [each for each in differences if each.action == action]:
            names = [_named(each, language) for each in some[:most]]
            if len(some) > most:
                names.append(words.MORE.say(language, count=len(some) - most))
            counts.append(f"{len(some):,} {text.say(language)}")
            details.append(f"  {text.say(language)}: {comma.join(names)}")
    if unchanged:
        counts.append(f"{unchanged:,} {words.UNCHANGED.say(language)}")
    if counts:
        yield f"{words.KINDS[kind].say(language)}: {comma.join(counts)}"
        yield from details


def _named(difference: Difference, language: Language) -> str:
    names = words.ARABIC_FACTS if language == "arabic" else {}
    facts = words.COMMA.say(language).join(names.get(fact, fact) for fact in difference.facts)
    return f"{_quoted(difference.name)} ({facts})" if facts else _quoted(difference.name)


def _varied(problems: list[Problem], most: int) -> list[Problem]:
    """One mistake repeated a thousand times must not hide the others."""
    seen = Counter[object]()
    ranked = []
    for at, problem in enumerate(problems):
        seen[sort := (problem.text, problem.file, problem.column)] += 1
        ranked.append((seen[sort], at))
    return [problems[at] for at in sorted(at for _, at in sorted(ranked)[:most])]


def _described(problem: Problem, language: Language) -> str:
    facts = {k: _quoted(v) if isinstance(v, str) else v for k, v in problem.facts.items()}
    where = (
        problem.file and _quoted(problem.file[-_LONGEST_VALUE:]),
        problem.tab and words.TAB.say(language, name=_quoted(problem.tab)),
        problem.row and words.ROW.say(language, row=problem.row),
        problem.column and words.COLUMN.say(language, name=_quoted(problem.column)),
    )
    place = words.COMMA.say(language).join(part for part in where if part)
    what = " ".join(t.say(language, **facts) for t in (problem.text, problem.consequence) if t)
    return f"{place}: {what}" if place else what


def _quoted(text: str) -> str:
    """A file's text can neither start a line of ours nor command the terminal."""
    shown = "".join(char if char.isprintable() else " " for char in text[:_LONGEST_VALUE])
    return shown + "…" * (len(text) > _LONGEST_VALUE)
