"""What the chat sold outlasts a sheet. The Arabic here is model-written."""

from contextlib import closing, suppress
from random import Random

import pytest
from sqlalchemy import text

from adapters.stores import sheets
from adapters.stores.sheets.exporting import export
from core.db.database import Database
from core.egypt import places
from core.store import change_rules, orders, sales, settings
from core.store.catalogue import products
from core.store.changes import Cancel, NotAllowed
from core.store.order import Status
from core.store.pricing import basket
from core.store.pricing.basket import Wanted
from core.store.profile import Profile
from core.wording import importing as words
from tests.adapters.stores.files import NOW, PHONE, one_order, one_product
from tests.adapters.stores.test_importing_after_edits import take

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
async def db(database_url, prefill):
    await prefill(sample=False)
    with closing(Database(database_url)) as db:
        await take(db, "place,fee\nالقاهرة,45\n")
        yield db


def sell(tx, quantity):
    place = places.resolve("القاهرة").place
    priced = basket.price(tx, [Wanted("C1", quantity)], place, "", PHONE, Profile(), NOW.date())
    order = sales.book(tx, sales.Sale(priced, "منى", PHONE, "5 شارع النصر"), NOW)
    sales.record(tx, order, priced, NOW)
    return order


def stock(tx):
    return products.by_skus(tx, ["C1"])["C1"].stock


@pytest.mark.parametrize("source", ["files", "linked"])
async def test_only_a_count_that_has_changed_replaces_the_chats_and_she_is_told(db, source):
    await take(db, one_product(sku="C1", stock=10), source)
    await take(db, one_order(order="90001"), source)
    sold = await db.write(sell, 3)
    assert sold.number == "H90002"

    await take(db, one_product(sku="C1", stock=10), source)
    assert await db.read(stock) == 7
    assert await take(db, one_product(sku="C1", stock=12), source) == [words.STOCK_REPLACED]
    assert await db.read(stock) == 12

    anothers = one_order(order="H90002", phone="01099999999", status="cancelled")
    assert await take(db, anothers, source) == [words.CONFLICTS["number_taken"]]
    assert await db.read(orders.by_keys, [sold.key]) == {sold.key: sold}


async def test_an_export_comes_back_whole_and_a_sheet_cancels_and_restores_an_order(db):
    await take(db, one_product(sku="C1", stock=3))
    sold = await db.write(sell, 2)
    report = await sheets.import_files(db, [("all.xlsx", await export(db))], NOW, dry_run=False)
    assert not report.problems and not report.outcome.differences

    for status, left in (("cancelled", 3), ("cancelled", 3), ("new", 1), ("cancelled", 3)):
        await take(db, one_order(order=sold.number, status=status, product="كاب", quantity=2))
        assert await db.read(stock) == left
    await db.write(sell, 2)
    assert await take(db, one_order(order=sold.number)) == [words.CONFLICTS["stock_short"]]
    await take(db, one_order(order=sold.number, status="cancelled"))
    assert await db.read(stock) == 0


async def test_a_sheets_word_that_it_is_in_stock_ends_with_its_count(db):
    await take(db, one_product(sku="C1", stock=2, in_stock="yes"))
    await db.write(sell, 2)
    await take(db, one_product(sku="C1", stock=2, in_stock="yes"))
    with pytest.raises(NotAllowed):
        await db.write(sell, 1)


async def test_stock_never_goes_below_zero_and_no_piece_is_made_up(db):
    dice, numbers, refused, sheet = Random(19), [], 0, one_product(sku="C1", stock=8)
    await take(db, sheet)
    for _ in range(80):
        step = dice.choice(["sell", "sell", "cancel", "new", "cancelled", "import"])
        if step == "sell" or not numbers:
            refused += 1
            with suppress(NotAllowed):
                numbers.append((await db.write(sell, dice.randint(1, 4))).key)
                refused -= 1
        elif step == "cancel":
            (order,) = (await db.read(orders.by_keys, [dice.choice(numbers)])).values()
            await db.write(change_rules.carry_out, order, Cancel(), NOW, "her", None)
        else:
            row = one_order(order=dice.choice(numbers), status=step)
            await take(db, sheet if step == "import" else row)

        book = (await db.read(orders.by_keys, numbers)).values()
        held = [i for o in book if o.status != Status.CANCELLED for i in o.items if i.sku]
        assert 0 <= await db.read(stock) <= 8 - sum(item.quantity for item in held)
    assert refused and len(numbers) > 5


async def test_in_an_empty_book_an_exports_orders_are_the_chats_again(db):
    await take(db, one_product(sku="C1", stock=5))
    sold, returned = await db.write(sell, 2), await db.write(sell, 1)
    workbook = await export(db)
    for table in ("orders", "chat_orders", "edited_facts", "products"):
        await db.write(lambda tx, name: tx.execute(text(f"DELETE FROM {name}")).close(), table)
    await db.write(settings.put, "last_chat_order", "")

    await sheets.import_files(db, [("all.xlsx", workbook)], NOW, dry_run=False)

    assert len(await db.read(sales.open_on, PHONE)) == 2
    await take(db, one_order(order=sold.number, status="cancelled"))
    came_back = one_order(order=returned.number, status="returned")
    assert await take(db, came_back) == [words.CONFLICTS["return_uncounted"]]
    assert await take(db, came_back) == []
    assert await db.read(stock) == 4
    assert (await db.write(sell, 1)).number == "H90003"
