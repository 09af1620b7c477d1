"""A message's words in WhatsApp's markup, which has no escapes and can't be turned off."""

import re

from adapters.markdown import render_markdown
from adapters.styled import Styled
from core.mailbox.messages import Outgoing

_SIGNS = {"bold": "*", "italic": "_", "strikethrough": "~", "code": "```", "pre": "```"}
_QUOTE_SIGN = re.compile(r"^([ \t]*)>", re.MULTILINE)
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")


def compose(message: Outgoing) -> str:
    text = message.text
    if message.markdown:  # it must not draw a quote, which is where code's own words go
        text = _QUOTE_SIGN.sub(r"\1›", _marked_up(render_markdown(text)))
    quotes = (
        "\n".join([f"*{quote.author}*", *(f"> {line}" for line in quote.text.splitlines())])
        for quote in message.quotes
    )
    return "\n\n".join(filter(None, [text.strip(), *quotes]))


def _marked_up(styled: Styled) -> str:
    """A sign works only within a line and around whole words. Of nested styles, one is kept."""
    units, pieces, done = styled.text.encode("utf-16-le"), [], 0

    def between(start: int, end: int) -> str:
        return units[2 * start : 2 * end].decode("utf-16-le")

    for style, start, end in sorted(styled.spans, key=lambda span: (span.start, -span.end)):
        neighbours = between(0, start)[-1:] + between(end, len(units))[:1]
        if (sign := _SIGNS.get(style)) and start >= done and not any(map(str.isalnum, neighbours)):
            marked = _WORDS_OF_A_LINE.sub(rf"{sign}\g<0>{sign}", between(start, end))
            pieces += [between(done, start), marked]
            done = end
    return "".join([*pieces, between(done, len(units))])
