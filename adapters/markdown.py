"""Reading the model's Markdown without losing a character that it meant to show.

Emphasis, code, headings and bullets become styles. All other syntax is shown as written.
"""

import re

from telegramify_markdown import RenderConfig, convert

from adapters.styled import Styled, TextSpan

_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\(((?:[^\s()]|\([^\s()]*\))+)\)")

_LITERAL = re.compile(
    r"""
      [<>\[|$&_\\]                  # HTML, quotes, links, spoilers, tables, maths, escapes
    | :                             # before a closing **, punctuation would undo the bold
    | (?<=\d)[.)]                   # a list of orders 1024 and 1030 would be renumbered
    | (?<=\d)\*+(?=\d)              # 010****1234
    | (?<=[\w)])\*(?=[\w(])         # 2*3*4
    | \+                            # not a bullet in "+ 45 shipping"
    | (?<=[-*][ \t])[ \t]*[-*](?=\s)  # "- - - a" would nest a list for each dash
    """,
    re.VERBOSE,
)
# A backslash would show inside code, so the parser sees these as Unicode's noncharacters, which
# are set aside for such use. Each is one UTF-16 unit too, so styles stay in place.
_HIDE = {ord(sign): 0xFDD0 + index for index, sign in enumerate("<>[|$&_\\:.)*+-")}
_REVEAL = {hidden: sign for sign, hidden in _HIDE.items()}
_DROP_HIDDEN = dict.fromkeys(_REVEAL)

# All that rendering may remove or add.
_MARKUP = re.compile(r"[\s*`~#=•—-]")


def render_markdown(markdown: str) -> Styled:
    source = _LINK.sub(_spell_out, markdown.translate(_DROP_HIDDEN))
    guarded = _LITERAL.sub(lambda match: match[0].translate(_HIDE), source)
    text, entities = convert(guarded, latex_escape=False, config=_plain_symbols())
    text = text.translate(_REVEAL)
    if not text.strip() or _MARKUP.sub("", text) != _MARKUP.sub("", source):
        return Styled(source)  # the parser still ate something, like the words after a ```
    return Styled(text, tuple(TextSpan(e.type, e.offset, e.offset + e.length) for e in entities))


def _spell_out(link: re.Match[str]) -> str:
    """A customer must see where a link leads."""
    label, url = link.groups()
    return url if label in ("", url) else f"{label} ({url})"


def _plain_symbols() -> RenderConfig:
    config = RenderConfig.isolated()
    symbols = config.markdown_symbol
    symbols.heading_level_1 = symbols.heading_level_2 = ""
    symbols.heading_level_3 = symbols.heading_level_4 = ""
    symbols.unordered_list_item = "•"
    return config
