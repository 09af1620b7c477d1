"""The owner's columns that Hader has no field for. Staff see them all, and customers her choice."""

import re
from collections.abc import Iterable, Mapping

from core.egypt.arabic import normalise

# Each header as she spells it, with its cell.
Extras = tuple[tuple[str, str], ...]

# What `[columns]` can say of a header, besides the column that it stands for.
FOR_STAFF, FOR_CUSTOMERS = "for_staff", "for_customers"

_PRIVATE = re.compile(
    r"تكلف|كلفه|جمله|شراء|شرا\b|ربح|ارباح|مكسب|هامش|عموله|مورد|مصنع\b|تاجر|تجار\b"
    r"|ملاحظ|ملحوظ|راس ?(?:ال)?مال|\bداخلي\b"
    r"|\b(?:cost|wholesale|purchase|buy(?:ing)?\b|profit|margin|markup|commission|supplier|vendor|note|remark"
    r"|comment|internal|cogs)"
)
_DELIVERY = re.compile(r"شحن|توصيل|shipping|delivery")
# No cell that these accept can be a cost or a note, or else only staff read them.
_HARMLESS = frozenset(
    (FOR_STAFF, "notes", "order", "phone", "phone2", "status", "payment", "url", "date",
     "expected", "delivered")
)  # fmt: skip


def is_private(header: str) -> bool:
    """Costs, wholesale prices and notes reach no customer, whatever she chooses."""
    return bool(_PRIVATE.search(normalise(header)))


def may_stand_for(header: str, column: str) -> bool:
    """تكلفة التوصيل is what the customer pays, though it is called a cost."""
    is_fee = column in ("fee", "shipping") and bool(_DELIVERY.search(normalise(header)))
    return column in _HARMLESS or is_fee or not is_private(header)


def updated(stored: Extras, given: Extras) -> Extras:
    """A column that isn't given stays, and an empty cell clears it."""
    if stored:
        given = tuple((dict(stored) | dict(given)).items())
    return given if all(cell for _, cell in given) else tuple(each for each in given if each[1])


def headers_of(rows: Iterable[Extras]) -> list[str]:
    return list({header: None for extras in rows for header, _ in extras})


def for_customers(extras: Extras, columns: Mapping[str, str]) -> Extras:
    chosen = {normalise(header) for header, use in columns.items() if use == FOR_CUSTOMERS}
    return tuple(e for e in extras if normalise(e[0]) in chosen and not is_private(e[0]))
