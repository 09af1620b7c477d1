"""The parts of WooCommerce's answers that we read."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from core.store.sync.live import UnreadableRecord

DEPOSIT = "_hader_deposit"  # in an order's meta: what its buyer was asked to pay first
IS_SHIPPING = "_hader_shipping"  # in the meta of a fee that stands in for untaxed shipping

Gmt = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=UTC))]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """PHP and its plugins write nothing in several ways."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "", [])}

    @classmethod
    def read(cls, answer: Any) -> Self:
        try:
            return cls.model_validate(answer)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "answer"
            raise UnreadableRecord(f"WooCommerce sent an unreadable {field}.") from None


class WooState(Record):
    code: str
    name: str


class Country(Record):
    states: list[WooState] = []


class Coded(Record):
    """A currency, or a coupon on an order."""

    code: str


class WooAddress(Record):
    first_name: str = ""
    last_name: str = ""
    address_1: str = ""
    address_2: str = ""
    city: str = ""
    state: str = ""
    country: str = "EG"
    phone: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def location(self) -> tuple[str, ...]:
        return self.address_1, self.address_2, self.city, self.state


class Meta(Record):
    key: str = ""
    value: Any = None


class WithMeta(Record):
    meta_data: list[Meta] = []

    def meta(self, key: str) -> str:
        value = next((meta.value for meta in self.meta_data if meta.key == key), None)
        return str(value).strip() if isinstance(value, str | int) else ""


class WooLine(WithMeta):
    id: int
    name: str = ""
    product_id: int = 0
    variation_id: int = 0
    quantity: Decimal = Decimal(1)
    subtotal: Decimal = Decimal()
    subtotal_tax: Decimal = Decimal()
    total: Decimal = Decimal()
    total_tax: Decimal = Decimal()

    @property
    def charged(self) -> Decimal:
        return self.total + self.total_tax

    @property
    def before_discount(self) -> Decimal:
        return max(self.subtotal + self.subtotal_tax, self.charged)


class Refund(Record):
    """Its figures are negative. An order gives the total, and the order's refunds the lines."""

    total: Decimal = Decimal()
    line_items: list[WooLine] = []
    shipping_lines: list[WooLine] = []


class WooOrder(WithMeta):
    id: int
    number: str
    status: str
    currency: str = "EGP"
    total: Decimal
    shipping_total: Decimal = Decimal()
    shipping_tax: Decimal = Decimal()
    billing: WooAddress = WooAddress()
    shipping: WooAddress = WooAddress()
    payment_method: str = ""
    payment_method_title: str = ""
    date_modified_gmt: Gmt
    date_created_gmt: Gmt | None = None
    date_paid_gmt: Gmt | None = None
    date_completed_gmt: Gmt | None = None
    line_items: list[WooLine] = []
    shipping_lines: list[WooLine] = []
    fee_lines: list[WooLine] = []
    coupon_lines: list[Coded] = []
    refunds: list[Refund] = []
    customer_note: str = ""

    @property
    def destination(self) -> WooAddress:
        """Many checkouts ask for one address, and keep it as the billing one."""
        return self.shipping if self.shipping.address_1 else self.billing

    @property
    def shipping_as_fees(self) -> list[WooLine]:
        return [line for line in self.fee_lines if line.meta(IS_SHIPPING)]

    @property
    def fee(self) -> Decimal:
        as_fees = sum(line.charged for line in self.shipping_as_fees)
        return self.shipping_total + self.shipping_tax + as_fees

    @property
    def refunded(self) -> Decimal:
        """Which `total` still includes."""
        return sum((abs(refund.total) for refund in self.refunds), Decimal())


class Term(Record):
    name: str = ""
    slug: str = ""


class WooImage(Record):
    src: str = ""


class Attribute(Term):
    option: str = ""
    options: list[str] = []
    variation: bool = False
    visible: bool = False


class WooProduct(Record):
    """A product, or one of its variations."""

    id: int
    status: str
    type: str = "simple"
    name: str = ""
    sku: str = ""
    price: Decimal | None = None  # what the checkout charges now
    regular_price: Decimal | None = None
    catalog_visibility: str = "visible"
    stock_quantity: Decimal | None = None
    stock_status: str = ""
    short_description: str = ""
    description: str = ""
    permalink: str = ""
    post_password: str = ""
    categories: list[Term] = []
    tags: list[Term] = []
    attributes: list[Attribute] = []
    images: list[WooImage] = []
    image: WooImage = WooImage()  # a variation has one

    @property
    def is_public(self) -> bool:
        is_hidden = self.post_password or self.catalog_visibility == "hidden"
        return self.status == "publish" and not is_hidden
