"""Tabs of questions and of offers, with a passage for each row."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from adapters.stores import tidy
from adapters.stores.sheets import cells
from adapters.stores.sheets.dates import DateColumns
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from core.egypt.arabic import normalise
from core.store import extras
from core.store.catalogue.policies import Passage
from core.store.sync import free_shipping
from core.wording import importing as words

_OPEN_ENDED = re.compile(
    r"نفا[دذ]|مفتوح|دايم|دائم|مستمر|علي طول|اشعار|stocks? lasts?|ongoing|always"
)


def read(sheet: Sheet, rows: Sequence[Row], chosen: Mapping[str, str]) -> list[Passage]:
    """`chosen` says which other columns customers may read."""
    dates = DateColumns(sheet)
    for row in rows:
        dates.notice("until", row["until"])
    passages = []
    for row in rows:
        more = [f"{h}: {cell}" for h, cell in extras.for_customers(row.extras, chosen) if cell]
        try:
            if row.fault:
                raise row.fault
            if sheet.layout.kind == "offers":
                passages.append(offer := _offer(row, more, dates))
                if amount := free_shipping.starts_at(offer):
                    sheet.remarks[words.FREE_SHIPPING] = str(amount)
                elif free_shipping.is_promised(offer):
                    sheet.warn(row.error(words.FREE_ON_CONDITION, "offer"))
            elif row["answer"]:  # An unanswered question is no mistake, here as in the template.
                text = "\n".join([row["answer"], *more])
                passages.append(Passage(row.need("question", cells.text), tidy.lines(text)))
        except Unreadable as error:
            sheet.report(error, words.ROW_SKIPPED)
    return passages


def _offer(row: Row, more: list[str], dates: DateColumns) -> Passage:
    """One whose end can't be read is left out, since it may be over."""
    name = row.need("offer", cells.text)
    until = last_day(row, dates)
    end = f"{until:%d/%m/%Y}" if until else row["until"]
    text = "\n".join([row["terms"] or name, *more, end and words.OFFER_ENDS.format(end=end)])
    return Passage(words.OFFER_TITLE.format(name=name), tidy.lines(text), until)


def last_day(row: Row, dates: DateColumns) -> date | None:
    if not row["until"] or _OPEN_ENDED.search(normalise(row["until"])):
        return None
    return row.need("until", dates.reader("until")).date()
