"""`hader report`, in each of its forms."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.async_api import async_playwright
from sqlalchemy import insert, update

from benchmarks.report import fill, history
from bot import report
from bot.errors import UserError
from bot.settings import Settings
from core.db import migrate
from core.db.database import Database
from core.db.tables.catalogue import unanswered_questions
from core.db.tables.history import turns
from core.store import profile
from core.wording.report import MAY_BE_PARTIAL, NOTHING
from tests.conftest import skip_without
from tests.world import MONDAY_AFTERNOON

MARKUP = '</bdi><script>alert(1)</script><img src=x> [bold]a[/bold] [/x] :smile: &amp; "'
CONTROLS = "\x1b\x9b\x07\u202e"


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.setattr(report, "system_clock", lambda: MONDAY_AFTERNOON)
    monkeypatch.setenv("COLUMNS", "120")

    async def run(days=30, as_json=False, html=None):
        await report.run(Settings.load(), days=days, as_json=as_json, html=html, sample=False)
        return capsys.readouterr().out

    return run


@pytest.fixture
async def busy_store():
    def ask(tx, query):
        row = {"conversation_id": 1, "turn_id": 1, "query": query, "asked_at": MONDAY_AFTERNOON}
        tx.execute(insert(unanswered_questions), row)

    with closing(Database(Settings.load().database(sample=False))) as db:
        await db.write(migrate.upgrade)
        await db.write(fill, history(500, 29, MONDAY_AFTERNOON))
        await db.write(profile.save, profile.Profile(name=MARKUP))
        await db.write(ask, CONTROLS + MARKUP)
        await db.write(ask, "ا" * 300)


async def page_of(run, **options):
    await run(html=Path("report.html"), **options)
    return BeautifulSoup(Path("report.html").read_bytes(), "html.parser")  # noqa: ASYNC240


async def test_the_three_forms_agree_and_the_days_add_up(run, busy_store):
    data = json.loads(await run(as_json=True))
    lines = [line.split() for line in (await run()).splitlines()]
    page = await page_of(run)

    counts, days = data["conversations"], [day["conversations"] for day in data["by_day"]]
    assert len(days) == 30 and counts["solved"] > 0
    assert counts == {name: sum(day[name] for day in days) for name in counts}
    assert ["Ended", "in", "silence", str(counts["silent"])] in [line[:4] for line in lines]
    assert [int(each.text) for each in page.section.select(".value")] == list(counts.values())
    labels = [list(day.stripped_strings) for day in page.section("li")]
    assert labels[-1][1] == "21/12"
    assert [[int(n) for n in (total, *parts)] for total, _, *parts in labels if parts] == [
        list(day.values()) for day in days if day["total"]
    ]
    tallest = max(day["total"] for day in days)
    drawn = [
        sum(float(i["style"].partition(":")[2]) for i in day("i")) for day in page.section("li")
    ]
    assert drawn == pytest.approx([day["total"] / tallest for day in days], abs=0.001)

    assert 0 < data["customers"] < sum(day["customers"] for day in data["by_day"])
    assert ["Customers:", str(data["customers"])] in lines
    assert page("section")[1].select_one(".value").text == str(data["customers"])


async def test_a_customers_words_stay_text_in_every_form(run, busy_store):
    as_json, shown, page = await run(as_json=True), await run(), await page_of(run)

    listed = json.loads(as_json)["unanswered_questions"]["commonest"]
    assert MARKUP in [question["text"] for question in listed]
    assert MARKUP in shown
    assert MARKUP in [each.text for each in page("bdi")] and page.header.b.text == MARKUP
    assert not page.select("script, img")
    assert not set(CONTROLS) & set(as_json + shown + str(page))


async def test_a_new_database_has_a_report_that_claims_nothing(run):
    data, page = json.loads(await run(days=1, as_json=True)), await page_of(run, days=1)

    assert data["from"] == data["to"] == "2026-12-21"
    assert data["cache_hit_rate"] is data["cost_usd"]["per_conversation"] is None
    assert "Conversations: 0" in await run()
    assert NOTHING in page.text and not page.figure
    assert MAY_BE_PARTIAL in page.text


async def test_waits_of_zero_are_not_called_nothing(run, busy_store):
    at_once = update(turns).values(finished_at=turns.c.asked_at)
    with closing(Database(Settings.load().database(sample=False))) as db:
        await db.write(lambda tx: tx.execute(at_once).close())

    bots_speed = (await page_of(run))("section")[3]

    assert bots_speed.select_one(".value").text.startswith("0.0")
    assert NOTHING not in bots_speed.text


async def test_json_stays_json_when_the_page_is_written_too(run):
    assert json.loads(await run(as_json=True, html=Path("report.html")))["by_day"]


async def test_a_page_that_cannot_be_written_says_why(run):
    with pytest.raises(UserError, match=r"report\.html can't be written: No such file"):
        await run(html=Path("nowhere/report.html"))


async def test_the_page_needs_no_other_file_and_its_days_can_be_read_on_a_phone_and_on_paper(
    run, busy_store, tmp_path
):
    if not (chromium := shutil.which("chromium")):
        skip_without("Chromium")
    await run(html=tmp_path / "report.html")
    requests = []

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport={"width": 320, "height": 640})
        page.on("request", requests.append)
        await page.goto((tmp_path / "report.html").as_uri())

        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert await page.evaluate("getComputedStyle(document.body).direction") == "rtl"
        legible = """labels => labels.length > 300 && labels.every(label =>
            label.scrollWidth <= label.clientWidth
            && parseFloat(getComputedStyle(label).fontSize) >= 10
        )"""
        assert await page.locator("li :is(b, time, span)").evaluate_all(legible)
        await page.set_viewport_size({"width": 703, "height": 1032})  # A4, less its margins
        await page.emulate_media(media="print")
        assert await page.locator("li :is(b, time, span)").evaluate_all(legible)
    assert len(requests) == 1
