import asyncio
from contextlib import closing
from pathlib import Path

import pytest

from adapters.stores import sample, sheets
from bot import importing
from bot.errors import UserError
from bot.settings import Settings
from core.db import migrate
from core.db.database import Database
from core.store import counts
from core.store.catalogue import policies, products
from tests.adapters.stores.files import NOW, one_order
from tests.world import AHMED


async def load(*paths, dry_run=False):
    return await importing.load(Settings.load(), [Path(path) for path in paths], dry_run=dry_run)


async def drop(world, text):
    files = [("orders.csv", text.encode())]
    return await sheets.import_files(world.program.db, files, world.now, dry_run=False)


@pytest.fixture
def store(tmp_path):
    importing.init(tmp_path / "store")
    return tmp_path / "store"


async def test_the_templates_examples_and_blank_questions_are_never_stored(store):
    assert await load(store)
    with closing(Database("sqlite:///hader.db")) as db:
        stock = await db.read(counts.of_store)
        assert (stock.orders, stock.rates) == (0, 0)
        assert (await db.read(products.count), await db.read(policies.count)) == (0, 0)

        questions = store / "policies" / "questions.md"
        questions.write_bytes(questions.read_bytes() + "أونلاين بس.".encode())
        assert await load(store)
        assert [passage.text for passage in await db.read(policies.in_force)] == ["أونلاين بس."]


def test_init_overwrites_nothing(store):
    (store / "orders.csv").write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        importing.init(store)
    assert (store / "orders.csv").read_text() == "mine"


async def test_a_dry_run_shows_what_would_change_and_writes_nothing(tmp_path, capsys):
    sheet = tmp_path / "orders.csv"
    sheet.write_text(one_order())
    assert await load(sheet, dry_run=True)
    assert "added: 1024" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == [sheet]

    assert await load(sheet)
    sheet.write_text(one_order(status="shipped"))
    for _ in range(2):
        assert await load(sheet, dry_run=True)
        assert "changed: 1024 (status)" in capsys.readouterr().out


async def test_an_error_fails_the_import_and_a_warning_does_not(tmp_path, capsys):
    sheet = tmp_path / "orders.csv"
    sheet.write_text(one_order(phone="2.01E+11"))
    assert await load("orders.csv")
    sheet.write_text(one_order(status="lost"))
    assert not await load("orders.csv")
    assert "orders.csv, row 2, column status: «lost» is not" in capsys.readouterr().out


async def test_a_missing_file_is_named():
    with pytest.raises(UserError, match=r"Can't read nothing\.csv"):
        await load("nothing.csv")


async def test_the_sample_is_loaded_once_and_never_mixed_with_a_real_store(database_url):
    with closing(Database(database_url)) as one, closing(Database(database_url)) as other:
        await one.write(migrate.upgrade)
        await asyncio.gather(sample.load(one, NOW), sample.load(other, NOW))
        before = await one.read(counts.of_store)
        for dry_run in (True, False):
            files = [("orders.csv", one_order(order="9").encode())]
            report = await sheets.import_files(one, files, NOW, dry_run=dry_run)
            assert (report.is_clean, report.has_changes) == (False, False)
        assert before.orders == 30
        assert await one.read(counts.of_store) == before


async def test_customers_are_answered_from_what_was_imported(stopped_world):
    world = stopped_world
    await world.start(sample=False)
    sheet = one_order(phone=AHMED) + f"1025,{AHMED},معلق\n1026,2.01E+11,new\n1027,{AHMED},delivered"
    report = await drop(world, sheet)
    assert "orders.csv، صف 3، عمود status: «معلق»" in report.in_arabic()
    ahmed = await world.customer(AHMED)

    assert (await ahmed.uses("cancel_order", order_id="1025")).error
    assert (await ahmed.uses("get_order_status", order_id="1026")).error
    assert "last_updated" not in (await ahmed.uses("get_order_status", order_id="1024")).data
    await world.wait(days=1)
    listed = (await ahmed.uses("list_my_orders")).data["orders"]
    ages = {order["order_id"]: order.get("last_updated") for order in listed}
    assert (ages["1024"], ages["1027"]) == ("امبارح الساعة 2 الضهر", None)


async def test_a_stale_sheet_is_told_where_it_disagrees_with_a_cancellation(stopped_world):
    world = stopped_world
    await world.start(sample=False)
    sheet = one_order(phone=AHMED, payment="cash")
    files = [("store.toml", b"staff_approve_every_change = false"), ("a.csv", sheet.encode())]
    await sheets.import_files(world.program.db, files, world.now, dry_run=False)
    ahmed = await world.customer(AHMED)
    confirmation = (await ahmed.uses("cancel_order", order_id="1024")).sent[-1]
    await ahmed.presses(confirmation, "confirm")

    report = await drop(world, sheet)
    assert (report.is_clean, report.has_changes) == (True, False)
    assert "row 2, column status: Order 1024 was cancelled" in report.in_english()
    assert await world.rows("select status from orders") == [("cancelled",)]
