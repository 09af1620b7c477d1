"""The owner's columns that Hader has no field for. Staff see them all, and customers her choice."""

import re
from collections.abc import Mapping

from core.egypt.arabic import normalise

# Each header as she spells it, with its cell.
Extras = tuple[tuple[str, str], ...]

# What `[columns]` can say of a header, besides the column that it stands for.
FOR_STAFF, FOR_CUSTOMERS = "for_staff", "for_customers"

_PRIVATE = re.compile(
    r"تكلف|كلفه|جمله|شراء|شرا\b|ربح|ارباح|مكسب|هامش|عموله|مورد|مصنع\b|تاجر|تجار"
    r"|ملاحظ|ملحوظ|راس ?(?:ال)?مال"
    r"|\b(?:cost|wholesale|purchase|buy|profit|margin|markup|commission|supplier|vendor|note|remark"
    r"|comment|internal|cogs)"
)


def is_private(header: str) -> bool:
    """Costs, wholesale prices and notes reach no customer, whatever she chooses."""
    return bool(_PRIVATE.search(normalise(header)))


def for_customers(extras: Extras, columns: Mapping[str, str]) -> Extras:
    chosen = {normalise(header) for header, use in columns.items() if use == FOR_CUSTOMERS}
    return tuple(e for e in extras if normalise(e[0]) in chosen and not is_private(e[0]))
