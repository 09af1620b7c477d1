"""Shipping prices."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from sqlalchemy import Connection

from core import Json
from core.agent.toolbox import ToolError
from core.context import Context
from core.egypt import places
from core.egypt.money import as_number
from core.egypt.places import Place
from core.store import shipping
from core.store.pricing import discounts
from core.store.shipping import Rate
from core.tools.arguments import PlaceName, Pounds

NO_RATE = "The store lists no shipping price for that place. Don't quote one; offer staff."


async def shipping_cost(
    context: Context,
    governorate: PlaceName,
    order_total: Annotated[Pounds, "The goods' price in pounds, or 0 if they didn't say."],
) -> Json:
    """Get the delivery fee to a place in Egypt. Call it when no <hader> note gives that place's
    fee, without first asking for a total. It returns the fee in pounds, the usual days and any
    amount from which shipping is free, or for an unclear place an error with names to ask about."""
    place = sure_place(governorate)
    rate = shipping.narrowest(await context.db.read(rates_offered, context, [place]), place)
    if rate is None:
        raise ToolError(NO_RATE)
    return fee_view(place, rate, order_total)


def rates_offered(tx: Connection, context: Context, wanted: list[Place]) -> dict[str, Rate | None]:
    """With the free shipping that her basket would get by itself."""
    rates = shipping.rates_for(tx, wanted)
    if not rates or context.services.sync:  # a live store has discounts of its own
        return rates
    least = discounts.ships_free_from(
        tx, None if context.is_staff else context.phone, context.today
    )
    for key, rate in rates.items():
        if rate and least is not None and rate.fee_for(least):
            rates[key] = replace(rate, free_from=least)
    return rates


def fee_view(place: Place, rate: Rate, order_total: Decimal = Decimal()) -> Json:
    fee = rate.fee_for(order_total)
    extras = {
        "total_with_shipping": order_total and as_number(order_total + fee),
        "free_from": rate.free_from and as_number(rate.free_from),
        "left_for_free_shipping": fee
        and order_total
        and rate.free_from
        and as_number(rate.free_from - order_total),
        "days": rate.days,
    }
    known = {name: fact for name, fact in extras.items() if fact}
    return {"place": full_name(place), "fee": as_number(fee), **known}


def sure_place(name: str) -> Place:
    match = places.resolve(name)
    if match.place:
        return match.place
    if match.candidates:
        names = "; ".join(map(full_name, match.candidates))
        raise ToolError(f"That place is unclear. Ask which they mean: {names}.")
    raise ToolError("That place is not known. Ask which governorate it is in.")


def full_name(place: Place) -> str:
    if place.is_governorate:
        return place.arabic
    return f"{place.arabic} ({places.by_key(place.governorate).arabic})"
