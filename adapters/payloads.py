"""Checking and reading what a platform sends."""

import hmac
import json
import re
from typing import Any

_DEEPEST = 100
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


def is_secret(given: str, secret: str) -> bool:
    """In constant time, and whatever characters a request's header holds."""
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def parse(body: bytes | str) -> Any:
    """None if it isn't JSON. What is nested too deeply becomes null, and the rest is kept.

    The rest may be a batch's other updates, or the id by which to acknowledge this one.
    """
    text = body if isinstance(body, str) else body.decode("utf-8-sig", errors="replace")
    try:
        return json.loads(_shallow(text))
    except ValueError:
        return None


def _shallow(text: str) -> str:
    if text.count("[") + text.count("{") <= _DEEPEST:  # as in nearly every payload
        return text
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == _DEEPEST + 1:
                kept += [text[start : token.start()], "null"]
                start = len(text)  # unless it closes
        elif token[0] in ("]", "}"):
            if depth == _DEEPEST + 1:
                start = token.end()
            depth -= 1
    return "".join([*kept, text[start:]])
