"""What a person wrote in Slack, as Markdown that shows the same."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

import emoji

from core import Json
from core.wording.replies import UNNAMED

Names = Mapping[str, str]  # of people, channels and groups, by id

_MARKS = {"code": "`", "italic": "*", "bold": "**", "strike": "~~"}  # from the inside out
_LITERAL = re.compile(r"[\\*~`]|^[ \t]*(?:#+(?!\S)|[-=]+[ \t]*$)", re.MULTILINE)
_WORDS = re.compile(r"\S(?:.*\S)?")
_JOINER = "\N{WORD JOINER}"
_INDENT = "\N{NO-BREAK SPACE}" * 4  # spaces would be dropped, or start a block of code
_SKIN_TONES = {f"skin-tone-{2 + step}": chr(0x1F3FB + step) for step in range(5)}


def as_markdown(paragraphs: Sequence[Json], names: Names) -> str:
    text = ""
    for paragraph in paragraphs:
        written = _paragraph(paragraph, names)
        starts_a_line = text and written and "\n" not in (text[-1], written[0])
        text += f"\n{written}" if starts_a_line else written
    return text.strip()


def escaped(text: str) -> str:
    """For signs that Markdown would take for its own. `_` styles nothing in ours."""
    return _LITERAL.sub(lambda found: re.sub(r"\S", r"\\\g<0>", found[0]), text)


def _paragraph(paragraph: Json, names: Names) -> str:
    elements = paragraph.get("elements") or []
    match paragraph["type"]:
        case "rich_text_list":
            indent, first = _INDENT * paragraph.get("indent", 0), paragraph.get("offset", 0) + 1
            is_numbered = paragraph.get("style") == "ordered"
            return "\n".join(
                f"{indent}{f'{number}.' if is_numbered else '•'} {_paragraph(item, names)}"
                for number, item in enumerate(elements, first)
            )
        case "rich_text_preformatted":
            code = "".join(_shown(element, names) for element in elements)
            return escaped(code) if "```" in code else f"```\n{code}\n```"
        case "rich_text_quote":
            return "\n".join(f"> {line}" for line in _styled(elements, names).splitlines())
    return _styled(elements, names)


def _styled(elements: Sequence[Json], names: Names) -> str:
    shown = [(_styles(each), text) for each in elements if (text := _shown(each, names))]
    runs = [
        (styles, "".join(text for _, text in run))
        for styles, run in groupby(shown, lambda each: each[0])
    ]
    written = ""
    for (styles, text), (_, following) in zip(runs, [*runs[1:], ([], "")], strict=False):
        written += _marked(text, styles, written[-1:], following[:1]) if styles else escaped(text)
    return written


def _marked(text: str, styles: Sequence[str], before: str, after: str) -> str:
    """A mark works only if it touches the words, so each line's go inside its white space."""
    # Inside a word, as after the Arabic "و", it also fails if it touches a sign or another mark.
    is_tight = bool(before.strip() or after.strip())
    glue = _JOINER if before in ("*", "~", "`") and not text[0].isspace() else ""

    def mark(line: re.Match[str]) -> str:
        is_code = "code" in styles and "`" not in line[0]
        words = f"`{line[0]}`" if is_code else escaped(line[0])
        for sign in (_MARKS[style] for style in styles if style != "code"):
            pad = _JOINER if is_tight and not (words[0] + words[-1]).isalnum() else ""
            words = f"{sign}{pad}{words}{pad}{sign}"
        return words

    return glue + _WORDS.sub(mark, text)


def _styles(element: Json) -> list[str]:
    return [style for style in _MARKS if (element.get("style") or {}).get(style)]


def _shown(element: Json, names: Names) -> str:
    match element:
        case {"type": "link" | "message_mention", "url": str(url)}:
            return _link(url, element.get("text") or "")
        case {"type": "emoji", "unicode": str(points)}:
            return "".join(chr(int(point, 16)) for point in points.split("-"))
        case {"type": "emoji", "name": str(name)}:
            name, _, tone = name.partition("::")
            drawn = emoji.emojize(f":{name}:", language="alias")
            toned = drawn[0] + _SKIN_TONES.get(tone, "") + drawn[1:].lstrip("\ufe0f")
            return toned if tone and emoji.is_emoji(toned) else drawn
        case {"type": "user" | "channel" | "usergroup" as kind}:
            sign = "#" if kind == "channel" else "@"
            return sign + (names.get(element[f"{kind}_id"]) or UNNAMED[kind])
        case {"type": "broadcast", "range": str(everyone)}:
            return f"@{everyone}"
    # Text, a date, a colour, and whatever Slack adds next.
    return str(next(filter(None, map(element.get, ("text", "fallback", "value", "url"))), ""))


def _link(url: str, label: str) -> str:
    if url.startswith(("tel:", "mailto:")):
        return label or url.partition(":")[2]
    if label in (url, url.partition("://")[2]):
        return label
    return f"{label} ({url})" if label else url  # a customer needs the address behind the words
