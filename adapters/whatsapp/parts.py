"""Turning a neutral message into the messages that WhatsApp takes, as few as will hold it.

Lengths are in UTF-16 units, the strictest way in which Meta could be counting.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from telegramify_markdown import utf16_len

from adapters.text import split_text
from adapters.whatsapp.markup import compose
from core import Json
from core.mailbox.messages import Button, Outgoing
from core.wording.commands import CHOOSE

LONGEST_TEXT = 4096
LONGEST_BODY = 1024  # with buttons, of a template, or as a caption
_MOST_BUTTONS, _LONGEST_LABEL = 3, 20
_MOST_ROWS, _LONGEST_TITLE, _LONGEST_DESCRIPTION = 10, 24, 72
_LONGEST_JOINED_CAPTION = 900  # marks of direction are still to be added
_BLANK = "…"  # an empty body is refused


def split_message(message: Outgoing) -> list[Json]:
    text, controls = compose(message), _controls(message)
    head, body = _leaving_a_body(text) if controls else (text, "")
    texts = [each.strip() for each in split_text(head, LONGEST_TEXT, utf16_len) if each.strip()]
    parts: list[Json] = [
        {"type": "text", "text": {"body": each}} for each in texts or ([] if controls else [_BLANK])
    ]
    for control in controls:
        interactive = control | {"body": {"text": body.strip() or _BLANK}}
        parts.append({"type": "interactive", "interactive": interactive})
        body = ""
    if message.reply_to:
        parts[0]["context"] = {"message_id": message.reply_to}
    return parts


def join(first: Outgoing, second: Outgoing) -> Outgoing | None:
    """Only one can bring buttons, and a form is about its own message alone."""
    if first.form or second.form or first.photo or (_controls(first) and _controls(second)):
        return None
    text = f"{compose(first)}\n\n{compose(second)}"
    # A caption takes in the model's lead-in, but no words that may be about another product.
    if second.photo and (
        not first.markdown or _controls(first) or utf16_len(text) > _LONGEST_JOINED_CAPTION
    ):
        return None
    both = replace(first, text=text, markdown=False, quotes=())
    if _controls(second) or second.photo:
        both = replace(
            second,
            text=text,
            markdown=False,
            quotes=(),
            reply_to=first.reply_to,
            turn_id=first.turn_id,
        )
    return both if len(split_message(both)) == 1 else None


def payload(button: Button) -> str:
    return f"{button.action}:{button.value}"


def cut(text: str, most: int) -> str:
    return text if utf16_len(text) <= most else f"{split_text(text, most - 1, utf16_len)[0]}…"


def _leaving_a_body(text: str) -> tuple[str, str]:
    """As many last paragraphs as fit stay with the buttons, since they say what a press means."""
    if utf16_len(text) <= LONGEST_BODY:
        return "", text
    for gap in (r"\n\n", r"\n", r" "):
        for found in re.compile(gap).finditer(text, max(0, len(text) - LONGEST_BODY - 2)):
            if utf16_len(text[found.end() :]) <= LONGEST_BODY:
                return text[: found.end()], text[found.end() :]
    return text, ""


def _controls(message: Outgoing) -> list[Json]:
    buttons = list({payload(button): button for button in message.buttons}.values())
    if not buttons:
        ask = {"type": "request_contact_info", "action": {"name": "request_contact_info"}}
        return [ask] if message.contact_button == "show" else []
    labels = {button.label for button in buttons if utf16_len(button.label) <= _LONGEST_LABEL}
    if len(labels) == len(buttons) <= _MOST_BUTTONS:
        replies = [
            {"type": "reply", "reply": {"id": payload(b), "title": b.label}} for b in buttons
        ]
        return [{"type": "button", "action": {"buttons": replies}}]
    return [_list(buttons[at : at + _MOST_ROWS]) for at in range(0, len(buttons), _MOST_ROWS)]


def _list(buttons: Sequence[Button]) -> Json:
    """A label that had to be cut is shown under its row, and twins are numbered."""
    titles = [cut(button.label, _LONGEST_TITLE) for button in buttons]
    if len(set(titles)) < len(titles):
        titles = [cut(f"{n}. {each.label}", _LONGEST_TITLE) for n, each in enumerate(buttons, 1)]
    rows = [
        {"id": payload(button), "title": title}
        | (
            {}
            if button.label in title
            else {"description": cut(button.label, _LONGEST_DESCRIPTION)}
        )
        for button, title in zip(buttons, titles, strict=True)
    ]
    sections = [{"title": CHOOSE, "rows": rows}]
    return {"type": "list", "action": {"button": CHOOSE, "sections": sections}}
