"""The core's forms as Meta's templates: creating them, filling them in, and watching over them."""

import logging
from typing import NamedTuple

from telegramify_markdown import utf16_len

from adapters.whatsapp import errors
from adapters.whatsapp.api import CloudApi
from adapters.whatsapp.errors import Refused
from adapters.whatsapp.parts import LONGEST_BODY, payload
from core import Json
from core.mailbox.channel import FormRefused, Undeliverable
from core.mailbox.messages import Button, Outgoing
from core.mailbox.news import Fault
from core.wording.forms import FORMS, Form
from core.wording.importing import Text

log = logging.getLogger(__name__)

LANGUAGE = "ar_EG"
NAMES = {f"hader_{form}": form for form in FORMS}

_ASK_FOR_REVIEW = Text(
    "Read the reason in WhatsApp Manager, under Message templates, and ask for a review there",
    "السبب مكتوب في Message templates على WhatsApp Manager، ومن هناك ينفع تطلبوا مراجعة.",
)
_REFUSED = Text("Meta has refused or disabled it", "ميتا رفضته أو قفلته.")
_PAUSED = Text("Meta has paused it for poor feedback", "ميتا وقّفته كام ساعة بسبب شكاوى العملاء.")
_MARKETING = Text(
    "Meta counts it as marketing, which costs far more, so Hader doesn't send it",
    "ميتا اعتبرته إعلان، والإعلان أغلى بكتير، فوقّفت استخدامه.",
)
_ALERT = (
    "⚠️ قالب واتساب {name} مش شغال: {why}\n"
    "اللي آخر رسالة منهم فات عليها 24 ساعة مش هتوصلهم الرسايل دي غير لما يكتبوا لنا.\n"
    "الحل: {fix}"
)


class Standing(NamedTuple):
    status: str
    category: str = "UTILITY"

    @property
    def trouble(self) -> tuple[Text, Text] | None:
        """What is wrong with it and the fix. One that waits for its review has none."""
        if self.status in ("REJECTED", "DISABLED", "PAUSED"):
            return _PAUSED if self.status == "PAUSED" else _REFUSED, _ASK_FOR_REVIEW
        return (_MARKETING, _ASK_FOR_REVIEW) if self.category == "MARKETING" else None


class Templates:
    def __init__(self, api: CloudApi) -> None:
        self._api = api
        self._standings: dict[str, Standing] = {}

    async def read(self) -> dict[str, Standing]:
        """Those of ours that exist, by name."""
        return {
            each["name"]: _standing(each)
            for each in await self._api.templates()
            if each.get("name") in NAMES and each.get("language") == LANGUAGE
        }

    async def refresh(self) -> list[Fault]:
        """Create those that are missing, and say how each stands."""
        standings = await self._read_or(self._standings)
        for name in [name for name in NAMES if name not in standings]:
            try:
                created = await self._api.create_template(definition(name, FORMS[NAMES[name]]))
                standings[name] = _standing(created)
            except Refused as refusal:
                if not isinstance(errors.sort(refusal), Undeliverable):
                    raise
                log.warning("The template %s was not created: %s", name, refusal)
                # Another process may have just created it.
                listed = await self._read_or({name: Standing("PENDING")})
                standings[name] = listed.get(name, Standing("REJECTED"))
        self._standings = standings
        return [_fault(name, standing) for name, standing in standings.items()]

    async def _read_or(self, known: dict[str, Standing]) -> dict[str, Standing]:
        """Creating them and hearing their webhooks must not hang on the list."""
        try:
            return await self.read()
        except Refused as refusal:
            log.warning("The templates could not be listed: %s", refusal)
            return known

    def note(self, name: str, **changes: str) -> Fault:
        """What a webhook has said of one, ahead of the next refresh."""
        standing = self._standings.get(name, Standing("PENDING"))._replace(**changes)
        self._standings[name] = standing
        return _fault(name, standing)

    def fill(self, message: Outgoing) -> Json:
        """Whether it is approved is left to Meta to say, since our own word may be minutes old."""
        assert message.form is not None
        name, form = f"hader_{message.form.name}", FORMS[message.form.name]
        if self._standings.get(name, Standing("PENDING")).category == "MARKETING":
            raise FormRefused(f"the template {name} is marketing")
        values = {key: _flat(message.form.values[key]) for key in form.samples}
        if utf16_len(form.body.format_map(values)) > LONGEST_BODY:
            raise FormRefused(f"too long for the template {name}")
        texts = [{"type": "text", "parameter_name": k, "text": v} for k, v in values.items()]
        components: list[Json] = [{"type": "body", "parameters": texts}] if texts else []
        own = {button.action: button for button in message.buttons}
        for index, action in enumerate(form.buttons):
            press = {"type": "payload", "payload": payload(own.get(action, Button("", action)))}
            place = {"type": "button", "sub_type": "quick_reply", "index": str(index)}
            components.append(place | {"parameters": [press]})
        template = {"name": name, "language": {"code": LANGUAGE}, "components": components}
        return {"type": "template", "template": template}


def definition(name: str, form: Form) -> Json:
    text = form.body.format_map({key: "{{" + key + "}}" for key in form.samples})
    body: Json = {"type": "BODY", "text": text}
    if samples := [{"param_name": key, "example": each} for key, each in form.samples.items()]:
        body["example"] = {"body_text_named_params": samples}
    buttons = [{"type": "QUICK_REPLY", "text": label} for label in form.buttons.values()]
    return {
        "name": name,
        "language": LANGUAGE,
        "category": "utility",
        "parameter_format": "named",
        "components": [body, *([{"type": "BUTTONS", "buttons": buttons}] if buttons else [])],
    }


def _standing(template: Json) -> Standing:
    return Standing(str(template.get("status")).upper(), str(template.get("category")).upper())


def _fault(name: str, standing: Standing) -> Fault:
    if not standing.trouble:
        return Fault(name, "")
    why, fix = standing.trouble
    return Fault(name, _ALERT.format(name=name, why=why.arabic, fix=fix.arabic))


def _flat(value: str) -> str:
    """A value can't be empty, or hold a line break, a tab or a run of spaces."""
    lines = (" ".join(line.split()) for line in value.splitlines())
    return " · ".join(filter(None, lines)) or "…"
