"""The shop's book, for staff: sales, stock, and a copy of it all."""

import asyncio
from datetime import date, timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.report import sales
from core.report.span import Span
from core.store import listing
from core.store.catalogue import products, waits
from core.support.workbooks import SendWorkbook
from core.tools.orders import FILE_FOLLOWS

_MOST_LISTED = 40


async def sales_report(
    context: Context,
    days: Annotated[int, Field(ge=1, le=3660), "Cairo's days, the last included. 1 is today."] = 30,
    first_day: Annotated[date | None, "Instead of `days`, as for a month."] = None,
    last_day: Annotated[date | None, "Today, if left out."] = None,
) -> Json:
    """Get sales, returns, cancellations and best sellers, of the orders placed in a span of days.
    Call it once for each span that staff ask about, and never add up orders yourself. Sales are
    orders that are neither cancelled nor returned, in pounds with shipping. Always mention any
    orders that are `not_in_total` or left out."""
    last = last_day or context.today
    if not all(2000 <= day.year < 2100 for day in (first_day or last, last)):
        raise ToolError("Give days between the years 2000 and 2099.")
    first = first_day or last - timedelta(days=days - 1)
    if first > last:
        raise ToolError(f"first_day is after the last day, {last}.")
    span = Span(first, last)
    figures, best = await asyncio.gather(
        context.db.read(sales.figures, span), context.db.read(sales.best_sellers, span)
    )
    return {**figures, "best_sellers": best}


async def low_stock(
    context: Context,
    at_most: Annotated[int, Field(ge=0, le=10**6), "Pieces left. 0 for sold out only."] = 3,
) -> Json | WithEffect:
    """List the variants that are sold out or nearly. Call it when staff ask what has run out or
    what to restock. It returns their count and up to 40, emptiest first, how many others have no
    count of stock, and how many customers are waiting for each of the most wanted."""

    def read(tx: Connection) -> Json:
        keys, count, uncounted = listing.running_out(tx, at_most, _MOST_LISTED)
        found = products.by_keys(tx, keys)
        low = [
            {
                "product": p.label,
                "sku": p.lasting_sku,
                "stock": p.stock,
                "in_stock": p.available,
            }
            for p in filter(None, map(found.get, keys))
        ]
        return {"count": count, "variants": low, "not_counted": uncounted} | _waited_for(tx)

    result = await context.db.read(read)
    if result["count"] <= _MOST_LISTED:
        return result
    file = SendWorkbook(context.person, context.sender.name, stock_at_most=at_most)
    return WithEffect(result | {"file": FILE_FOLLOWS}, file.post)


def _waited_for(tx: Connection) -> Json:
    counts = waits.counts(tx, _MOST_LISTED)
    found = products.by_skus(tx, counts)
    wanted = [
        {"product": found[sku].label, "sku": sku, "waiting": count}
        for sku, count in counts.items()
        if sku in found
    ]
    return {"waited_for": wanted} if wanted else {}


async def export_store(context: Context) -> WithEffect:
    """Send a workbook of all orders, products and shipping prices. Call it only when staff ask for
    an export or a backup. It is for approvers, in a direct message, and the team is told."""
    if not context.is_approver:
        raise ToolError("Only an approver may export the store. Nothing was sent.")
    if not context.services.is_direct(context.conversation):
        raise ToolError("It holds every customer's details, so they must ask in a direct message.")
    result = {"file": "It follows your reply. A large store takes a few minutes."}
    return WithEffect(result, SendWorkbook(context.person, context.sender.name).post)
