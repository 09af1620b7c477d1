"""The singulars that a word may stand for, so that a search for عرض finds العروض."""

import re

_ARTICLE = re.compile(r"(?:[وبف]?ال|و?لل)(?=...)")
# The shapes of plurals in a shop's words, each with its singular's. Every dot is one letter.
_SHAPES = [
    (re.compile(plural), singular)
    for plural, singular in (
        (r"(...+)(?:ات|ين|ه)", r"\1"),  # مقاسات, and طرحه, whose plural is طرح
        (r"(..+)ا?يات", r"\1ي"),  # ملايات
        (r"(..)و(.)(?:ات)?", r"\1\2"),  # عروض, خصومات
        (r"ا(..)ا?(.)", r"\1\2"),  # الوان, اطقم
        (r"ا(..)(.)ه", r"\1ا\2"),  # اجهزه
        (r"(..)(.)ان", r"\1ي\2"),  # قمصان
        (r"(..)ا(..)", r"\1\2"),  # مفارش, شرايط
        (r"(.)وا(.)ي?(.)", r"\1ا\2\3"),  # خواتم
        (r"(.)وا(.)ي?(.)", r"\1ا\2ي\3"),  # جواكت
        (r"(..)ا(.)ي(.)", r"\1\2ا\3"),  # فساتين
        (r"(..)ا(.)ي(.)", r"\1\2ي\3"),  # مناديل
        (r"(..)ا(.)ي(.)", r"\1\2و\3"),  # صناديق
        (r"(..)ا(.)ي(.)", r"\1\2\3ون"),  # بناطيل
        (r"([a-z]{3,}?)e?s", r"\1"),  # dresses
        (r"([a-z]{3,})s", r"\1"),  # shoes
    )
]


def singulars(word: str) -> set[str]:
    """Of a normalised word, itself included. Most are no words at all, and so match nothing."""
    # Both with and without, since الوان only looks as if it had the article.
    spellings = {word, word[article.end() :] if (article := _ARTICLE.match(word)) else word}
    return spellings | {
        match.expand(singular)
        for spelling in spellings
        for plural, singular in _SHAPES
        if (match := plural.fullmatch(spelling))
    }
