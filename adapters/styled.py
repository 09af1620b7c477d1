"""Text with styles, positioned as Telegram counts: in UTF-16 units."""

from dataclasses import dataclass
from typing import NamedTuple

from telegramify_markdown import utf16_len


class TextSpan(NamedTuple):
    style: str  # the type of a Telegram entity
    start: int
    end: int


@dataclass(frozen=True)
class Styled:
    text: str
    spans: tuple[TextSpan, ...] = ()

    def __add__(self, other: "Styled") -> "Styled":
        shift = utf16_len(self.text)
        shifted = (TextSpan(style, start + shift, end + shift) for style, start, end in other.spans)
        return Styled(self.text + other.text, (*self.spans, *shifted))

    def all_in(self, style: str) -> "Styled":
        return Styled(self.text, (TextSpan(style, 0, utf16_len(self.text)), *self.spans))
