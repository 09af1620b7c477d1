"""What Hader reads of Meta's webhooks. An item that doesn't fit its shape is damaged."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

Id = Annotated[str, Field(pattern=r"^[ -~]{1,512}$")]
# Business-scoped. Left out, it is empty, like a phone.
UserId = Annotated[str, Field(pattern=r"^([A-Z]{2}\.[A-Za-z0-9.]{1,132})?$")]
Digits = Annotated[str, Field(pattern=r"^(\+?[0-9]{7,15})?$")]
Moment = Annotated[datetime, BeforeValidator(lambda at: datetime.fromtimestamp(int(at), UTC))]


class Profile(BaseModel):
    name: str = ""


class Person(BaseModel):
    profile: Profile = Profile()
    wa_id: Digits = ""
    user_id: UserId = ""


class Error(BaseModel):
    code: int | None = None


class Text(BaseModel):
    body: str


class Media(BaseModel):
    id: Id
    mime_type: str | None = None
    sha256: str = ""
    caption: str = ""
    filename: str = ""


class Location(BaseModel):
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    name: str = ""
    address: str = ""


class Phone(BaseModel):
    phone: str = ""
    wa_id: str = ""


class Name(BaseModel):
    formatted_name: str = ""


class Card(BaseModel):
    origin: str = "other"
    name: Name = Name()
    phones: list[Phone] = []


class Choice(BaseModel):
    id: str


class Interactive(BaseModel):
    button_reply: Choice | None = None
    list_reply: Choice | None = None


class QuickReply(BaseModel):
    payload: str


class Product(BaseModel):
    product_retailer_id: str
    quantity: int = 1


class Basket(BaseModel):
    text: str = ""
    product_items: list[Product] = []


class Context(BaseModel):
    id: Id | None = None
    forwarded: bool = False
    frequently_forwarded: bool = False
    referred_product: Product | None = None


class Referral(BaseModel):
    headline: str = ""
    body: str = ""


class Content(BaseModel):
    type: str = ""
    context: Context = Context()
    referral: Referral | None = None
    text: Text | None = None
    image: Media | None = None
    audio: Media | None = None
    video: Media | None = None
    document: Media | None = None
    location: Location | None = None
    contacts: list[Card] = []
    interactive: Interactive = Interactive()
    button: QuickReply | None = None
    order: Basket | None = None


class Edit(BaseModel):
    original_message_id: Id
    message: Content


class System(BaseModel):
    type: str = ""
    wa_id: Digits = ""
    user_id: UserId = ""
    previous_user_id: UserId = ""


class Message(Content):
    id: Id
    timestamp: Moment
    phone: Digits = Field("", alias="from")
    from_user_id: UserId = ""
    edit: Edit | None = None
    system: System | None = None


class Pricing(BaseModel):
    type: str = ""


class Status(BaseModel):
    id: Id
    status: str
    recipient_id: str = ""
    recipient_user_id: str = ""
    biz_opaque_callback_data: str = ""
    errors: list[Error] = []
    pricing: Pricing = Pricing()


def objects(holder: Any, name: str) -> list[Any]:
    """The items of a list that may be missing or damaged."""
    items = holder.get(name) if isinstance(holder, dict) else None
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []
