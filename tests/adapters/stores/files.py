"""Small store files, written for the tests, and what the reader makes of them."""

import csv
import io
from datetime import datetime

import openpyxl

from adapters.stores import sheets
from core.egypt.cairo import CAIRO
from core.store.profile import Profile
from core.store.sync.merge_outcome import MergeOutcome

NOW = datetime(2026, 12, 21, 14, 0, tzinfo=CAIRO)
PHONE = "+201012345678"


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def one_order(**cells):
    row = {"order": "1024", "phone": "01012345678", "status": "new"} | cells
    return table(row, row.values())


def workbook(edit=None, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def one_product(**cells):
    row = {"product": "كاب", "price": "100"} | cells
    return table(row, row.values())


class Read:
    def __init__(self, content=None, name="sheet.csv", *, files=None, **store):
        files = files or {name: content}
        given = [(n, c.encode() if isinstance(c, str) else c) for n, c in files.items()]
        reading = sheets.read(given, Profile(**store), NOW)
        self.data = reading.data
        self.orders = {o.number: o for group in self.data.orders.values() for o in group}
        self.products = [product for product in self.data.products.values() if product]
        self.fees = {place: rate and rate.fee for place, rate in self.data.rates.items()}
        self.problems = reading.problems
        self.questions = reading.questions
        self.passages = [each for source in self.data.policies.values() for each in source]
        self.report = sheets.ImportReport(
            MergeOutcome(), self.problems, True, reading.sheets, reading.unread, self.questions
        )
        self.errors = [(p.text, p.row, p.column) for p in self.problems if not p.is_warning]
        self.warnings = [(p.text, p.row, p.column) for p in self.problems if p.is_warning]

    @property
    def order(self):
        (order,) = self.orders.values()
        return order

    @property
    def product(self):
        (product,) = self.products
        return product
