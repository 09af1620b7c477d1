"""Telling whether a reply holds a fact, and which language it is in."""

import re

from core.egypt.arabic import normalise, visible, western_digits
from core.wording.importing import Language

_NUMBER = re.compile(r"((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)")
_ONE_ALPHABET = re.compile(r"[a-z]+|[^a-z ]+")
_CODE_OR_LINK = re.compile(r"[A-Za-z]\S?[\d/]|[a-z]\.[a-z]")


def holds(reply: str, fact: str) -> bool:
    """Arabic may match inside a word: "لأسوان" holds "أسوان". But "مشكلة" doesn't hold "مش"."""
    words = plain(fact).split()
    before = " [وفبل]?" if _matches_whole(words[0]) else ""
    after = " " if _matches_whole(words[-1]) else ""
    return bool(re.search(before + re.escape(" ".join(words)) + after, f" {plain(reply)} "))


def plain(text: str) -> str:
    """Its words and numbers, each in one spelling, with a space between them."""
    words: list[str] = []
    for place, piece in enumerate(_NUMBER.split(western_digits(visible(text)))):
        words += [_number(piece)] if place % 2 else _ONE_ALPHABET.findall(normalise(piece))
    return " ".join(words)


def language_of(reply: str, sources: str = "") -> Language | None:
    """By the alphabet of most of its words. Codes and links belong to neither.

    Words quoted from `sources` count only when the rest don't decide.
    """
    chunks = [chunk for chunk in reply.split() if not _CODE_OR_LINK.search(chunk)]
    words = [word for word in normalise(" ".join(chunks)).split() if word.isalpha()]
    quoted = set(normalise(sources).split())
    return _alphabet([word for word in words if word not in quoted]) or _alphabet(words)


def _alphabet(words: list[str]) -> Language | None:
    latin = sum(word.isascii() for word in words if len(word) > 1)
    arabic = sum("\u0621" <= word[0] <= "\u064a" for word in words)
    if latin == arabic:
        return None
    return "english" if latin > arabic else "arabic"


def _matches_whole(word: str) -> bool:
    return word.isascii() or len(word) <= 2


def _number(written: str) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    return f"{whole}.{fraction.rstrip('0')}".rstrip(".")
