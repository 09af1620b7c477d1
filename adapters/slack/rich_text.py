"""What a person wrote in Slack, as Markdown that shows the same."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

import emoji

from core import Json
from core.wording.replies import UNNAMED

Names = Mapping[str, str]  # of people, channels and groups, by id

JOINER = "\N{WORD JOINER}"  # unseen, and keeps a sign from working with its neighbour

_MARKS = {"code": "", "italic": "*", "bold": "**", "strike": "~~"}  # from the inside out
# Our Markdown has no escapes. It leaves 2*3 and 010****1234 alone, and `_` styles nothing in it.
_SIGNS = re.compile(r"(?P<kept>(?<=\w)\*(?=\w)|(?<=\d)\*+(?=\d)|(?<=\S )\*(?= ))|[*~`]+")
_LINE_SYNTAX = re.compile(r"^(?=[ \t]*(?:#+|[-=]+)(?!\S))|(?<=\])(?=\()", re.MULTILINE)
_CLASH = re.compile(r"[*~`][\w*~`(]|[\w)][*~`]")
_LOOSE_MARKS = re.compile(rf"(?<!\S)[*~][*~{JOINER}]*|[*~{JOINER}]{{1,12}}(?!\S)")
_WORDS = re.compile(r"\S(?:.*\S)?")
_INDENT = "\N{NO-BREAK SPACE}" * 4  # spaces would be dropped, or start a block of code
_SKIN_TONES = {f"skin-tone-{2 + step}": chr(0x1F3FB + step) for step in range(5)}


def as_markdown(paragraphs: Sequence[Json], names: Names) -> str:
    text = ""
    for paragraph in paragraphs:
        written = _paragraph(paragraph, names)
        starts_a_line = text and written and "\n" not in (text[-1], written[0])
        text += f"\n{written}" if starts_a_line else written
    return text.strip()


def literal(text: str) -> str:
    """Signs that were typed stay signs, as bits of code where they would be taken for styles."""
    text = _SIGNS.sub(lambda signs: signs["kept"] or _as_code(signs[0]), text)
    return _LINE_SYNTAX.sub(JOINER, text)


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
            return literal(code) if "```" in code else f"```\n{code}\n```"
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
    for styles, text in runs:
        run = _WORDS.sub(partial(_marked, styles=styles), text) if styles else literal(text)
        touching = written[-1:] + run[0]
        written += JOINER + run if written and _CLASH.fullmatch(touching) else run
    # Beside a space a mark needs no help, and a joiner would be copied with a phone or a link.
    return _LOOSE_MARKS.sub(lambda marks: marks[0].replace(JOINER, ""), written)


def _marked(line: re.Match[str], styles: Sequence[str]) -> str:
    """A mark works only if it touches a word, even in the middle of one, as after "و"."""
    words = _as_code(line[0]) if "code" in styles else literal(line[0])
    for mark in filter(None, map(_MARKS.get, styles)):
        start, end = ("" if edge.isalnum() else JOINER for edge in (words[0], words[-1]))
        words = f"{mark}{start}{words}{end}{mark}"
    return words


def _as_code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (text.count("`") + 1)
    return f"{JOINER}{fence} {text} {fence}"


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
    if label and label not in (url, url.partition("://")[2]):
        return f"{label} ({_link(url, '')})"  # a customer needs the address behind the words
    return (label or url).replace("~", "%7E").replace("*", "%2A")  # or `literal` would break it
