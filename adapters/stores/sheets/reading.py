"""From files to what they say about the store. Nothing here touches the database."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, islice
from pathlib import Path, PurePath

from adapters.stores.sheets import (
    discounts,
    documents,
    grids,
    layouts,
    orders,
    passages,
    products,
    rates,
    workbooks,
)
from adapters.stores.sheets.drafts import Drafts
from adapters.stores.sheets.grids import Grid
from adapters.stores.sheets.headers import Headers, is_for_staff, name_of
from adapters.stores.sheets.limits import MEGABYTE, MOST_BYTES, MOST_TEXT_BYTES
from adapters.stores.sheets.listing import Listing
from adapters.stores.sheets.problems import Problem, Unreadable
from adapters.stores.sheets.sheet import Sheet
from core.store.catalogue.products import Product
from core.store.extras import FOR_CUSTOMERS, FOR_STAFF
from core.store.pricing.discount import Discount
from core.store.profile import Profile, SheetKind
from core.store.sync.merge import StoreData
from core.store.sync.questions import Question
from core.wording import importing as words

_SUFFIXES = (".toml", ".md", ".docx", ".csv", ".tsv", ".txt", ".xlsx")
_NOT_FOR_US = (words.NO_HEADER, words.PURCHASES, words.NAMED_FOR_STAFF)
_COLUMNS = {FOR_STAFF, FOR_CUSTOMERS} | {
    name
    for layout in layouts.ALL
    for column in layout.headers
    for name in (column, f"{layout.kind}.{column}")
}


@dataclass
class Reading:
    data: StoreData = field(default_factory=StoreData)
    problems: list[Problem] = field(default_factory=list)
    drafts: Drafts = field(default_factory=Drafts)  # which know each order's first row
    sheets: list[Sheet] = field(default_factory=list)  # those that were read
    unread: list[str] = field(default_factory=list)  # at her word
    questions: list[Question] = field(default_factory=list)


def files_in(folder: Path) -> list[Path]:
    """Without a README, hidden files or Excel's locks. Other office files get their refusal."""
    return [
        path
        for path in sorted([*folder.iterdir(), *folder.glob("policies/*")])
        if path.is_file()
        and _suffix(path.name) in (*_SUFFIXES, ".xls", ".ods", ".numbers", ".doc")
        and not path.name.lower().startswith((".", "~$", "readme"))
    ]


def read(files: Iterable[tuple[str, bytes]], store: Profile, now: datetime) -> Reading:
    """`store` gives the owner's own headers and statuses, to which a `store.toml` may add."""
    reader = _Reader(store, now)
    reader.read_files(files)
    return reader.finish()


def count_rows(
    files: Iterable[tuple[str, bytes]], store: Profile, now: datetime, most: int
) -> Counter[SheetKind]:
    """Quickly, and keeping none. Counting stops once it is past `most`."""
    counter = _RowCounter(store, now, most)
    counter.read_files(files)
    return counter.rows


class _Reader:
    def __init__(self, store: Profile, now: datetime) -> None:
        self.reading = Reading()
        self._store, self._now = store, now
        self._products = Listing[Product | None]()
        self._rates = rates.Rates()
        self._discounts = Listing[Discount]()

    def read_files(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, data in sorted(files, key=lambda file: _suffix(file[0]) != ".toml"):
            try:
                self._read_file(name, data)
            except Unreadable as error:
                self.reading.problems.append(error.at(name))

    def _read_file(self, name: str, data: bytes) -> None:
        suffix = _suffix(name)
        if suffix not in _SUFFIXES:
            raise Unreadable(words.UNKNOWN_FORMAT)
        if len(data) > MOST_BYTES:
            raise Unreadable(words.TOO_BIG, most=MOST_BYTES // MEGABYTE)
        headers = Headers(self._store)
        if suffix == ".docx":
            self._read_document(_as_meant(name), documents.of_word(data))
        elif suffix in (".toml", ".md"):
            self._read_document(_as_meant(name), grids.decode(data))
        elif suffix == ".xlsx" or data.startswith(b"PK\x03\x04"):
            self._read_tabs(name, workbooks.tabs(data), headers)
        elif suffix == ".txt" and not grids.is_table(data, headers.is_header):
            self._read_document(PurePath(name), grids.decode(data))
        else:
            self._read_tabs(name, [("", grids.of_text(data, headers.score))], headers)

    def finish(self) -> Reading:
        reading = self.reading
        for sheet in reading.sheets:
            reading.problems += sorted(sheet.problems, key=lambda problem: problem.row)
            reading.questions += sheet.questions
        once = {question.about: question for question in reading.questions}
        reading.questions = sorted(once.values(), key=lambda each: bool(each.if_skipped))
        reading.data.orders = reading.drafts.finished()
        reading.data.products = self._products.entries
        reading.data.rates = self._rates.entries
        reading.data.silent_on = self._products.silent_on | self._rates.silent_on
        reading.data.discounts = dict(self._discounts.entries)
        reading.data.discounts_silent_on = self._discounts.silent_on
        return reading

    def _read_document(self, path: PurePath, text: str) -> None:
        found = self.reading.data
        if len(text.encode(errors="replace")) > MOST_TEXT_BYTES:
            raise Unreadable(words.TEXT_TOO_BIG, most=MOST_TEXT_BYTES // MEGABYTE)
        is_policy = path.suffix.lower() != ".toml"
        if path.name in found.policies if is_policy else found.profile:
            raise Unreadable(words.REPEATED_FILE)
        if is_policy:
            if path.suffix.lower() != ".md":
                if is_for_staff(path.stem):
                    raise Unreadable(words.NAMED_FOR_STAFF)
                text = documents.with_headings(text)
            # By name alone, so that the same file dropped in chat replaces the folder's.
            found.policies[path.name] = documents.passages(text, untitled=path.stem)
        else:
            found.profile = documents.profile(text, _COLUMNS)
            self._store = self._store.updated_by(found.profile)

    def _read_tabs(self, file: str, tabs: Iterable[tuple[str, Grid]], headers: Headers) -> None:
        before, refused = len(self.reading.sheets) + len(self.reading.unread), []
        for tab, grid in tabs:
            try:
                self._read_sheet(file, tab, grid, headers)
            except Unreadable as error:
                if error.text == words.LEFT_UNREAD:
                    self.reading.unread.append(name_of(file, tab))
                else:
                    refused.append((tab, error))
        any_read = len(self.reading.sheets) + len(self.reading.unread) > before
        self.reading.questions += [why.question for _, why in refused if why.question]
        if not (any_read or refused):
            raise Unreadable(words.NO_HEADER)
        # Beside its tables, a workbook often has a sheet of notes, sums or purchases.
        self.reading.problems += [
            why.at(file, tab, is_warning=any_read and why.text in _NOT_FOR_US)
            for tab, why in refused
        ]

    def _read_sheet(self, file: str, tab: str, grid: Grid, headers: Headers) -> None:
        if not (opened := headers.open(file, tab, grid)):
            return
        sheet, rows = opened
        if translate := sheet.layout.translate:
            rows = translate(rows, self._now)
        # Each kind is read to its end before any of it is kept: a broken quote refuses it all.
        match sheet.layout.kind:
            case "orders":
                later = orders.read(sheet, rows, self._store.statuses)
                self.reading.drafts = orders.combine(self.reading.drafts, later)
            case "products":
                skipped = products.read(sheet, rows, self._products)
                self.reading.data.partly_read |= skipped
            case "shipping":
                self._rates.read(list(rows))
            case "discounts":
                discounts.read(sheet, list(rows), self._discounts)
            case kind:
                # Not by file, so that "store (2).xlsx" replaces the offers of "store.xlsx".
                source = f"{kind} in {name_of(file, tab)}"
                found = passages.read(sheet, list(rows), self._store.columns)
                policies = self.reading.data.policies
                policies[source] = [*policies.get(source, ()), *found]
        self.reading.sheets.append(sheet)


class _RowCounter(_Reader):
    def __init__(self, store: Profile, now: datetime, most: int) -> None:
        super().__init__(store, now)
        self.rows, self._most = Counter[SheetKind](), most

    def _read_sheet(self, file: str, tab: str, grid: Grid, headers: Headers) -> None:
        top = list(islice(grid, grids.HEADER_WITHIN))
        if opened := headers.open(file, tab, iter(top)):
            under_headers = islice(filter(any, chain(top, grid)), 1, self._most + 2)
            self.rows[opened[0].layout.kind] += sum(1 for _ in under_headers)


def _suffix(name: str) -> str:
    return _as_meant(name).suffix.lower()


def _as_meant(name: str) -> PurePath:
    """Notepad saves `store.toml` as `store.toml.txt`."""
    path = PurePath(name)
    return path.with_suffix("") if name.lower().endswith((".toml.txt", ".md.txt")) else path
