"""Taking in products, shipping rates, discounts, policies and the store's profile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, update

from core.db.tables.catalogue import products as products_table
from core.store import profile, shipping
from core.store.catalogue import policies, products
from core.store.catalogue.policies import Passage
from core.store.catalogue.products import Product
from core.store.edits import ADDED, Source, lock_lists
from core.store.pricing import discounts
from core.store.pricing.discount import GIFTS, Discount
from core.store.profile import Profile
from core.store.shipping import Rate
from core.store.sync import free_shipping
from core.store.sync.edited import Edited
from core.store.sync.merge_outcome import Difference, EditConflict, MergeOutcome


def merge_products(
    tx: Connection,
    batch: Mapping[str, Product | None],
    *,
    source: Source | None,
    old_keys: Mapping[str, str] | None = None,
    dry_run: bool = False,
) -> MergeOutcome:
    """By key, with None for one that is no longer on sale. Those not named stay.

    `old_keys` has the stored key of each that has been given a code or an id. A live store is no
    `source`, since it owns its products whatever staff had edited.
    """
    if source and not dry_run:
        lock_lists(tx)
    moved = {old_keys[key]: key for key in batch if key in old_keys} if old_keys else {}
    found = products.by_keys(tx, [*batch, *moved])
    outcome, stored = MergeOutcome(), {moved.get(key, key): row for key, row in found.items()}
    edited, batch = Edited(tx, "products", source or "files", found), dict(batch)
    for old_key, old in found.items():
        key = moved.get(old_key, old_key)
        if source and (given := batch[key]):
            batch[key] = edited.laid_over(old_key, old.label, old, given, outcome)
        else:
            edited.forget(old_key)
    different = {
        key: product
        for key, product in batch.items()
        if (either := product or stored.get(key))
        and outcome.compare("products", either.label, stored.get(key), product)
    }
    if not dry_run:
        edited.save(tx)
        for was, new in moved.items():  # in place, so that it keeps its lasting sku
            tx.execute(update(products_table).filter_by(key=was).values(key=new))
            edited.move(tx, was, new)
        products.remove(tx, [key for key, product in different.items() if product is None])
        products.save(tx, [product for product in different.values() if product])
    return outcome


def merge_rates(
    tx: Connection,
    rates: Mapping[str, Rate | None],
    silent_on: Mapping[str, frozenset[str]],
    passages: Mapping[str, Sequence[Passage]],
    *,
    source: Source,
    dry_run: bool = False,
) -> MergeOutcome:
    """By place, with None for one that isn't served. Those not named keep their rates.

    `passages` come in the same import, and may start, change or end an offer of free shipping.
    """
    if not dry_run:
        lock_lists(tx)
    outcome, stored = MergeOutcome(), shipping.all_rates(tx)
    edited = Edited(tx, "shipping", source)
    imported = {key: edited.as_imported(key, rate) for key, rate in stored.items() if rate}
    offer = free_shipping.offer(tx, passages)
    reoffered = {
        key: replace(old, free_from=offer.after)
        for key, old in imported.items()
        if old.free_from == offer.before != offer.after
    }
    for key, rate in {**reoffered, **rates}.items():
        name, old = shipping.name_of(key), stored.get(key)
        if rate:
            known = reoffered.get(key) or imported.get(key) or replace(rate, free_from=offer.after)
            rate = replace(rate, **{fact: vars(known)[fact] for fact in silent_on.get(key, ())})
            if old:
                rate = edited.laid_over(key, name, old, rate, outcome)
            outcome.compare("shipping", name, old, rate)
        elif edited.was_added(key):
            outcome.edits.append(EditConflict(name, ("fee",), is_kept=True))
            continue
        elif old or key not in stored:
            if edited.has(key, "fee") or edited.has(key, ADDED):
                outcome.edits.append(EditConflict(name, ("fee",), is_kept=False))
            edited.forget(key)
            outcome.differences.append(Difference("shipping", "unserved", name))
        stored[key] = rate
    if not dry_run:
        edited.save(tx)
    if outcome.differences and not dry_run:
        unserved = [key for key, rate in stored.items() if not rate]
        shipping.replace_all(tx, [rate for rate in stored.values() if rate], unserved)
    return outcome


def merge_discounts(
    tx: Connection,
    batch: Mapping[str, Discount],
    silent_on: Mapping[str, frozenset[str]],
    *,
    source: Source,
    dry_run: bool = False,
) -> MergeOutcome:
    """By key. Those not named stay."""
    if not dry_run:
        lock_lists(tx)
    outcome, stored = MergeOutcome(), {each.key: each for each in discounts.everything(tx)}
    edited, different = Edited(tx, "discounts", source), []
    for key, given in batch.items():
        new = given
        if old := stored.get(key):
            known = edited.as_imported(key, old)
            given = replace(given, **{fact: vars(known)[fact] for fact in silent_on[key]})
            new = edited.laid_over(key, old.name, old, given, outcome)
            if new.fault:  # staff made it an amount, say, and the sheet has a new percent
                new = replace(new, **{fact: vars(given)[fact] for fact in (*GIFTS, "quantity")})
                edited.forget(key, *GIFTS, "quantity")
        if outcome.compare("discounts", new.name, old, new):
            different.append(new)
    if not dry_run:
        edited.save(tx)
        discounts.save(tx, different)
    return outcome


def merge_policies(
    tx: Connection,
    source: str,
    passages: Sequence[Passage],
    now: datetime,
    *,
    dry_run: bool = False,
) -> MergeOutcome:
    """A source's passages replace all that it gave before."""
    outcome, stored = MergeOutcome(), policies.of_source(tx, source)
    old, new = ({passage.title: passage for passage in each} for each in (stored, passages))
    for title in new | old:
        outcome.compare("policies", title, old.get(title), new.get(title))
    if outcome.differences and not dry_run:
        policies.replace_source(tx, source, passages, now)
    return outcome


def merge_profile(tx: Connection, store: Profile, *, dry_run: bool = False) -> MergeOutcome:
    outcome, stored = MergeOutcome(), profile.load(tx)
    store = stored.updated_by(store)
    outcome.compare("settings", "store.toml", stored, store)
    if not dry_run:
        profile.save(tx, store)
    return outcome
