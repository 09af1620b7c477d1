"""A large file is read in pieces, and must come out as it would have whole."""

import random
from datetime import date
from decimal import Decimal

from adapters.stores.sheets import grids, slices, workbooks
from adapters.stores.sheets.loader import Loader
from core.apart.room import Room
from core.egypt.cairo import system_clock
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.sync import merge
from core.store.sync.edited import Edited
from core.wording import importing
from tests.adapters.stores.files import workbook
from tests.adapters.stores.test_importing_again import db  # noqa: F401


def test_a_sheet_in_slices_has_the_same_rows(monkeypatch):
    rows = [[None, "رقم", "يوم", "سعر"]]
    rows += [[None, f"أ<{n}", date(2026, 1, 2), n / 2] for n in range(40)]
    rows += [[]] * 5 + [[None, None, "وحده"]] * 40
    data = workbook(lambda book: book["ب"].merge_cells("B5:B30"), أ=[["x"]], ب=rows)
    whole = [(name, list(grid)) for name, grid in workbooks.tabs(data)]

    monkeypatch.setattr(slices, "_BYTES", 1000)

    assert len(list(slices.of(data, "ب"))) > 5
    assert [(name, list(grid)) for name, grid in workbooks.tabs(data)] == whole


def test_text_in_blocks_has_the_same_rows(monkeypatch):
    monkeypatch.setattr(grids, "_BLOCK", 1)
    for encoding in ("utf-8-sig", "utf-16", "cp1256"):
        data = 'a,b\r\r\n"س\nص",ع\r\n'.encode(encoding)
        assert list(grids.of_text(data, len)) == [["a", "b"], ["س\nص", "ع"]]


async def test_products_match_alike_in_families_and_all_at_once(db, monkeypatch):  # noqa: F811
    chance = random.Random(1)

    def some(price):
        def one():
            name, code = f"p{chance.randrange(40)}", f"c{chance.randrange(60)}"
            return Product(name, Decimal(price), chance.choice("SM"), chance.choice(("", code)))

        return {product.key: product for product in (one() for _ in range(50))}

    await db.write(products.save, some(100).values())
    for _ in range(5):
        data = merge.StoreData(products=some(120))
        stored, now = await db.read(products.everything), system_clock()
        edited = await db.read(Edited, "products", "files")
        at_once = merge.product_matching.match(
            stored, data.products, {}, (), edited, now.date(), merge.MergeOutcome()
        )
        monkeypatch.setattr(merge, "_BATCH", 1)
        in_families = await merge._match(db, data, now, merge.MergeOutcome())

        assert (in_families.products, in_families.old_keys) == (at_once.products, at_once.old_keys)
        assert sorted(in_families.left_out) == sorted(at_once.left_out)


async def test_an_import_past_its_rows_or_bytes_is_refused(db, monkeypatch):  # noqa: F811
    monkeypatch.setattr("adapters.stores.sheets.loader.MOST_IMPORT_ROWS", 6)
    monkeypatch.setattr("core.mailbox.files.MOST_SHEET_BYTES", 2**20)
    two = "products.csv", b'product,price,description\ncap,5,"red\nwool"\n\nhat,6,\n'
    orders = "orders.csv", b"order,phone,status\n77,01012345678,shipped"
    padded = "more.csv", bytes(2**20)

    async def load(*files):
        return await Loader(db, Room()).load(files, system_clock(), dry_run=False)

    too_long, too_big = await load(two, orders), await load(two, padded)
    assert too_long.in_full == importing.IMPORT_TOO_LONG.format(rows=6, products=2)
    assert too_big.in_full == importing.IMPORT_TOO_BIG.format(most=1)
    assert await db.read(products.count) == 0
    await load(two)
    assert await db.read(products.count) == 2
