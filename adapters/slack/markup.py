"""Slack's older markup, read into the rich text that its newer messages come with."""

import re
from collections.abc import Iterator

from core import Json

# Slack escapes every < and > that a person types, so the ones left are its own.
TAG = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_PIECE = re.compile(
    rf"""
      (?P<tag>{TAG.pattern})
    | (?<![A-Za-z0-9]):(?P<emoji>[a-z0-9_+-]+(?:::skin-tone-\d)?):(?![A-Za-z0-9])  # not 1:100:2
    | (?<![^\W_])(?P<sign>[*_~`])(?P<styled>(?!\s)(?:<[^<>]*>|(?!(?P=sign))[^<\n])+)(?<!\s)
      (?P=sign)(?![^\W_])
    """,
    re.VERBOSE,
)
_STYLES = {"*": "bold", "_": "italic", "~": "strike", "`": "code"}


def as_rich_text(text: str) -> list[Json]:
    """The paragraphs of a `rich_text` block."""
    return [
        {"type": "rich_text_preformatted", "elements": list(_elements(piece, {"code": True}))}
        if index % 2
        else {"type": "rich_text_section", "elements": list(_elements(piece, {}))}
        for index, piece in enumerate(re.split(r"```\n?(.+?)\n?```", text, flags=re.DOTALL))
    ]


def _elements(text: str, style: Json) -> Iterator[Json]:
    start = 0
    for found in _PIECE.finditer(text):
        yield _text(text[start : found.start()], style)
        start = found.end()
        if found["tag"]:
            yield {**_tagged(found[2], found[3] or ""), "style": style}
        elif "code" in style:
            yield _text(found[0], style)
        elif found["emoji"]:
            yield {"type": "emoji", "name": found["emoji"], "style": style}
        else:
            yield from _elements(found["styled"], style | {_STYLES[found["sign"]]: True})
    yield _text(text[start:], style)


def _tagged(target: str, label: str) -> Json:
    if target.startswith("@"):
        return {"type": "user", "user_id": target[1:]}
    if target.startswith("#"):
        return {"type": "channel", "channel_id": target[1:]}
    if target.startswith("!"):  # @here, a group or a date
        return {"type": "text", "text": _unescaped(label or f"@{target[1:].partition('^')[0]}")}
    return {"type": "link", "url": _unescaped(target), "text": _unescaped(label)}


def _text(text: str, style: Json) -> Json:
    return {"type": "text", "text": _unescaped(text), "style": style}


def _unescaped(text: str) -> str:
    # Not html.unescape, which would also rewrite the "&copy=1" of a link.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
