"""A sheet doesn't undo an edit. The Arabic here is model-written."""

from contextlib import closing
from decimal import Decimal
from random import Random

import pytest

from adapters.stores import sheets
from core.db.database import Database
from core.egypt import places
from core.store import edits, orders, shipping, updates
from core.store.catalogue import products
from core.store.order import Status
from core.store.updates import OrderUpdate, ProductUpdate, RateUpdate
from core.wording import importing as words
from tests.adapters.stores.files import NOW, one_order

CAIRO = places.resolve("القاهرة").place


@pytest.fixture
async def db(database_url, prefill):
    await prefill(sample=False)
    with closing(Database(database_url)) as db:
        yield db


async def take(db, sheet, source="files"):
    """What the preview warned of, which the import itself must repeat."""
    files = [("a.csv", sheet.encode())]
    preview = await sheets.import_files(db, files, NOW, dry_run=True, source=source)
    report = await sheets.import_files(db, files, NOW, dry_run=False, source=source)
    assert preview.outcome == report.outcome
    assert preview.in_arabic() and preview.in_english()
    return [problem.text for problem in preview.problems]


def make(tx, update):
    if isinstance(update, OrderUpdate):
        made = [update.applied_to(tx, the_order(tx), NOW)]
    elif isinstance(update, ProductUpdate):
        made = [update.applied_to(tx, products.by_sku(tx, update.sku), NOW.date())]
    else:
        made = updates.of_rates(tx, [update])
    for edit in made:
        edits.make(tx, edit, "slack:mona", NOW)


def the_order(tx):
    return orders.by_keys(tx, ["1024"])["1024"]


# One fact of each kind: a sheet that gives it, one with no column for it, its edit and its value.
FACTS = {
    "tracking": (
        lambda n: one_order(tracking=n),
        one_order(),
        lambda n: OrderUpdate("1024", tracking=str(n)),
        lambda tx: int(the_order(tx).tracking),
    ),
    "stock": (
        lambda n: f"product,sku,price,stock\nكاب,C1,100,{n}",
        "product,sku,price\nكاب,C1,100",
        lambda n: ProductUpdate("C1", stock=n),
        lambda tx: products.everything(tx)[0].stock,
    ),
    "free_from": (
        lambda n: f"place,fee,free_from\nالقاهرة,45,{n}",
        "place,fee\nالقاهرة,45",
        lambda n: RateUpdate((CAIRO.key,), free_from=Decimal(n)),
        lambda tx: shipping.rate_for(tx, CAIRO).free_from,
    ),
}


@pytest.mark.parametrize("fact", FACTS)
async def test_an_import_changes_a_value_only_if_the_sheets_own_has_changed(db, fact):
    sheet, silent_sheet, edit, read = FACTS[fact]
    random = Random(fact)
    expected = in_the_sheet = 1
    await take(db, sheet(1))
    for _ in range(50):
        value, step = random.randint(1, 3), random.choice(["edit", "edit", "same", "new", "silent"])
        if step == "edit":
            await db.write(make, edit(value))
            expected = value
        elif step == "silent":
            await take(db, silent_sheet)
        else:
            value = in_the_sheet if step == "same" else value
            is_conflict = len({value, in_the_sheet, expected}) == 3
            replaced = words.STOCK_REPLACED if fact == "stock" else words.EDIT_REPLACED
            assert (replaced in await take(db, sheet(value))) == is_conflict
            if value != in_the_sheet:
                expected = in_the_sheet = value
        assert await db.read(read) == expected


@pytest.mark.parametrize("fact", FACTS)
async def test_the_linked_sheet_undoes_no_edit_after_an_export_was_loaded(db, fact):
    sheet, _, edit, read = FACTS[fact]
    await take(db, sheet(1), "linked")
    await db.write(make, edit(2))
    assert await take(db, sheet(1)) == [words.EDIT_KEPT]
    assert await take(db, sheet(2)) == []
    assert await take(db, sheet(1), "linked") == []
    assert await db.read(read) == 2


async def test_a_status_outlasts_a_mistake_and_takes_its_date_with_it(db):
    await take(db, one_order())
    await db.write(make, OrderUpdate("1024", Status.DELIVERED))
    for status in ("؟؟ بكرة", "new"):
        await take(db, one_order(status=status))
        assert (await db.read(the_order)).status == Status.DELIVERED
    assert await take(db, one_order(status="shipped")) == [words.EDIT_REPLACED]
    order = await db.read(the_order)
    assert (order.status, order.delivered_at) == (Status.SHIPPED, None)


async def test_a_recorded_payment_does_not_cover_a_total_that_grows(db):
    await take(db, one_order(total=500, payment="cash"))
    await db.write(make, OrderUpdate("1024", amount_paid=Decimal(500)))
    for total, due in [(500, 0), (700, 200), (700, 200)]:
        await take(db, one_order(total=total, payment="cash"))
        assert (await db.read(the_order)).cash_due == due


async def test_a_price_and_its_sale_stay_even_when_the_product_gets_a_code(db):
    await take(db, "product,price\nكاب,100")
    (cap,) = await db.read(products.everything)
    await db.write(
        make, ProductUpdate(cap.lasting_sku, price=Decimal(150), sale_price=Decimal(120))
    )
    for _ in range(2):
        assert await take(db, "product,sku,price\nكاب,C1,100") == [words.EDIT_KEPT]
        (cap,) = await db.read(products.everything)
        assert (cap.sku, cap.price, cap.sale_price) == ("C1", 150, 120)


async def test_what_staff_added_stays_until_a_sheet_has_listed_it(db):
    medium, unserved = "product,size,price\nهودي,M,500", "place,fee\nالقاهرة,غير متاح"
    await take(db, medium)
    await take(db, unserved)
    await db.write(make, ProductUpdate("", "هودي", "L", Decimal(520)))
    await db.write(make, RateUpdate((CAIRO.key,), Decimal(45)))
    await take(db, medium)
    await take(db, unserved)
    assert await db.read(products.count) == 2
    assert (await db.read(shipping.rate_for, CAIRO)).fee == 45

    assert await take(db, f"{medium}\nهودي,L,530") == [words.EDIT_REPLACED]
    await take(db, medium)
    assert await db.read(products.count) == 1
