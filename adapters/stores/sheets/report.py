"""What an import did or would do, and what is wrong in the files, for people to read."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath
from typing import get_args

from adapters.stores.sheets.problems import Problem, quoted
from adapters.stores.sheets.sheet import Sheet
from core.store.sync.merge_outcome import DataKind, Difference, MergeOutcome
from core.store.sync.questions import Question
from core.wording import importing as words
from core.wording.importing import Language

_LONGEST_PATH = 100
_MOST_SHEETS = 20
_MOST_RANGES = 40
_MOST_LINES_TO_ADD = 200


@dataclass(frozen=True)
class ImportReport:
    outcome: MergeOutcome
    problems: Sequence[Problem]
    dry_run: bool
    sheets: Sequence[Sheet] = ()
    unread: Sequence[str] = ()
    questions: Sequence[Question] = ()
    written_offers: Sequence[str] = ()  # the titles of those that no price follows

    @property
    def left_out(self) -> list[str]:
        return [quoted(name) for name in self.outcome.left_out]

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
        """For a terminal, where she answers in `store.toml`."""
        lines = self._lines("english", most_names=20, most_repeats=200)
        return "\n".join([*lines, *_lines_to_add(self.questions[:_MOST_LINES_TO_ADD])])

    def in_arabic(self) -> str:
        """For a chat message, to be shown literally."""
        return "\n".join(self._lines("arabic", most_names=5, most_repeats=10))

    def in_brief(self) -> str:
        """For someone who has read the preview."""
        counts = (line for line in self._changes("arabic", 0) if not line.startswith(" "))
        mistakes = sum(not problem.is_warning for problem in self.problems)
        left = [words.STILL_TO_FIX.format(count=mistakes)] if mistakes else []
        return "\n".join([self._headline.arabic, *counts, *left, *self._offers("arabic")])

    @property
    def _headline(self) -> words.Text:
        done = words.SAVED if self.has_changes else words.NO_CHANGES
        return words.PREVIEW if self.dry_run else done

    def _lines(self, language: Language, most_names: int, most_repeats: int) -> Iterator[str]:
        yield self._headline.say(language)
        yield from (_read_as(sheet, language) for sheet in self.sheets[:_MOST_SHEETS])
        if len(self.sheets) > _MOST_SHEETS:
            yield words.MORE.say(language, count=len(self.sheets) - _MOST_SHEETS)
        yield from (f"{quoted(name)}: {words.LEFT_UNREAD.say(language)}" for name in self.unread)
        yield from self._changes(language, most_names)
        for heading, is_warning in ((words.ERRORS, False), (words.WARNINGS, True)):
            if problems := [each for each in self.problems if each.is_warning == is_warning]:
                yield "\n" + heading.say(language, count=len(problems))
                for first, *repeats in _grouped(problems):
                    yield f"• {_described(first, language)}"
                    if repeats:
                        yield f"  {_likewise(repeats, language, most_repeats)}"
        yield from self._offers(language)

    def _offers(self, language: Language) -> Iterator[str]:
        if titles := [f"«{quoted(title)}»" for title in self.written_offers[:_MOST_SHEETS]]:
            listed = words.COMMA.say(language).join(titles)
            yield "\n" + words.ONLY_WRITTEN.say(language, titles=listed)

    def _changes(self, language: Language, most_names: int) -> Iterator[str]:
        for kind in get_args(DataKind):
            differences = [each for each in self.outcome.differences if each.kind == kind]
            yield from _summary(
                kind, differences, self.outcome.unchanged[kind], language, most_names
            )


def _read_as(sheet: Sheet, language: Language) -> str:
    tab = sheet.tab and words.TAB.say(language, name=quoted(sheet.tab))
    kind = words.KINDS[sheet.layout.kind].say(language).lower()
    read = words.READ_AS.say(language, where=tab or quoted(PurePath(sheet.file).name), kind=kind)
    remarks = (t.say(language, value=quoted(str(v), most=300)) for t, v in sheet.remarks.items())
    return "\n  ".join([read, *remarks])


def _lines_to_add(questions: Sequence[Question]) -> Iterator[str]:
    if questions:
        yield "\n" + words.LINES_TO_ADD
    by_table = defaultdict(list)
    for question in questions:
        meanings = [meaning for _, meaning in question.options]
        first, *others = (each for each in meanings if each.table == meanings[0].table)
        choices = (quoted(m.stands_for if m.word == first.word else m.word) for m in others)
        # JSON's strings are TOML's too.
        word = json.dumps(first.word, ensure_ascii=not first.word.isprintable())
        line = f'{word} = "{first.stands_for}"'
        by_table[first.table].append(f"{line}  # or {', '.join(choices)}" if others else line)
    for table, lines in by_table.items():
        yield from (f"[{table}]", *lines)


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
            details.append(f"  {words.NAMES_OF[action].say(language)}: {comma.join(names)}")
    if unchanged:
        counts.append(f"{unchanged:,} {words.UNCHANGED.say(language)}")
    if counts:
        yield f"{words.KINDS[kind].say(language)}: {comma.join(counts)}"
        yield from details


def _named(difference: Difference, language: Language) -> str:
    names = words.ARABIC_FACTS if language == "arabic" else {}
    facts = words.COMMA.say(language).join(names.get(fact, fact) for fact in difference.facts)
    if difference.kind == "settings" and language == "arabic":
        return facts  # She may never have seen the file.
    return f"{quoted(difference.name)} ({facts})" if facts else quoted(difference.name)


def _grouped(problems: list[Problem]) -> list[list[Problem]]:
    """One mistake repeated a thousand times must not hide the others."""
    groups = defaultdict(list)
    for each in problems:
        groups[each.text, each.consequence, each.file, each.tab, each.column].append(each)
    return list(groups.values())


def _likewise(repeats: list[Problem], language: Language, most: int) -> str:
    """Each value once with its rows, and past `most` values the rows alone."""
    rows_of = defaultdict(list)
    for each in repeats:
        shown = (each.facts.get(f) for f in ("value", "name") if f"{{{f}}}" in each.text.english)
        rows_of[" ".join(quoted(str(fact), most=40) for fact in shown if fact)].append(each.row)
    values = list(rows_of)
    parts = [
        " ".join(filter(None, (value and f"«{value}»", _rows(rows_of[value], language))))
        for value in values[:most]
    ]
    if rest := [row for value in values[most:] for row in rows_of[value]]:
        parts.append(_rows(rest, language) or words.MORE.say(language, count=len(rest)))
    listed = words.SEMICOLON.say(language).join(filter(None, parts))
    return words.LIKEWISE.say(language, count=len(repeats), listed=listed)


def _rows(numbers: list[int], language: Language) -> str:
    """Such as 2-9, 14."""
    numbered = enumerate(sorted(set(numbers) - {0}))
    runs = [[n for _, n in run] for _, run in groupby(numbered, lambda each: each[1] - each[0])]
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RANGES]]
    if more := sum(map(len, runs[_MOST_RANGES:])):
        ranges.append(words.MORE.say(language, count=more))
    return words.ROW.say(language, row=words.COMMA.say(language).join(ranges)) if ranges else ""


def _described(problem: Problem, language: Language) -> str:
    facts = {k: quoted(v) if isinstance(v, str) else v for k, v in problem.facts.items()}
    where = (
        problem.file and quoted(problem.file[-_LONGEST_PATH:]),
        problem.tab and words.TAB.say(language, name=quoted(problem.tab)),
        problem.row and words.ROW.say(language, row=problem.row),
        problem.column and words.COLUMN.say(language, name=quoted(problem.column)),
    )
    place = words.COMMA.say(language).join(part for part in where if part)
    what = " ".join(t.say(language, **facts) for t in (problem.text, problem.consequence) if t)
    return f"{place}: {what}" if place else what
