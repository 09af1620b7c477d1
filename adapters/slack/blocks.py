"""A message laid out in Block Kit, in parts that fit Slack's limits."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adapters.slack.markdown import defuse
from adapters.text import split_text
from core import Json
from core.mailbox.messages import MAP, Button, Outgoing, Quote

# Slack allows 12,000 of Markdown, but has refused messages of about 13,200 with everything counted.
PART_LENGTH = 9_000
FALLBACK_BYTES = 3_000  # chat.update takes 4,000 of `text`, and is reported to count bytes
SECTION_LENGTH = 3_000
LABEL_LENGTH = 75
BLOCKS_PER_PART = 50
BUTTONS_PER_ROW = 25

PRIMARY_ACTIONS = {"approve", "confirm", "keep_answer", "take_over"}
# The one link that is live in somebody else's words, since it can only open a map.
_MAP_LINK = re.compile(rf"({re.escape(MAP)}[-\d.]{{1,20}},[-\d.]{{1,20}})")


@dataclass(frozen=True)
class SlackPart:
    blocks: list[Json]
    fallback: str  # for notifications and screen readers
    reply_to: str | None
    loud: bool


@dataclass(frozen=True)
class _Piece:
    block: Json
    words: str


def lay_out(message: Outgoing) -> list[SlackPart]:
    rows = [_row_of(buttons) for buttons in _in_rows(message.buttons)]
    groups: list[list[_Piece]] = [[]]
    for piece in _pieces(message):
        group = groups[-1]
        too_long = sum(len(each.words) for each in [*group, piece]) > PART_LENGTH
        if group and (too_long or len(group) + len(rows) >= BLOCKS_PER_PART):
            groups.append([])
        groups[-1].append(piece)
    groups[-1] += rows
    return [
        SlackPart(
            [piece.block for piece in group], _fallback(group), message.reply_to, message.loud
        )
        for group in groups
    ]


def _pieces(message: Outgoing) -> Iterator[_Piece]:
    if message.markdown:
        for text in _split(defuse(message.text), PART_LENGTH):
            yield _Piece({"type": "markdown", "text": text}, text)
    else:
        for text in _split(message.text, SECTION_LENGTH):
            yield _Piece(_rich_text(_literal("rich_text_section", text)), text)
    for quote in message.quotes:
        yield from _quoted(quote)


def _quoted(quote: Quote) -> Iterator[_Piece]:
    # A customer chooses their own name, so it gets one short line.
    author = shortened(" ".join(quote.author.split()), LABEL_LENGTH)
    heading = [_literal("rich_text_section", author, style={"bold": True})] if author else []
    for text in _split(quote.text, SECTION_LENGTH) or ["…"]:
        block = _rich_text(*heading, _literal("rich_text_quote", text))
        yield _Piece(block, f"{author}: «{text}»")


def _split(text: str, limit: int) -> list[str]:
    return [piece for piece in split_text(text, limit) if piece.strip()]  # Slack refuses blanks


def _rich_text(*elements: Json) -> Json:
    return {"type": "rich_text", "elements": list(elements)}


def _literal(kind: str, text: str, **fields: object) -> Json:
    """Slack looks for no mention, link or formatting in a `text` element."""
    elements = [
        {"type": "link", "url": run} if index % 2 else {"type": "text", "text": run, **fields}
        for index, run in enumerate(_MAP_LINK.split(text, maxsplit=5))
        if run
    ]
    return {"type": kind, "elements": elements}


def _in_rows(buttons: Sequence[Button]) -> list[list[Button]]:
    rows: list[list[Button]] = []
    for button in buttons:
        # Slack refuses a row that has one action id twice.
        if rows and len(rows[-1]) < BUTTONS_PER_ROW and button.action not in _actions(rows[-1]):
            rows[-1].append(button)
        else:
            rows.append([button])
    return rows


def _actions(buttons: Sequence[Button]) -> set[str]:
    return {button.action for button in buttons}


def _row_of(buttons: Sequence[Button]) -> _Piece:
    block = {"type": "actions", "elements": [_button(button) for button in buttons]}
    return _Piece(block, " ".join(f"[{button.label}]" for button in buttons))


def _button(button: Button) -> Json:
    label = {"type": "plain_text", "text": shortened(button.label, LABEL_LENGTH)}
    element: Json = {"type": "button", "text": label, "action_id": button.action}
    if button.value:
        element["value"] = button.value
    if button.action in PRIMARY_ACTIONS:
        element["style"] = "primary"
    return element


def _fallback(pieces: Sequence[_Piece]) -> str:
    escaped = html.escape("\n".join(piece.words for piece in pieces), quote=False)
    start = escaped.encode()[:FALLBACK_BYTES].decode(errors="ignore")  # not half a character
    return (start if start == escaped else f"{start}…").strip() or "…"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
