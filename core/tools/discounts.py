"""The owner's discounts, for staff."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field
from sqlalchemy import Connection

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt.arabic import normalise, western_digits
from core.egypt.money import rounded
from core.mailbox.messages import Outgoing
from core.store.pricing import discount_text, discounts, written_offers
from core.store.pricing.discount import GIFTS, Discount
from core.support.steering.discount_edits import SetDiscount
from core.tools.arguments import Line, Pounds
from core.tools.changes import AWAITS_A_PRESS

PUT_TO_HER = (
    "No price follows a written offer until it is confirmed. Offer each with set_discount, named "
    "by its title and with exactly its terms, or with set_store_details if it is a deposit. Ask "
    "about an unclear term, and say so if one can't be expressed."
)
_IN_THE_LIVE_STORE = (
    "The linked store prices orders, so its discounts are made in its own admin: Marketing > "
    "Coupons in WooCommerce, or Discounts in Shopify. Their codes then work through the chat too."
)
_MOST_LISTED = 60

_Amount = Annotated[Pounds, AfterValidator(rounded)]
_Count = Annotated[int, Field(ge=0, lt=10**6)]


async def set_discount(
    context: Context,
    code: Annotated[Line, Field(max_length=40), "With none, it applies by itself."] = "",
    percent: Annotated[_Amount, Field(le=100)] | None = None,
    amount: Annotated[_Amount | None, "Pounds off the order."] = None,
    free_shipping: bool | None = None,
    minimum: Annotated[_Amount | None, "The least that all the goods must cost."] = None,
    until: Annotated[date | None, "Its last day."] = None,
    first_order_only: bool | None = None,
    most_uses: Annotated[_Count | None, "By all customers together."] = None,
    skus: Annotated[
        tuple[Line, ...] | None,
        Field(max_length=200),
        "Only these: skus, or exact names of products or categories.",
    ] = None,
    quantity: Annotated[_Count | None, "The pieces that it needs: 3 in 'any 3 for 375'."] = None,
    bundle_price: Annotated[_Amount | None, "What that many pieces cost together."] = None,
    name: Annotated[Line, "Customers see it. It identifies a discount with no code."] = "",
    end: Annotated[bool, "True to stop it now."] = False,
) -> WithEffect:
    """Offer to start, change or end a discount code or an automatic offer, with only the terms that
    staff gave. With percent, amount, bundle_price or free_shipping it replaces all of that
    discount's terms; without them it changes only those given, and 0 lifts a limit. It changes
    nothing itself: an approver confirms each one, and anyone else gets an error."""
    if not context.is_approver:
        raise ToolError("Only an approver may change a discount. Nothing was offered.")
    if context.services.sync:
        raise ToolError(_IN_THE_LIVE_STORE)
    asked = Discount(
        name, western_digits(code), percent or None, amount or None, bool(free_shipping),
        minimum or None, until, bool(first_order_only), most_uses or None, skus or (),
        quantity or None, bundle_price or None,
    )  # fmt: skip
    limits = {
        "name": name or None, "minimum": minimum, "until": until, "most_uses": most_uses,
        "first_order_only": first_order_only, "skus": skus, "quantity": quantity,
    }  # fmt: skip
    given = {term: vars(asked)[term] for term, value in limits.items() if value is not None}

    def propose(tx: Connection, context: Context) -> list[Outgoing]:
        new = replace(asked, name=name or asked.code or discount_text.gift(asked))
        old = discounts.by_key(tx, new.key) or _named(tx, "" if code else name)
        if end or not any(vars(asked)[gift] for gift in GIFTS):
            if not old:
                raise ToolError(
                    "No such discount: see list_discounts. A new one must give something."
                )
            stop = {"until": context.today - timedelta(days=1)}
            new = replace(old, **(stop if end else given))
        elif old:
            new = replace(new, name=name or old.name, code=old.code)
        _check(tx, new, old, context.today)
        return SetDiscount(new, old).propose(tx, context)

    return WithEffect({"next": AWAITS_A_PRESS}, propose)


async def list_discounts(context: Context) -> Json:
    """List the store's discount codes and automatic offers, with their terms and uses. It also
    returns the offers that are only written in the policies, which no order gets yet. Call it when
    staff ask about discounts, or ask to activate or confirm the offers."""
    if context.services.sync:
        raise ToolError(_IN_THE_LIVE_STORE)
    return await context.db.read(_listed, context.today)


def _listed(tx: Connection, today: date) -> Json:
    found = sorted(discounts.everything(tx), key=lambda each: each.has_ended(today))
    result: Json = {"discounts": [_view(tx, each, today) for each in found[:_MOST_LISTED]]}
    if more := len(found[_MOST_LISTED:]):
        result["not_listed"] = more
    if written := written_offers.unconfirmed(tx, today)[:10]:
        result["only_written"] = [{"title": p.title, "text": p.text[:1_000]} for p in written]
        result["next"] = PUT_TO_HER
    return result


def _view(tx: Connection, discount: Discount, today: date) -> Json:
    view = {"name": discount.name, "terms": discount_text.terms(tx, discount)}
    ended = {"ended": True} if discount.has_ended(today) else {}
    return {**view, "uses": discounts.uses(tx, discount), **ended}


def _named(tx: Connection, name: str) -> Discount | None:
    """A code's discount, asked for by its name, must not become one that needs no code."""
    alike = [d for d in discounts.everything(tx) if name and normalise(d.name) == normalise(name)]
    if len(alike) > 1:
        raise ToolError("Several discounts have that name. Give the code.")
    return next(iter(alike), None)


def _check(tx: Connection, new: Discount, old: Discount | None, today: date) -> None:
    if fault := new.fault:
        raise ToolError(fault.english)
    if new == old:
        raise ToolError("That is how it is already.")
    if new.has_ended(today):
        if not old:
            raise ToolError("Its last day has passed. Ask for the date again.")
    elif unknown := discounts.unmatched(tx, new.skus):
        raise ToolError(f"No sku, product or category is called: {', '.join(unknown)}.")
