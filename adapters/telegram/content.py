"""All that a person sees in a Telegram message: its words and its files.

It reads JSON, not the SDK's types. A message, a reply from another chat, a poll's media and a rich
block then have the same fields, and rich messages are newer than the SDK anyway.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from adapters.attachments import kind_of
from core import Json
from core.mailbox.messages import Attachment, pin
from core.wording import content as labels

ENOUGH_PIXELS = 1280  # on a photo's longer side: Telegram's standard size, where small print reads

# Each field that holds a file, with its kind and the name to give one that has none.
_FILES: dict[str, tuple[Literal["voice", "document"], str]] = {
    "voice": ("voice", "voice.ogg"),
    "voice_note": ("voice", "voice.ogg"),
    "audio": ("voice", "audio.mp3"),
    "video": ("document", "video.mp4"),
    "video_note": ("document", "video.mp4"),
    "animation": ("document", "animation.mp4"),
}
_HOLD_FILES = (
    "live_photo", "paid_media", "poll", "options", "media", "rich_message", "blocks", "items",
)  # fmt: skip

_RICH_WORDS = ("summary", "label", "text", "expression", "alternative_text")
_RICH_TARGETS = ("url", "email_address", "phone_number")
_RICH_CHILDREN = ("blocks", "items", "cells", "caption", "credit")
_VCARD_DETAIL = re.compile(r"^(?:\w+\.)?(?:TEL|EMAIL|ADR|ORG|NOTE|URL)\b[^:\n]*:(.*)", re.MULTILINE)


def typed(message: Json) -> str:
    """Its text or its caption, with every link spelled out."""
    text = (
        _styled(message, "text", "entities")
        or _styled(message, "caption", "caption_entities")
        or _rich(message.get("rich_message", "")).strip()
    )
    preview = message.get("link_preview_options", {})
    link = "" if preview.get("is_disabled") else preview.get("url", "")
    return text if link.partition("://")[2].rstrip("/") in text else _lines(text, link)


def words_of(message: Json) -> str:
    """What was typed, and whatever else it shows that is not a file."""
    # A venue comes with its location repeated.
    fields = message.keys() - ({"location"} if "venue" in message else set())
    shown = (describe(message[name]) for name, describe in _DESCRIBED.items() if name in fields)
    return _lines(typed(message), *shown)


def files_of(message: Json) -> list[Attachment]:
    """Once each, though a GIF is also given as a document, and a live photo as a photo."""
    found: dict[str, Attachment] = {}
    for file in _files(message):
        found.setdefault(file.fingerprint, file)
    return list(found.values())


def name_of(party: Json) -> str:
    """Of a user, a chat or a contact."""
    name = f"{party.get('first_name', '')} {party.get('last_name', '')}".strip()
    return party.get("title") or name


def venue_name(venue: Json) -> str:
    return "، ".join(filter(None, (venue.get("title"), venue.get("address"))))


def coordinates(location: Json) -> str:
    return f"{location['latitude']},{location['longitude']}"


def _files(node: Any) -> Iterator[Attachment]:
    if isinstance(node, list):
        for child in node:
            yield from _files(child)
        return
    if sizes := sorted(node.get("photo", ()), key=lambda size: size["width"]):
        enough = (size for size in sizes if max(size["width"], size["height"]) >= ENOUGH_PIXELS)
        yield _attachment("image", next(enough, sizes[-1]), "photo.jpg")
    for field, (kind, name) in _FILES.items():
        if field in node:
            yield _attachment(kind, node[field], name)
    if file := node.get("document"):
        yield _attachment(kind_of(file.get("mime_type"), file.get("file_name", "")), file, "")
    yield from _files([node[field] for field in _HOLD_FILES if field in node])


def _attachment(kind: Literal["image", "voice", "document"], file: Json, name: str) -> Attachment:
    return Attachment(
        kind,
        file["file_id"],
        file.get("file_name", name),
        size=file.get("file_size", 0),
        fingerprint=file["file_unique_id"],
    )


def _styled(node: Json, field: str = "text", styles: str = "text_entities") -> str:
    """Of its styles, those that change what it says: a hidden link, and a struck-out price."""
    insertions = []
    for entity in node.get(styles, ()):
        end = entity["offset"] + entity["length"]
        if entity["type"] == "strikethrough":
            insertions += [(entity["offset"], "~~"), (end, "~~")]
        elif entity["type"] == "text_link":
            insertions.append((end, f" ({entity['url']})"))
    units = bytearray(node.get(field, "").encode("utf-16-le", "surrogatepass"))
    for offset, addition in sorted(insertions, reverse=True):
        units[2 * offset : 2 * offset] = addition.encode("utf-16-le")
    return units.decode("utf-16-le", "replace")


def _rich(node: Any, separator: str = "") -> str:
    """The words of a rich message, a line for each block."""
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return separator.join(_rich(child, separator) for child in node)
    words = " ".join(_rich(node[name]) for name in _RICH_WORDS if name in node)
    if node.get("type") == "strikethrough":
        return f"~~{words}~~"
    targets = [f"({node[name]})" for name in _RICH_TARGETS if node.get(name, words) != words]
    places = [_location(node["location"])] if "location" in node else []
    children = [_rich(node[name], "\n") for name in _RICH_CHILDREN if name in node]
    return " ".join(filter(None, [words, *targets, *places, *children]))


def _location(location: Json) -> str:
    return pin("", coordinates(location))


def _contact(contact: Json) -> str:
    details = (each.replace(";", " ") for each in _VCARD_DETAIL.findall(contact.get("vcard", "")))
    lines = (" ".join(line.split()) for line in (contact["phone_number"], *details))
    return _lines(f"{labels.CONTACT} {name_of(contact)}", *dict.fromkeys(lines))


def _poll(poll: Json) -> str:
    return _lines(
        f"{labels.POLL} {poll['question']}",
        _styled(poll, "description", "description_entities"),
        words_of(poll.get("media", {})),
        *(_lines(f"• {each['text']}", words_of(each.get("media", {}))) for each in poll["options"]),
    )


def _checklist(checklist: Json) -> str:
    tasks = (
        f"{'☑' if task.get('completion_date') else '☐'} {_styled(task)}"
        for task in checklist["tasks"]
    )
    return _lines(_styled(checklist, "title", "title_entities"), *tasks)


def _buttons(markup: Json) -> str:
    """Under a forwarded post, a button is often its only link."""
    buttons = (button for row in markup["inline_keyboard"] for button in row)
    return _lines(*(f"{each['text']} ({each['url']})" for each in buttons if "url" in each))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


_DESCRIBED: dict[str, Callable[[Json], str]] = {
    "location": _location,
    "venue": lambda venue: pin(venue_name(venue), coordinates(venue["location"])),
    "contact": _contact,
    "poll": _poll,
    "checklist": _checklist,
    "sticker": lambda sticker: f"{labels.STICKER} {sticker.get('emoji', '')}".strip(),
    "dice": lambda dice: f"{dice['emoji']} {dice['value']}",
    "story": lambda story: f"{labels.STORY} {name_of(story['chat'])}",
    "game": lambda game: _lines(f"{labels.GAME} {game['title']}", game["description"]),
    "invoice": lambda bill: _lines(f"{labels.INVOICE} {bill['title']}", bill["description"]),
    "giveaway": lambda prize: f"{labels.GIVEAWAY} {prize.get('prize_description', '')}".strip(),
    "giveaway_winners": lambda _: labels.GIVEAWAY,
    "paid_media": lambda _: labels.PAID_MEDIA,
    "link": lambda link: link["url"],
    "reply_markup": _buttons,
}
