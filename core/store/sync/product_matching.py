"""Which stored products a file's rows stand for, and which variants it has dropped."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from datetime import date

from core.store import extras
from core.store.catalogue.products import Product
from core.store.sync.edited import Edited
from core.store.sync.merge_outcome import MergeOutcome

_SHARED_BY_VARIANTS = frozenset(("description", "url", "aliases", "category", "details", "images"))


@dataclass
class Matched:
    products: MutableMapping[str, Product | None]  # to store by key, with None for the withdrawn
    old_keys: dict[str, str] = field(default_factory=dict)  # of those given a code or an id
    left_out: list[str] = field(default_factory=list)  # keys of variants that the rows omit


def match(
    stored: Collection[Product],
    listed: Mapping[str, Product | None],
    silent_on: Mapping[str, frozenset[str]],
    partly_read: Collection[str],
    edited: Edited,
    today: date,
    outcome: MergeOutcome,
) -> Matched:
    """What the owner should hear of goes in `outcome`."""
    stored = [edited.as_imported(row.key, row) for row in stored]
    shelf = _Shelf(stored)
    matched = Matched({key: None for key, row in listed.items() if not row})
    result, complete, unmatched = matched.products, [], []
    # Rows that say less come later, since they may mean one that the same import adds.
    for row in sorted(
        filter(None, listed.values()),
        key=lambda row: (
            "variant" in silent_on.get(row.key, ()),
            not row.product_id,
            not row.code_key,
        ),
    ):
        silent = silent_on.get(row.key, frozenset())
        if row.product_id:
            found = shelf.find_by_id(row, listed)
        else:
            found = shelf.find(row, any_variant="variant" in silent)
        contradicts = any(result.get(old.key) and old.price != row.price for old in found)
        if contradicts or len({old.variant_key for old in found}) < len(found):
            unmatched.append(row)
            continue
        updated = [_updated(row, old, silent, today, outcome) for old in found]
        for old, new in zip(found, updated, strict=True):
            shelf.remove(old)
            if new.key != old.key:
                result.pop(old.key, None)
                matched.old_keys[new.key] = matched.old_keys.pop(old.key, old.key)
        for new in updated or [_added(row, shelf.sibling(row), silent)]:
            shelf.add(new)
            result[new.key] = new
            if "variant" not in silent:
                complete.append(new)
    doubtful = {*partly_read, *(row.name_key for row in unmatched)}
    complete = [row for row in complete if row.name_key not in doubtful]
    untouched = [row for row in stored if row in shelf and row.key not in result]
    for row in _dropped(untouched, complete):
        if not edited.was_added(row.key):
            matched.left_out.append(row.key)
            outcome.left_out.append(row.label)
    outcome.unmatched += [row.name for row in unmatched]
    return matched


def _updated(
    row: Product, old: Product, silent: Iterable[str], today: date, outcome: MergeOutcome
) -> Product:
    ids = () if row.product_id else ("product_id", "variant_id")
    kept = {fact: vars(old)[fact] for fact in (*silent, *ids)}
    if (sale := kept.get("sale_price")) and row.price != old.price:
        has_ended = sale >= row.price
        kept["sale_price"] = None if has_ended else sale
        if old.price_on(today) < old.price:
            outcome.repriced[old.label] = has_ended
    if kept.get("sale_price", row.sale_price) != old.sale_price:
        kept.pop("sale_until", None)  # it was the last day of another sale
    return replace(
        row, sku=row.sku or old.sku, extras=extras.updated(old.extras, row.extras), **kept
    )


def _added(row: Product, sibling: Product, silent: frozenset[str]) -> Product:
    lent = {fact: vars(sibling)[fact] for fact in silent & _SHARED_BY_VARIANTS}
    return replace(row, extras=extras.updated((), row.extras), **lent)


def _dropped(others: Collection[Product], listed: Collection[Product]) -> Iterator[Product]:
    """Some stores give each variant a code. In others, two codes are two products of one name."""
    ids = {row.product_id for row in listed}
    codes = {row.code_key for row in listed if row.code_key}
    names = {row.name_key for row in listed}
    variants = {(row.name_key, row.variant_key) for row in listed}
    uses = Counter(row.code_key for row in (*others, *listed) if row.code_key)
    coded_whole = {row.name_key for row in (*others, *listed) if uses[row.code_key] > 1}
    for row in others:
        namesake = row.code_key and row.name_key in coded_whole
        missing = row.name_key in names and (row.name_key, row.variant_key) not in variants
        by_words = row.code_key in codes or (missing and not namesake)
        if (row.product_id in ids) if row.product_id else by_words:
            yield row


class _Shelf:
    """Products by code and by name, each with its variant and with None for any."""

    def __init__(self, rows: Iterable[Product]) -> None:
        self._groups = defaultdict[tuple[str, str | None], dict[str, Product]](dict)
        self._by_key: dict[str, Product] = {}
        for row in rows:
            self.add(row)

    def __contains__(self, row: Product) -> bool:
        """Whether it is still here untouched."""
        return self._by_key.get(row.key) is row

    def add(self, row: Product) -> None:
        key = row.key
        self._by_key[key] = row
        for group in self._groups_of(row):
            group[key] = row

    def remove(self, row: Product) -> None:
        key = row.key
        del self._by_key[key]
        for group in self._groups_of(row):
            del group[key]

    def find(self, row: Product, *, any_variant: bool) -> list[Product]:
        """By name without a code. A code that is new goes to the one of its name that had none."""
        variant = None if any_variant else row.variant_key
        found = self._groups[row.code_key or row.name_key, variant]
        return list((found or self._groups[f"#?{row.name_key}", variant]).values())

    def find_by_id(self, row: Product, listed: Collection[str]) -> list[Product]:
        """Failing that, one stored without an id, or one whose code has moved to a new id."""
        if same := self._by_key.get(row.key):
            return [same]
        alike = self.find(row, any_variant=False)
        return [
            old
            for old in alike
            if not (old.product_id or old.sku)
            or (row.sku and old.sku and not (old.product_id and old.key in listed))
        ]

    def sibling(self, row: Product) -> Product:
        """Another variant of the product, or else the row itself."""
        others = self._groups[row.code_key or row.name_key, None]
        return next(iter(others.values()), row)

    def _groups_of(self, row: Product) -> list[dict[str, Product]]:
        labels = row.name_key, row.code_key or f"#?{row.name_key}"  # the code that it lacks
        variants = row.variant_key, None
        return [self._groups[label, variant] for label in labels for variant in variants]
