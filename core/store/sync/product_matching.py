"""Which stored products a file's rows stand for, and which variants it has dropped."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from core.store.catalogue.products import Product

_SHARED_BY_VARIANTS = frozenset(("description", "url", "aliases"))


def match(
    stored: Collection[Product],
    listed: Mapping[str, Product | None],
    silent_on: Mapping[str, frozenset[str]],
    partly_read: Collection[str],
) -> tuple[dict[str, Product | None], list[str]]:
    """What to store by key, with None for what goes, and the names that can't be matched."""
    shelf = _Shelf(stored)
    result: dict[str, Product | None] = {key: None for key, row in listed.items() if not row}
    complete, unmatched = [], []
    # Rows that say less come later, since they may mean one that the same import adds.
    for row in sorted(
        filter(None, listed.values()),
        key=lambda row: ("variant" in silent_on.get(row.key, ()), not row.code_key),
    ):
        silent = silent_on.get(row.key, frozenset())
        found = shelf.find(row, any_variant="variant" in silent)
        contradicts = any(old.key in result and old.price != row.price for old in found)
        if contradicts or len({old.variant_key for old in found}) < len(found):
            unmatched.append(row)
            continue
        updated = [_keeping(row, old, silent) for old in found]
        for old in found:
            shelf.remove(old)
        for new in updated or [_keeping(row, shelf.sibling(row), silent & _SHARED_BY_VARIANTS)]:
            shelf.add(new)
            result[new.key] = new
            if "variant" not in silent:
                complete.append(new)
    doubtful = {*partly_read, *(row.name_key for row in unmatched)}
    complete = [row for row in complete if row.name_key not in doubtful]
    dropped = _dropped([row for row in stored if row in shelf], complete)
    return result | dict.fromkeys(row.key for row in dropped), [row.name for row in unmatched]


def _keeping(row: Product, old: Product, facts: Iterable[str]) -> Product:
    return replace(row, sku=row.sku or old.sku, **{fact: vars(old)[fact] for fact in facts})


def _dropped(others: Collection[Product], listed: Collection[Product]) -> Iterator[Product]:
    """Some stores give each variant a code. In others, two codes are two products of one name."""
    codes = {row.code_key for row in listed if row.code_key}
    names = {row.name_key for row in listed}
    variants = {(row.name_key, row.variant_key) for row in listed}
    uses = Counter(row.code_key for row in (*others, *listed) if row.code_key)
    coded_whole = {row.name_key for row in (*others, *listed) if uses[row.code_key] > 1}
    for row in others:
        namesake = row.code_key and row.name_key in coded_whole
        missing = row.name_key in names and (row.name_key, row.variant_key) not in variants
        if row.code_key in codes or (missing and not namesake):
            yield row


class _Shelf:
    """Products by code and by name, each with its variant and with None for any."""

    def __init__(self, rows: Iterable[Product]) -> None:
        self._groups = defaultdict[tuple[str, str | None], dict[str, Product]](dict)
        for row in rows:
            self.add(row)

    def __contains__(self, row: Product) -> bool:
        """Whether it is still here untouched."""
        return self._groups[row.name_key, None].get(row.key) is row

    def add(self, row: Product) -> None:
        key = row.key
        for group in self._groups_of(row):
            group[key] = row

    def remove(self, row: Product) -> None:
        key = row.key
        for group in self._groups_of(row):
            del group[key]

    def find(self, row: Product, *, any_variant: bool) -> list[Product]:
        """By name without a code. A code that is new goes to the one of its name that had none."""
        variant = None if any_variant else row.variant_key
        found = self._groups[row.code_key or row.name_key, variant]
        return list((found or self._groups[f"#?{row.name_key}", variant]).values())

    def sibling(self, row: Product) -> Product:
        """Another variant of the product, or else the row itself, without a code to lend."""
        others = self._groups[row.code_key or row.name_key, None]
        return replace(next(iter(others.values()), row), sku="")

    def _groups_of(self, row: Product) -> list[dict[str, Product]]:
        labels = row.name_key, row.code_key or f"#?{row.name_key}"  # the code that it lacks
        variants = row.variant_key, None
        return [self._groups[label, variant] for label in labels for variant in variants]
