"""What Hader exports, it reads back."""

import csv
import io
import random
from contextlib import closing
from decimal import Decimal

import openpyxl
import pytest

from adapters.stores import sheets
from core.db import migrate
from core.db.database import Database
from core.egypt.places import gazetteer
from core.store import orders, shipping
from core.store.catalogue import products
from core.store.shipping import Rate
from tests.world import MONDAY_AFTERNOON as NOW

TEXTS = ("=1+1", "+20", "@منى", "#1", "007", "a_x0041_b", "<b>&", "سارة 🌸", '"أ"، ب', "1e5", "")
AMOUNTS = ("", "0", "45", "99.99", "100", "145", "1250.5")
DATES = ("", "3/4/2026", "2026-10-29 22:59:59", "2026-04-24 01:00", "2026-12-01 14:00:01")
ORDER = {
    "phone": ("01000000001", "+966512345678", ""),
    "phone2": ("01200000002", ""),
    "status": ("new", "confirmed", "shipped", "out for delivery", "delivery failed", "delivered",
               "cancelled", "returned", "postponed", "refused", "no answer", "لم تُعرف الحالة"),
    "governorate": ("القاهرة", "الغردقة", ""),
    "payment": ("cash", "paid", "instapay", ""),
    "tracking": ("0077120045", "12345678901234567890", ""),
    **dict.fromkeys(("customer name", "address", "courier", "notes", "الحالة"), TEXTS),
    **dict.fromkeys(("goods", "discount", "shipping", "total", "deposit", "remaining"), AMOUNTS),
    **dict.fromkeys(("date", "expected", "delivered"), DATES),
}  # fmt: skip
ITEM = {"product": TEXTS, "quantity": ("1", "2"), "price": AMOUNTS, "source": TEXTS}
PRODUCT = {
    "price": ("200", "150.75"),
    "sale price": ("", "99.5"),
    "sale until": ("", "2026-12-31", "2026-04-03"),
    "stock": ("", "0", "7", "متوفر", "خلص"),
    "available for sale": ("", "yes", "no"),
    "details": ("", "قطن\nمصري"),
    "image": ("", "a.jpg, https://shop.example/b.png"),
    "url": ("", "https://shop.example/p"),
    **dict.fromkeys(("variant", "sku", "category", "description", "aliases", "cost"), TEXTS),
}


def invented_files(seed):
    chance = random.Random(seed)

    def row(columns):
        return {header: chance.choice(cells) for header, cells in columns.items()}

    def file(rows):
        text = io.StringIO()
        csv.writer(text).writerows([rows[0], *(each.values() for each in rows)])
        return text.getvalue().encode()

    heads = [{"order": f"0{number}", **row(ORDER)} for number in range(80)]
    sold = [head | row(ITEM) for head in heads for _ in range(chance.randint(1, 3))]
    listed = [{"product": f"=شال {n}", **row(PRODUCT), "sku": f"0{n}" * (n % 2)} for n in range(30)]
    return [("orders.csv", file(sold)), ("products.csv", file(listed))]


def contents(tx):
    by_key = {product.key: product for product in products.everything(tx)}
    return orders.by_keys(tx, orders.all_keys(tx)), by_key, shipping.all_rates(tx)


@pytest.fixture
async def db(database_url, prefill):
    await prefill(sample=False)
    with closing(Database(database_url)) as db:
        yield db


async def test_a_workbook_changes_nothing_here_and_makes_the_same_store_elsewhere(db, tmp_path):
    await sheets.import_files(db, invented_files(seed=1), NOW, dry_run=False)
    unserved, *served = *gazetteer.places(), shipping.ELSEWHERE
    rates = [Rate(key, Decimal(n), Decimal(900), "2-3") for n, key in enumerate(served)]
    await db.write(shipping.replace_all, rates, [unserved])
    before = await db.read(contents)
    assert (len(before[0]), len(before[1])) == (80, 30)

    workbook = await sheets.export(db)

    with closing(Database(f"sqlite:///{tmp_path}/other.db")) as other:
        await other.write(migrate.upgrade)
        for each in (db, other):
            report = await sheets.import_files(each, [("a.xlsx", workbook)], NOW, dry_run=False)
            assert not [problem for problem in report.problems if not problem.is_warning]
            for was, now in zip(before, await each.read(contents), strict=True):
                assert [(was[key], now.get(key)) for key in was if was[key] != now.get(key)] == []
                assert was.keys() == now.keys()

    cells = [c for tab in openpyxl.load_workbook(io.BytesIO(workbook)) for row in tab for c in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "01000000001")} == {"s"}
    assert {"=1+1", "01000000001"} <= {cell.value for cell in cells}
