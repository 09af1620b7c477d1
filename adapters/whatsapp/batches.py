"""Reading one webhook, which may hold a thousand updates."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from adapters.whatsapp import errors, messages, shapes
from adapters.whatsapp.settings import CHANNEL_NAME, WhatsAppSettings
from adapters.whatsapp.shapes import objects
from adapters.whatsapp.templates import LANGUAGE, NAMES, Templates
from core import Json
from core.mailbox.messages import Incoming
from core.mailbox.news import Fate, News, Status

log = logging.getLogger(__name__)

T = TypeVar("T")

_FATES = {"sent": Fate.SENT, **dict.fromkeys(("delivered", "read", "played"), Fate.DELIVERED)}


def read(batch: Any, settings: WhatsAppSettings, templates: Templates) -> list[Incoming | News]:
    """Customers' messages come first, in the order of writing, since a batch keeps none."""
    written: list[tuple[shapes.Message, list[shapes.Person]]] = []
    news: list[News] = []
    for entry in objects(batch, "entry"):
        for change in objects(entry, "changes"):
            # One app can serve several numbers, and `standby` is another agent's chat.
            match change:
                case {
                    "field": "messages",
                    "value": {"metadata": {"phone_number_id": settings.phone_number_id}} as value,
                }:
                    people = _each(shapes.Person.model_validate, objects(value, "contacts"))
                    said = _each(shapes.Message.model_validate, objects(value, "messages"))
                    written += [(message, people) for message in said]
                    for status in _each(shapes.Status.model_validate, objects(value, "statuses")):
                        news += _of_status(status)
                case {"value": dict(value)} if entry.get("id") == settings.account_id:
                    news += _of_template(value, templates)
    written.sort(key=lambda pair: pair[0].timestamp)
    return [*filter(None, _each(lambda pair: messages.translate(*pair), written)), *news]


def _each(reading: Callable[[Any], T], items: list[Any]) -> list[T]:
    """A damaged one is skipped, or Meta would send its whole batch again for a week."""
    kept = []
    for item in items:
        try:
            kept.append(reading(item))
        except Exception as error:  # named by type alone, since its text may quote the customer
            log.warning("Skipped a WhatsApp update that can't be read (%s)", type(error).__name__)
    return kept


def _of_status(status: shapes.Status) -> Iterator[News]:
    about = partial(Status, CHANNEL_NAME, status.id, status.biz_opaque_callback_data)
    if status.status in _FATES:
        whom = {
            "phone": messages.international(status.recipient_id),
            "user_id": status.recipient_user_id,
        }
        yield about(_FATES[status.status], billed=status.pricing.type == "regular", **whom)
    elif status.status == "failed":
        code = status.errors[0].code if status.errors else None
        yield about(errors.fate_of(code), f"Meta reported the code {code}")
        if fault := errors.fault_of(code):
            yield fault


def _of_template(value: Json, templates: Templates) -> Iterator[News]:
    name, language = str(value.get("message_template_name")), value.get("message_template_language")
    if name in NAMES and language in (LANGUAGE, LANGUAGE.replace("_", "-")):
        category = value.get("new_category") or value.get("message_template_category")
        said = {"status": value.get("event"), "category": category}
        yield templates.note(name, **{key: str(each).upper() for key, each in said.items() if each})
