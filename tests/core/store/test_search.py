"""Ranking, and keeping the index current. The Arabic here is model-written."""

import asyncio
import threading
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.db import migrate
from core.db.database import Database
from core.store.catalogue import policies, policy_search, product_search, products
from core.store.catalogue.policies import Passage
from core.store.catalogue.products import Product, Within
from core.store.catalogue.search import Index
from core.store.catalogue.search_cache import IndexCache
from tests.world import MONDAY_AFTERNOON as NOW

SHIRT = Product("قميص كتان", Decimal(480), "M", stock=3)
CASH = Passage("طرق الدفع", "كاش بس.")
CARD = Passage("طرق الدفع", "كاش أو فيزا.")
TITLES = ["تيشيرت قطن أبيض", "تيشيرت قطن أسود", "عباية مطرّزة", "بنطلون جينز 32", "Denim Jacket"]


def index_of(titles):
    return Index((title, title, "") for title in titles)


@pytest.fixture
async def db(database_url):
    db = Database(database_url)
    await db.write(migrate.upgrade)
    yield db
    db.close()


async def found(db, query):
    return [row for rows in await product_search.find(db, query, Within(date.min)) for row in rows]


@pytest.mark.parametrize(
    ("query", "title"),
    [("تيشرت ابيض", 0), ("الاسود", 1), ("عبايات", 2), ("بنطالون ٣٢", 3), ("JACKETS", 4)],
)
def test_spellings_prefixes_and_plurals_find_the_same_thing(query, title):
    assert index_of(TITLES).search(query)[0] == TITLES[title]


@pytest.mark.parametrize("query", ["موبايل", "ساعة يد", "", "؟!"])
def test_sharing_a_few_letters_is_not_a_fit(query):
    assert index_of(TITLES).search(query) == []


def test_a_word_counts_for_more_in_a_title():
    index = Index([("belt", "بنطلون", "معاه حزام"), ("itself", "حزام", "ينفع مع أي بنطلون جينز")])
    assert index.search("حزام") == ["itself", "belt"]


@pytest.mark.parametrize("size", [1, 5_000])
def test_what_fits_does_not_depend_on_the_size_of_the_store(size):
    index = index_of(f"قميص {number}" for number in range(size))
    assert index.search("قميص رجالي")
    assert not index.search("موبايل")


def test_a_rare_word_decides_even_when_common_ones_are_left_unread():
    index = index_of([*(f"قميص قطن رجالي {n}" for n in range(5_000)), "قميص قطن رجالي مشجر"])
    assert index.search("قميص قطن رجالي مشجر")[0] == "قميص قطن رجالي مشجر"


def test_every_word_counts_even_when_all_are_common():
    titles = [f"{kind} {n}" for kind in ("فستان ابيض", "قميص اسود") for n in range(3_000)]
    assert index_of([*titles, "فستان اسود 9999"]).search("فستان اسود")[0] == "فستان اسود 9999"


@given(st.lists(st.text(max_size=20), max_size=15, unique=True), st.text(max_size=20))
def test_any_text_gives_distinct_documents_of_the_index(titles, query):
    hits = index_of(titles).search(query)
    assert len(set(hits)) == len(hits)
    assert set(hits) <= set(titles)


@given(st.lists(st.text("بتجدرسعقلمن", min_size=5, max_size=5), min_size=1, max_size=10))
def test_a_document_is_found_by_its_title(titles):
    assert titles[0] in index_of(titles).search(titles[0])


async def test_saving_again_never_duplicates(db):
    coded = replace(SHIRT, sku="K-1")
    renamed = replace(coded, name="قميص صيفي", sku="k 1")
    for product in (SHIRT, replace(SHIRT, name="قميص  كتّان", variant="m"), coded, renamed):
        await db.write(products.save, [product, product])
        assert await db.read(products.everything) == [product]


async def test_products_that_differ_only_by_code_or_a_plus_are_kept_apart(db):
    names = [("S24", ""), ("S24+", ""), ("فستان", "1"), ("فستان", "2")]
    batch = [Product(name, Decimal(1), sku=sku) for name, sku in names]
    await db.write(products.save, batch)
    keys = [*map(str, range(12_000)), *(product.key for product in batch)]
    assert await db.read(products.by_keys, keys) == {product.key: product for product in batch}


async def test_a_search_sees_what_another_process_changed(db, database_url):
    other = Database(database_url)
    assert await found(db, "قميص") == await policy_search.find(db, "الدفع") == []

    await other.write(products.save, [SHIRT])
    await other.write(policies.replace_source, "a.md", [CASH], NOW)
    assert await found(db, "قميص") == [SHIRT]
    assert await policy_search.find(db, "الدفع") == [CASH]

    await other.write(products.save, [aliased := replace(SHIRT, aliases="شميز")])
    assert await found(db, "شميز") == [aliased]

    await other.write(products.remove, [SHIRT.key])
    await other.write(policies.replace_source, "a.md", [], NOW)
    assert await found(db, "قميص") == await policy_search.find(db, "الدفع") == []
    other.close()


async def test_a_new_price_or_stock_shows_without_a_rebuild(db):
    await db.write(products.save, [SHIRT])
    index = await product_search.INDEX.current(db)
    await db.write(products.save, [sold := replace(SHIRT, price=Decimal(400), stock=0)])
    assert await found(db, "قميص") == [sold]
    assert await product_search.INDEX.current(db) is index


async def test_one_build_runs_off_the_loop_and_outlives_the_search_that_began_it(db):
    began, may_finish, builds = threading.Event(), threading.Event(), []

    def documents(_):
        began.set()
        builds.append(may_finish.wait(10))
        yield "shirt", "قميص", ""

    cache = IndexCache("products", documents)
    first = asyncio.create_task(cache.current(db))
    await asyncio.to_thread(began.wait, 10)
    first.cancel()
    others = asyncio.gather(cache.current(db), cache.current(db))
    may_finish.set()

    assert [index.search("قميص") for index in await others] == [["shirt"], ["shirt"]]
    assert builds == [True]


async def test_an_answer_from_staff_gives_way_only_to_an_edit_of_its_own_passage(db):
    await db.write(policies.replace_source, "a.md", [CASH], NOW)
    await db.write(policies.set_answer, CARD, "slack:mona", NOW)
    warranty = Passage("الضمان", "سنة.")

    await db.write(policies.replace_source, "a.md", [CASH, warranty], NOW)
    await db.write(policies.replace_source, "copy.md", [replace(CASH, text="كاش\nبس.")], NOW)
    assert await db.read(policies.in_force) == [warranty, CARD]
    assert await db.read(policies.of_source, "a.md") == [CASH, warranty]
    assert await db.read(policies.count) == 2

    await db.write(policies.replace_source, "copy.md", [], NOW)
    await db.write(policies.replace_source, "a.md", [edited := replace(CASH, text="تحويل.")], NOW)
    assert await db.read(policies.in_force) == [edited]


async def test_the_end_of_a_very_long_passage_is_found(db):
    text = "كلام عام عن المتجر.\n" * 2_000 + "التغليف مجاني."
    await db.write(policies.replace_source, "a.md", [Passage("الشروط", text)], NOW)
    (part,) = await policy_search.find(db, "تغليف")
    assert part.text.endswith("التغليف مجاني.")
    assert len(part.text) <= 3_000
