"""Arithmetic that a reply spells out, such as «2 × 220 + الشحن 45»."""

import re
from collections.abc import Callable
from decimal import Decimal

_MayUse = Callable[[Decimal], bool]
_WORDS = {
    "+": r"\b(?:زائد|زايد|plus)\b",
    "-": r"\b(?:ناقص|minus)\b|–",
    "×": r"\btimes\b|(?<=\d) +في +(?=\d)",
    "÷": r"/|(?<=\d) +علي +(?=\d)|divided by",
}
_TOKEN = re.compile(r"\d+(?:\.\d+)?%?|[-+×÷()]")
_REMARK = re.compile(r"\(([^-+×÷()]*)\)")
_MOST_TOKENS = 200


def value_of(text: str, may_use: _MayUse) -> Decimal | None:
    """None unless all the numbers in `text` make one expression. A quantity needs no source."""
    for sign, words in _WORDS.items():
        text = re.sub(words, sign, text)
    tokens = _TOKEN.findall(_REMARK.sub(r" \1 ", text).lstrip(" -•"))
    if tokens.count("(") > tokens.count(")") and tokens[0] == "(":
        del tokens[0]
    if not 3 <= len(tokens) <= _MOST_TOKENS:
        return None
    try:
        return _evaluate(tokens, may_use)
    except (ValueError, ArithmeticError):
        return None


def _evaluate(tokens: list[str], may_use: _MayUse, *, factor: bool = False) -> Decimal:
    if (at := _last(tokens, "+-")) is not None:
        left, rest = _evaluate(tokens[:at], may_use), tokens[at + 1 :]
        right = _evaluate(rest, may_use)
        if len(rest) == 1 and rest[0].endswith("%"):  # «380 - 10%»
            right *= left
        return left + right if tokens[at] == "+" else left - right
    if (at := _last(tokens, "×÷")) is not None:
        left, right = (_evaluate(s, may_use, factor=True) for s in (tokens[:at], tokens[at + 1 :]))
        return left * right if tokens[at] == "×" else left / right
    if tokens[:1] == ["("] and tokens[-1] == ")":
        return _evaluate(tokens[1:-1], may_use)
    (token,) = tokens
    if token.endswith("%"):
        return Decimal(token[:-1]) / 100
    number = Decimal(token)
    if (factor and number % 1 == 0) or may_use(number):
        return number
    raise ValueError(token)


def _last(tokens: list[str], signs: str) -> int | None:
    """Outside brackets."""
    depth = 0
    for at in reversed(range(len(tokens))):
        depth += (tokens[at] == ")") - (tokens[at] == "(")
        if not depth and tokens[at] in signs:
            return at
    return None
