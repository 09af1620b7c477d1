"""A sheet whose columns are known, and its rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from adapters.stores.sheets.problems import Problem, Unreadable
from core.store.extras import Extras
from core.store.profile import SheetKind
from core.store.sync.questions import Question
from core.wording import importing as words
from core.wording.importing import Text

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Layout:
    kind: SheetKind
    headers: Mapping[str, str]  # each column's headers, with commas, the likeliest first
    required: tuple[str, ...]
    # Columns that take the place of a required one in a sheet that lacks it.
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    joined: tuple[str, ...] = ()  # columns that gather every header that stands for them
    # A platform's export has its rows rewritten with the template's columns.
    translate: Callable[[Iterator["Row"], datetime], Iterator["Row"]] | None = None
    mark: str = ""  # the column without which a sheet is not that platform's

    def arabic(self, column: str) -> str:
        names = self.headers[column].split(", ")
        return next((name for name in names if not name.isascii()), names[0])


@dataclass(slots=True)
class Row:
    sheet: "Sheet"
    number: int
    cells: dict[str, str]  # only the filled ones
    fault: Unreadable | None = None  # what makes the whole row untrustworthy
    extras: Extras = ()  # the empty ones too, since those clear what was stored

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def read(self, column: str, parse: Callable[[str], T]) -> T | None:
        """None for an empty cell."""
        try:
            return parse(self.cells[column]) if column in self.cells else None
        except Unreadable as why:
            raise self.error(why.text, column, **why.facts) from None

    def need(self, column: str, parse: Callable[[str], T]) -> T:
        if (value := self.read(column, parse)) is None:
            raise self.error(words.EMPTY, column)
        return value

    def error(self, text: Text, column: str, /, **facts: object) -> Unreadable:
        error = Unreadable(text, row=self.number, column=self.sheet.headers.get(column, ""))
        error.facts = {"value": self[column], **facts}
        return error

    def rewrite(self, cells: Mapping[str, str]) -> None:
        self.cells = {column: cell for column, cell in {**self.cells, **cells}.items() if cell}


@dataclass(eq=False)
class Sheet:
    file: str
    tab: str
    layout: Layout
    headers: dict[str, str]  # of each column that it has, as the file spells them
    problems: list[Problem] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    remarks: dict[Text, object] = field(default_factory=dict)  # on how it was read, with a value
    photos: dict[str, int] = field(default_factory=dict)  # the files that it names, and a row each

    def report(self, error: Unreadable, consequence: Text | None = None, **facts: object) -> None:
        place = self.file, self.tab, error.row, error.column
        self.problems.append(Problem(error.text, *place, error.facts | facts, consequence))

    def warn(self, error: Unreadable) -> None:
        self.problems.append(error.at(self.file, self.tab, is_warning=True))
