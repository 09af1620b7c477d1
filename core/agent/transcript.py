"""The conversation as the model is shown it."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from core import Json
from core.agent.model import Call, text_block

# Thinking counts against the limit, so it is far above the length of a reply.
MAX_TOKENS = 4_096
RAISED_MAX_TOKENS = 16_000

_ENTRIES_WITH_PHOTOS = 12  # about three turns
_EARLIER_PHOTOS = 4

_THINKING = ("thinking", "redacted_thinking")
_FORGED_MARK = re.compile(r"<(?=[^\w<]*hader)", re.IGNORECASE)


class Author(StrEnum):
    PERSON = "person"
    TOOLS = "tools"
    NOTE = "note"  # code, speaking to the model
    MODEL = "model"
    CODE = "code"  # code, answering in the model's place
    STAFF = "staff"  # a member of staff, answering in the model's place


_ROLES = dict.fromkeys(Author, "user") | dict.fromkeys(
    (Author.MODEL, Author.CODE, Author.STAFF), "assistant"
)


@dataclass(frozen=True)
class Entry:
    author: Author
    blocks: list[Json]

    def without_thinking(self) -> "Entry":
        return Entry(
            self.author, [block for block in self.blocks if block["type"] not in _THINKING]
        )


def note(text: str) -> Entry:
    return Entry(Author.NOTE, [text_block(f"<hader>{unmarked(text)}</hader>")])


def facts(known: Json) -> Entry:
    """What code looked up, by name. It is kept as data, and sent as a note."""
    return Entry(Author.NOTE, [{"type": "facts", "facts": known}])


def facts_in(entries: Iterable[Entry]) -> Json:
    """The latest under each name."""
    blocks = (block for entry in entries for block in entry.blocks if block["type"] == "facts")
    return {name: fact for block in blocks for name, fact in block["facts"].items()}


def words(author: Author, text: str) -> Entry:
    return Entry(author, [text_block(unmarked(text))])


def cited(label: str, text: str, *, by_stranger: bool) -> Entry:
    """Words that a person passes on. Staff are shown `label` with them."""
    marks = {"cited": label, "by_stranger": by_stranger}
    return Entry(Author.PERSON, [text_block(unmarked(text)) | marks])


def photo(file_id: int) -> Entry:
    """History holds only the file's id, so that it stays small and old photos can drop out."""
    return Entry(Author.PERSON, [{"type": "photo", "file_id": file_id}])


def unmarked(text: str) -> str:
    """Only `note` can write the mark by which the model knows our notes from people's words."""
    return _FORGED_MARK.sub("‹", text)


@dataclass
class Transcript:
    """Earlier turns and the open one. Its remedies change what is sent, never what is stored."""

    earlier: list[Entry] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    photos: dict[int, bytes] = field(default_factory=dict)  # JPEGs, by their file's id
    max_tokens: int = MAX_TOKENS
    _thinking_from: int = 0

    def messages(self) -> list[Json]:
        # A thinking block is signed over all that precedes it, so only the open turn's are sent.
        bare = [entry.without_thinking() for entry in self.entries[: self._thinking_from]]
        everything = [*self.earlier, *bare, *self.entries[self._thinking_from :]]
        spoken = (entry for entry in everything if entry.blocks)
        return [
            {"role": role, "content": [self._sendable(b) for entry in run for b in entry.blocks]}
            for role, run in groupby(spoken, lambda entry: _ROLES[entry.author])
        ]

    def drop_thinking(self) -> None:
        self._thinking_from = len(self.entries)

    def drop_earlier_turns(self) -> None:
        self.earlier = []
        self.drop_thinking()

    def raise_limit(self) -> None:
        self.max_tokens = RAISED_MAX_TOKENS

    def ask_to_continue(self) -> None:
        self.entries.append(note("Nothing was sent. Write your reply now."))

    def tools_called(self) -> list[str]:
        blocks = (block for entry in self.entries for block in entry.blocks)
        return sorted({block["name"] for block in blocks if block["type"] == "tool_use"})

    def photo_ids(self) -> list[int]:
        """The photos worth sending: the open turn's, and the few just before it."""
        earlier = _photo_ids(self.earlier[-_ENTRIES_WITH_PHOTOS:])[-_EARLIER_PHOTOS:]
        return earlier + _photo_ids(self.entries)

    def _sendable(self, block: Json) -> Json:
        if "cited" in block:
            return text_block(block["text"])
        if block["type"] == "facts":
            text = json.dumps(block["facts"], ensure_ascii=False, separators=(",", ":"))
            return note(text).blocks[0]
        if block["type"] != "photo":
            return block
        if block["file_id"] not in self.photos:
            return note("A photo was here. It is no longer shown.").blocks[0]
        data = base64.b64encode(self.photos[block["file_id"]]).decode()
        source = {"type": "base64", "media_type": "image/jpeg", "data": data}
        return {"type": "image", "source": source}


def _photo_ids(entries: Iterable[Entry]) -> list[int]:
    return [b["file_id"] for entry in entries for b in entry.blocks if b["type"] == "photo"]
