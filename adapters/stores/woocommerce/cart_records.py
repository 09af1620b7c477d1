"""The parts of a cart and of a coupon that we read. A cart's amounts are in the smallest coin."""

from decimal import Decimal

from adapters.stores.woocommerce.records import Coded, Gmt, Record, Term


class Prices(Record):
    price: int  # of one, with or without tax as the shop shows it


class CartItem(Record):
    id: int
    quantity: int
    prices: Prices


class Rate(Record):
    rate_id: str
    method_id: str
    instance_id: str = "0"
    name: str = ""
    price: int
    taxes: int = 0
    selected: bool = False


class Package(Record):
    package_id: str
    shipping_rates: tuple[Rate, ...] = ()


class FeeTotals(Record):
    total: int
    total_tax: int = 0


class Fee(Record):
    name: str = ""
    totals: FeeTotals


class Totals(Record):
    currency_code: str
    currency_minor_unit: int
    total_price: int
    total_items: int
    total_discount: int = 0
    total_discount_tax: int = 0
    total_shipping: int = 0
    total_shipping_tax: int = 0
    total_fees: int = 0
    total_fees_tax: int = 0

    def pounds(self, coins: int) -> Decimal:
        return coins / Decimal(10) ** self.currency_minor_unit


class WooCart(Record):
    totals: Totals
    items: tuple[CartItem, ...] = ()
    coupons: tuple[Coded, ...] = ()
    fees: tuple[Fee, ...] = ()
    errors: tuple[Coded, ...] = ()
    shipping_rates: tuple[Package, ...] = ()
    needs_shipping: bool = False
    has_calculated_shipping: bool = False
    payment_methods: tuple[str, ...] = ()


class ShownAttribute(Term):
    taxonomy: str = ""  # of one that the whole shop shares
    terms: tuple[Term, ...] = ()


class ShownProduct(Record):
    attributes: tuple[ShownAttribute, ...] = ()


class Coupon(Coded):
    date_expires_gmt: Gmt | None = None
    minimum_amount: Decimal = Decimal()
    usage_count: int = 0
    usage_limit: int = 0
    usage_limit_per_user: int = 0
    email_restrictions: tuple[str, ...] = ()


class Gateway(Record):
    enabled: bool
