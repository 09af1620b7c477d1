"""Why a coupon is refused. The shop's own message is in the site's language, and may hold HTML."""

from datetime import UTC, datetime
from decimal import Decimal

from adapters.stores.woocommerce import orders
from adapters.stores.woocommerce.api import WooApi
from adapters.stores.woocommerce.cart_records import Coupon
from adapters.stores.woocommerce.records import WooOrder
from core.egypt.money import as_number
from core.store.pricing.basket import CodeRefused, UnknownCode
from core.store.sync.till import Cart
from core.wording import live_selling as words
from core.wording.discounts import USED_UP

_GIVEN_BACK = ("cancelled", "failed")


async def usable(api: WooApi, cart: Cart) -> Coupon:
    """Checks what a cart can't, since the shop tells its customers apart by email alone."""
    code = cart.code.lower()
    # A code that the shop cleans down to nothing lists every coupon.
    listed = map(Coupon.read, (await api.page("coupons", {"code": code}, 1, 10)).rows)
    if not (coupon := next((each for each in listed if each.code.lower() == code), None)):
        raise UnknownCode
    if coupon.email_restrictions:
        raise CodeRefused(words.CODE_NEEDS_EMAIL)
    if cart.phone and (most := coupon.usage_limit_per_user):
        placed = map(WooOrder.read, filter(orders.is_placed, await api.orders_of(cart.phone)))
        hers = (
            o for o in placed if orders.phone_of(o) == cart.phone and o.status not in _GIVEN_BACK
        )
        if sum(line.code.lower() == code for o in hers for line in o.coupon_lines) >= most:
            raise CodeRefused(words.CODE_USED_BEFORE)
    return coupon


def refusal(coupon: Coupon, goods: Decimal) -> CodeRefused:
    if coupon.date_expires_gmt and coupon.date_expires_gmt < datetime.now(UTC):
        return CodeRefused(words.CODE_ENDED)
    if 0 < coupon.usage_limit <= coupon.usage_count:
        return CodeRefused(USED_UP)
    if goods < coupon.minimum_amount:
        return CodeRefused(words.CODE_MINIMUM.format(minimum=as_number(coupon.minimum_amount)))
    return CodeRefused(words.CODE_NOT_FOR_THESE)
