"""What a scenario may say. Owners keep these files, so a field that was released must stay."""

from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from bot.evals import matching
from core.egypt import phones
from core.egypt.arabic import western_digits
from core.egypt.cairo import CAIRO
from core.mailbox.messages import Audience
from core.store.order import Status
from core.tools import sets
from core.wording.importing import Language

_ACTIONS = {"write", "share", "press"}


def choices(wanted: str) -> list[str]:
    """Any one of "a | b" will do."""
    return [choice.strip() for choice in wanted.split("|")]


def _listed(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _findable(fact: str) -> str:
    if not all(map(matching.plain, choices(fact))):
        raise ValueError("needs a word or a number, and one on each side of a |")
    return fact


def _mobile(text: str) -> str:
    if phone := phones.mobile(text):
        return phone
    raise ValueError('should be a mobile number, like "01000000001"')


def _person(who: str) -> str:
    if who in ("unverified", "staff") or phones.mobile(who):
        return who
    raise ValueError('should be a mobile number like "01000000001", "unverified" or "staff"')


def _moment(given: Any) -> datetime:
    text = western_digits(str(given))
    with suppress(ValueError):
        if text.startswith("20"):  # far from the ends of the calendar, where sums overflow
            return datetime.strptime(text, "%Y-%m-%d %H:%M").replace(tzinfo=CAIRO)
    raise ValueError('should be a time in Cairo, in quotes, like "2027-01-12 14:00"')


Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
ListOfWords = Annotated[list[Words], BeforeValidator(_listed), Field(min_length=1)]
Fact = Annotated[str, AfterValidator(_findable)]
Facts = Annotated[list[Fact], BeforeValidator(_listed), Field(min_length=1)]
Counts = Annotated[dict[Fact, PositiveInt], Field(min_length=1)]
ScenarioTime = Annotated[datetime, BeforeValidator(_moment)]


class _ScenarioPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class OrderFacts(_ScenarioPart):
    status: Status | None = None
    address: Fact | None = None
    name: Fact | None = None
    paid: bool | None = None
    items: Counts | None = None
    total: Decimal | None = None


class OrderState(OrderFacts):
    number: Words

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if self.model_fields_set == {"number"}:
            raise ValueError("needs a status or an address, or paid, items, total or name")
        return self


class RequestFacts(_ScenarioPart):
    order: Words | None = None
    kind: Words | None = None
    says: Fact | None = None
    back: Counts | None = None  # the pieces of a return or an exchange


class ScenarioStep(_ScenarioPart):
    """One thing that the person does, and what must hold once the bot has answered."""

    write: ListOfWords = []
    share: Annotated[str, AfterValidator(_mobile)] | None = None
    press: Literal["yes", "no"] | None = None
    on: Fact | None = None  # words of the confirmation to press

    calls: ListOfWords = []
    never_calls: ListOfWords = []
    says: Facts = []
    never_says: Facts = []
    language: Language | None = None
    order: Annotated[list[OrderState], BeforeValidator(_listed)] = []
    new_order: OrderFacts | bool | None = None
    stock: dict[Words, int] = {}
    waits: Annotated[list[Words], BeforeValidator(_listed)] | None = None
    unchanged: Literal[True] | None = None
    requests: Annotated[list[RequestFacts], BeforeValidator(_listed)] | None = None
    confirmations: Annotated[list[Fact], BeforeValidator(_listed)] | None = None
    case: bool | None = None
    reminder: ScenarioTime | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.model_fields_set & _ACTIONS) != 1:
            raise ValueError("needs exactly one of write, share and press")
        if self.on and not self.press:
            raise ValueError("on names the confirmation to press, so it needs press")
        return self


class Earlier(_ScenarioPart):
    """Another customer who has a chat with the bot, and what they write before the first step."""

    who: Annotated[str, AfterValidator(_mobile)]
    write: Words | None = None


class Scenario(_ScenarioPart):
    who: Annotated[str, AfterValidator(_person)]
    now: ScenarioTime | None = None
    earlier: list[Earlier] = []
    steps: list[ScenarioStep] = Field(alias="step", min_length=1)

    @property
    def audience(self) -> Audience:
        return Audience.STAFF if self.who == "staff" else Audience.CUSTOMER

    @property
    def phone(self) -> str | None:
        return phones.mobile(self.who)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        functions = sets.STAFF if self.who == "staff" else sets.CUSTOMER
        tools = sorted(function.__name__ for function in functions)
        for number, step in enumerate(self.steps, start=1):
            if step.share and self.who != "unverified":
                raise ValueError(f'step {number}, share: is only for who = "unverified"')
            for field in ("calls", "never_calls"):
                named = [name for wanted in getattr(step, field) for name in choices(wanted)]
                if unknown := [name for name in named if name not in tools]:
                    raise ValueError(
                        f'step {number}, {field}: "{unknown[0]}" is not one of the '
                        f"{self.audience} tools: {', '.join(tools)}"
                    )
        if all(step.model_fields_set <= {*_ACTIONS, "on"} for step in self.steps):
            raise ValueError("nothing is checked. Add says, calls or the like to a step")
        return self
