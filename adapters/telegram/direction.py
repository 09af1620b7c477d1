"""Making Arabic lines read right to left. Telegram goes by a line's first letter."""

import re
from bisect import bisect_left, bisect_right

from telegramify_markdown import utf16_len

from adapters.styled import Styled, TextSpan
from core.egypt.direction import ARABIC_LETTER

# Telegram strips the bidi embeddings, but lets this mark through.
_MARK = "\N{RIGHT-TO-LEFT MARK}"
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def right_to_left(styled: Styled) -> Styled:
    """Mark the Arabic lines that start with a Latin word or a number.

    A mark only ever opens a line, and stays out of code, so a copied number never holds one.
    """
    if not _is_arabic(styled.text):
        return styled
    code = [span for span in styled.spans if span.style in ("code", "pre")]
    lines, marks, position = [], [], 0
    for line in styled.text.split("\n"):
        if _starts_left_to_right(line) and not any(s.start < position < s.end for s in code):
            marks.append(position)
            lines.append(_MARK + line)
        else:
            lines.append(line)
        position += utf16_len(line) + 1
    spans = (
        TextSpan(style, start + bisect_right(marks, start), end + bisect_left(marks, end))
        for style, start, end in styled.spans
    )
    return Styled("\n".join(lines), tuple(spans))


def _is_arabic(text: str) -> bool:
    words = text.split()
    arabic = sum(1 for word in words if ARABIC_LETTER.search(word))
    # Brands, codes and links are Latin in either language. Lower-case words show English prose.
    english = sum(1 for word in words if word.isalpha() and word.islower())
    return arabic >= max(english, 1)


def _starts_left_to_right(line: str) -> bool:
    arabic = ARABIC_LETTER.search(line)
    return bool(arabic and _LETTER_OR_DIGIT.search(line, 0, arabic.start()))
