"""Questions about a sheet, a header or a status that isn't known."""

from collections.abc import Collection, Iterable, Mapping

from adapters.stores import tidy
from adapters.stores.sheets import columns, layouts
from adapters.stores.sheets.problems import quoted
from adapters.stores.sheets.sheet import Layout
from core.store.extras import FOR_CUSTOMERS, FOR_STAFF, may_stand_for
from core.store.profile import NOT_READ
from core.store.sync.questions import Meaning, Question
from core.wording import import_questions as words

_MOST_HEADERS = 22  # with the ways out, one row of buttons


def which_kind(sheet: str, headers: Iterable[str]) -> Question:
    text = words.WHICH_KIND.format(sheet=quoted(sheet), headers=quoted("، ".join(headers)))
    options = ((label, Meaning("sheets", sheet, kind)) for kind, label in words.KINDS.items())
    return Question(f"sheet {sheet}", text, (*options, _not_read(sheet)))


def which_header(
    sheet: str, layout: Layout, column: str, examples: Mapping[str, str]
) -> Question | None:
    """`examples` has a cell for each header that might be the one."""
    headers = [header for header in examples if may_stand_for(header, column)][:_MOST_HEADERS]
    if not headers:
        return None
    lines = [words.WHICH_HEADER.format(sheet=quoted(sheet), column=_label(layout, column))]
    lines += (f"• {quoted(header)}{_such_as(examples[header])}" for header in headers)
    options = ((quoted(header), _standing_for(header, layout, column)) for header in headers)
    return Question(f"{column} of {sheet}", "\n".join(lines), (*options, _not_read(sheet)))


def what_header_is(
    sheet: str, layout: Layout, header: str, example: str, taken: Collection[str]
) -> Question:
    for_staff = Meaning("columns", header, FOR_STAFF)
    options = [(words.FOR_STAFF, for_staff)]
    if layout.kind not in ("shipping", "discounts"):
        options.append((words.FOR_CUSTOMERS, Meaning("columns", header, FOR_CUSTOMERS)))
    options += (
        (_label(layout, column), _standing_for(header, layout, column))
        for column in layout.headers
        if column in layout.joined or column not in (*taken, "currency")
    )
    text = words.WHAT_HEADER_IS.format(
        sheet=quoted(sheet), header=quoted(header), example=_such_as(example)
    )
    return Question(f"header {tidy.word_key(header)}", text, tuple(options), for_staff)


def what_status_is(word: str, orders: int) -> Question:
    options = ((label, Meaning("statuses", word, name)) for name, label in words.STATUSES.items())
    text = words.WHAT_STATUS_IS.format(word=quoted(word), count=orders)
    return Question(f"status {tidy.word_key(word)}", text, tuple(options))


def _standing_for(header: str, layout: Layout, column: str) -> Meaning:
    """المبلغ may be her products' price, and must stay her orders' total."""
    others = (other for other in layouts.ALL if other is not layout and column in other.headers)
    is_shared = any(columns.parse(header).key in columns.usual(other) for other in others)
    return Meaning("columns", header, f"{layout.kind}.{column}" if is_shared else column)


def _label(layout: Layout, column: str) -> str:
    return words.COLUMNS.get(column) or layout.arabic(column)


def _such_as(example: str) -> str:
    return example and words.SUCH_AS.format(value=quoted(example, most=40))


def _not_read(sheet: str) -> tuple[str, Meaning]:
    return words.NOT_READ, Meaning("sheets", sheet, NOT_READ)
