from functools import partial
from io import BytesIO

import pytest
from openpyxl import Workbook

from bot.errors import UserError
from bot.settings import Settings
from bot.sources import linked_sheet, schedule
from bot.sources.command import sync_now
from core.store.sync.live_sync import Sync
from core.wording import sources as words
from tests.core.steps import press
from tests.standins.google import FakeGoogle
from tests.standins.server import eventually
from tests.standins.slack_workspace import KARIM, MONA
from tests.standins.woocommerce import FakeWooCommerce
from tests.world import AHMED


def workbook(*statuses):
    book, data = Workbook(), BytesIO()
    book.active.append(["order", "phone", "status"])
    for number, status in enumerate(statuses, start=1):
        book.active.append([number, AHMED, status])
    book.save(data)
    return data.getvalue()


def settings_for(service):
    return Settings.load(**{name.lower(): value for name, value in service.environment().items()})


async def test_sync_loads_the_store_or_says_why_not(capsys):
    async with FakeWooCommerce() as store:
        store.add_order("1025", AHMED)
        assert await sync_now(settings_for(store))
        assert "orders: 1" in capsys.readouterr().out

        store.fail(401)
        with pytest.raises(UserError, match="WOOCOMMERCE_KEY"):
            await sync_now(settings_for(store))
    with pytest.raises(UserError, match="nothing to sync"):
        await sync_now(Settings.load())


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_crash_after_a_webhook_does_not_stop_the_program(stopped_world, monkeypatch):
    world, crashes = stopped_world, []

    async def crash(_):
        crashes.append(1)
        raise KeyError

    async with FakeWooCommerce() as store:
        await world.start(sample=False, **store.environment())
        await eventually(lambda: world.rows("select * from settings where name like 'trouble%'"))
        live_id, url = store.add_order("1025", AHMED), f"{world.url}/woocommerce"
        with monkeypatch.context() as patch:
            patch.setattr(Sync, "refresh_stale", crash)
            await store.webhook("order", live_id, url)
            await eventually(lambda: crashes)

        assert await store.webhook("order", live_id, url) == 200
        await eventually(lambda: world.rows("select * from orders"))
        await world.stop()


async def test_a_live_stores_own_status_is_asked_once_with_buttons(stopped_world, monkeypatch):
    world = stopped_world
    monkeypatch.setattr(schedule, "SECONDS_BETWEEN_PULLS", 0.05)
    async with FakeWooCommerce() as store:
        store.add_order("1025", AHMED, state="unknown")
        await world.start(sample=False, SLACK_APPROVERS=MONA, **store.environment())
        await eventually(lambda: world.cards)
        await world.idle()
        (question,) = world.cards
        assert "with-the-tailor" in question.visible and "toml" not in question.visible

        (refusal,) = await world.in_slack(world.slack.press(question, "means_new", user=KARIM))
        assert words.STATUS_IS_FOR_APPROVERS in refusal.visible
        for status in ("shipped", "confirmed"):  # the second press mends the first
            await world.in_slack(world.slack.press(question, f"means_{status}"))
            await eventually(partial(world.rows, f"select * from orders where status = '{status}'"))
        await world.stop()

    assert world.cards == [question]


def test_a_store_s_keys_are_never_sent_in_the_clear():
    with pytest.raises(UserError, match="WOOCOMMERCE_URL must start with https"):
        Settings.load(woocommerce_url="http://shop.example")


@pytest.mark.children
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_an_edit_outlasts_an_export_and_the_linked_sheets_pulls(stopped_world):
    world = stopped_world
    async with FakeGoogle() as google:
        google.workbook = workbook("new")
        await world.start(sample=False, **google.environment())
        await eventually(lambda: world.rows("select * from orders"))
        offer = await world.staff_use("update_order", order_id="1", status="shipped")
        await press(world, offer.sent[-1], "confirm")
        loader = world.program.loader
        await loader.load([("a.xlsx", await loader.export())], world.now, dry_run=False)

        for cell, status in ("new", "shipped"), ("delivered", "delivered"):
            google.workbook = workbook(cell)
            conflict = await linked_sheet.pull(world.program, world.program.sheet)
            assert bool(conflict) == (cell == "delivered")
            assert await world.rows("select status from orders") == [(status,)]


async def test_a_linked_sheet_is_followed_and_staff_hear_once_of_a_bad_row(
    stopped_world, monkeypatch
):
    world = stopped_world
    monkeypatch.setattr(schedule, "SECONDS_BETWEEN_PULLS", 0.01)
    async with FakeGoogle() as google:
        google.workbook = workbook("new", "مش عارف")
        await world.start(sample=False, **google.environment())
        await eventually(lambda: world.cards)

        google.workbook = workbook("shipped", "مش عارف")
        await eventually(lambda: world.rows("select * from orders where status = 'shipped'"))
        google.shared = False
        await eventually(lambda: len(world.cards) == 2)
        await world.stop()

    bad_row, failure = world.cards
    assert "مش عارف" in bad_row.visible and words.LINKED_SHEET in failure.visible
