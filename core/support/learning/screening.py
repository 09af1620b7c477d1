"""What a draft may not hold, whatever the model was told or talked into."""

import re
from collections.abc import Iterator

from core.egypt import figures
from core.egypt.arabic import normalise
from core.egypt.figures import Figure, Sort
from core.store.profile import Profile
from core.support.learning.exchange import Exchange

# These patterns read normalised text.
_ADDRESSED = re.compile(r"\b(?:يا|استاذه?|مدام|انسه|mrs?|ms) (?!فندم|ريت|اما)\w+")
_INTRODUCED = re.compile(r"\b(?:و?اسمي|باسم|esmy|esmi|my name is) (\w+)")
_STREET = re.compile(r"\b(?:شارع|ش|عماره|شقه|برج|فيلا|حاره|street|st) \w+")
# Names, or parts of them, that are everyday words too. They count only beside the rest of a name.
_EVERYDAY = frozenset(["علي", "مني", "عبد", "ابو", "الله", "هديه", "عيد", "رمضان", "جمعه"])
_WORDS_OF_AN_ADDRESS = 3
# An amount must not pass because staff named as many days, or such a percentage.
_SOURCES = {
    Sort.MONEY: (Sort.MONEY, Sort.BARE, Sort.SMALL),
    Sort.PERCENT: (Sort.PERCENT,),
    Sort.FOREIGN: (Sort.FOREIGN,),
}


def objection(question: str, answer: str, exchange: Exchange, store: Profile) -> str | None:
    """The kind of thing that the draft holds and must not, if there is any."""
    text = f"{question}\n¦{answer}"
    plain = normalise(text)
    if _ADDRESSED.search(plain) or any(_has(plain, name) for name in _names(exchange, store)):
        return "name"
    if _holds_an_address(plain, exchange):
        return "address"

    hers, staffs = (list(figures.find(exchange.said(by_staff=side))) for side in (False, True))
    found = list(figures.find(text))
    references = (each for order in exchange.orders for each in (order.number, order.tracking))
    ordered = {each.value for each in (*hers, *staffs, *found) if each.sort == Sort.ORDER}
    if any(each.value in ordered for each in found) or any(
        _has(plain, normalise(each)) for each in references if each
    ):
        return "order"
    public = {
        f.value for f in figures.find(f"{store.phone}\n¦{store.selling.payment_instructions}")
    }
    # A phone of staff's may be a courier's, and a link or code that she sent is not the store's.
    private: set[object] = {each.value for each in hers if isinstance(each.value, str)}
    private |= {each.value for each in found if each.sort == Sort.PHONE}
    if any(each.value in private - public for each in found):
        return "contact"
    in_question = (each for each in figures.find(question) if each.sort not in figures.UNCHECKED)
    if not all(_is_from(each, staffs) for each in (*in_question, *figures.find(answer))):
        return "figure"
    return None


def _names(exchange: Exchange, store: Profile) -> Iterator[str]:
    harmless = _EVERYDAY.union(normalise(store.name).split())
    given = _INTRODUCED.findall(normalise(exchange.said(by_staff=False)))
    for words in (normalise(name).split() for name in (*exchange.names, *given)):
        yield from (word for word in words if len(word) > 2 and word not in harmless)
        yield from _runs(words, 2)


def _holds_an_address(plain: str, exchange: Exchange) -> bool:
    """The shop's own may stay: one that staff gave, and that is nowhere in her words or orders."""
    addresses = [normalise(order.address or "") for order in exchange.orders]
    hers = " ".join([normalise(exchange.said(by_staff=False)), *addresses])
    staffs = normalise(exchange.said(by_staff=True))
    if any(_has(hers, street) or not _has(staffs, street) for street in _STREET.findall(plain)):
        return True
    runs = (run for each in addresses for run in _runs(each.split(), _WORDS_OF_AN_ADDRESS))
    return any(_has(plain, run) for run in runs)


def _is_from(figure: Figure, staffs: list[Figure]) -> bool:
    sorts = _SOURCES.get(figure.sort, tuple(Sort))
    return any(each.value == figure.value and each.sort in sorts for each in staffs)


def _has(plain: str, words: str) -> bool:
    return bool(words and re.search(rf"\b[ولب]?{re.escape(words)}\b", plain))


def _runs(words: list[str], length: int) -> Iterator[str]:
    return (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
