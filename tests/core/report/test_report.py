"""The report's figures. The Arabic here is model-written."""

import statistics
from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import insert

from core import report
from core.db import migrate
from core.db.database import Database
from core.db.tables.catalogue import unanswered_questions
from core.db.tables.desk import ratings
from core.db.tables.history import turns
from core.db.tables.mailbox import accounts, conversations
from core.privacy import erasure
from core.report import topics
from core.report.figures import percentile
from core.store import settings
from core.tools import sets
from core.wording.report import TOPIC_NAMES
from tests.core.steps import confirmed, press, reply
from tests.standins.anthropic import call, first_example, say, use
from tests.world import AHMED, MONDAY_AFTERNOON, SALMA

NOW = MONDAY_AFTERNOON
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class History:
    """Rows written directly, for times that a story would take too long to reach."""

    def __init__(self, db):
        self.db, self._numbers = db, count(1)

    async def add(self, table, **row):
        await self.db.write(lambda tx: tx.execute(insert(table), row).close())

    async def chat(self, channel="telegram", phone=None):
        n = next(self._numbers)
        await self.add(accounts, id=n, channel=channel, user_id=str(n), name="", phone=phone)
        place = {"channel": channel, "address": str(n), "audience": "customer"}
        await self.add(conversations, id=n, account_id=n, **place)
        return n

    async def turn(self, chat, at, *, took=1, kind="text", outcome="answered", tools=None):
        times = {"asked_at": at, "started_at": at, "finished_at": at + timedelta(seconds=took)}
        which = {"conversation_id": chat, "number": next(self._numbers)}
        await self.add(turns, kind=kind, outcome=outcome, tools=tools, **which, **times)

    async def rating(self, chat, at, good):
        await self.add(ratings, conversation_id=chat, asked_at=at, good=good)

    async def endings(self, days, now=NOW):
        built = await report.build(self.db, days, now)
        return [dict(figures.endings) for figures in built.by_day.values()]


@pytest.fixture
async def history(database_url):
    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        yield History(db)


async def figures(world, days=30):
    return (await report.build(world.program.db, days, world.now)).as_json()


async def test_only_a_thumbs_up_is_solved_and_every_conversation_has_one_ending(history):
    for outcome, good in [
        ("answered", True),
        ("answered", None),
        ("limited", None),
        ("answered", False),
        ("handed_over", True),
        ("failed", None),
        ("relayed", False),
    ]:
        chat = await history.chat()
        await history.turn(chat, NOW - 3 * HOUR)
        await history.turn(chat, NOW - 2 * HOUR, outcome=outcome)
        await history.rating(chat, NOW - 2 * HOUR, good)
    await history.turn(await history.chat(), NOW - HOUR / 2)

    built = (await report.build(history.db, 1, NOW)).as_json()

    endings = {"solved": 1, "silent": 2, "handed_over": 3, "unhappy": 1, "active": 1}
    assert built["conversations"] == {"total": 8, **endings}
    assert built["ratings"] == {"asked": 7, "up": 2, "down": 2}


async def test_a_customer_counts_once_whatever_her_days_and_accounts(history):
    phone = "+201000000001"
    hers, her_other = await history.chat(phone=phone), await history.chat("other", phone)
    guest, other_guest = await history.chat(), await history.chat()
    for days_ago, chats in [(2, [hers, guest]), (1, [hers, her_other]), (0, [guest, other_guest])]:
        for chat in chats:
            await history.turn(chat, NOW - days_ago * DAY)
    await history.turn(await history.chat(), NOW - 3 * DAY)
    await history.turn(await history.chat(), NOW, kind="event")
    await history.turn(await history.chat("local"), NOW)

    built = (await report.build(history.db, 3, NOW)).as_json()

    assert (built["customers"], built["conversations"]["total"]) == (3, 6)
    assert [day["customers"] for day in built["by_day"]] == [2, 1, 2]


async def test_a_thumbs_up_does_not_vouch_for_a_later_question_that_needed_a_tool(history):
    for days_ago, good, tools in [(2, True, None), (1, True, "a_tool"), (0, False, "a_tool")]:
        chat, at = await history.chat(), NOW - days_ago * DAY
        await history.turn(chat, at - 4 * HOUR, tools="a_tool")
        await history.rating(chat, at - 3 * HOUR, good)
        await history.turn(chat, at - 2 * HOUR, tools=tools)

    assert await history.endings(3) == [{"solved": 1}, {"silent": 1}, {"unhappy": 1}]


async def test_a_rating_is_about_the_last_conversation_before_it_was_asked(history):
    chat = await history.chat()
    await history.turn(chat, NOW - 3 * DAY)
    await history.turn(chat, NOW - 2 * DAY)
    await history.turn(chat, NOW - DAY, kind="event", outcome="handled")
    await history.rating(chat, NOW - DAY, True)
    await history.turn(chat, NOW - DAY + HOUR, kind="press", outcome="rated")
    await history.turn(chat, NOW - 2 * HOUR)

    assert await history.endings(4) == [{"silent": 1}, {"solved": 1}, {}, {"silent": 1}]


@pytest.mark.parametrize(
    ("day", "starts", "hours"),
    [
        (date(2026, 4, 24), datetime(2026, 4, 23, 22, tzinfo=UTC), 23),
        (date(2026, 10, 29), datetime(2026, 10, 28, 21, tzinfo=UTC), 25),
    ],
)
async def test_a_day_on_which_cairo_changes_its_clocks_keeps_its_own_hours(
    history, day, starts, hours
):
    ends, instant = starts + hours * HOUR, timedelta(microseconds=1)
    for at in (starts - instant, starts, ends - instant, ends):
        await history.turn(await history.chat(), at)

    built = await report.build(history.db, 3, ends + HOUR / 2)

    counted = {each: figures.conversations for each, figures in built.by_day.items()}
    assert counted == {day - DAY: 1, day: 2, day + DAY: 1}


async def test_the_bots_wait_is_that_of_the_first_question_it_answered(history):
    for took in (0.4, 2.5, 90):
        chat = await history.chat()
        await history.turn(chat, NOW - 6 * HOUR, took=0, kind="command", outcome="handled")
        await history.turn(chat, NOW - 5 * HOUR, took=0, kind="press", outcome="handled")
        await history.turn(chat, NOW - 4 * HOUR, took=0, outcome="relayed")
        await history.turn(chat, NOW - 3 * HOUR, took=took)
        await history.turn(chat, NOW - 2 * HOUR, took=500)

    built = (await report.build(history.db, 1, NOW)).as_json()

    assert built["first_reply_seconds"]["bot"] == {"median": 2.5, "p90": 90}


async def test_questions_from_the_terminal_count_only_in_the_sample_store(history):
    await history.turn(await history.chat("local"), NOW)
    assert await history.endings(1) == [{}]

    await history.db.write(settings.mark_contents, "sample")
    assert await history.endings(1) == [{"active": 1}]


async def test_the_twenty_commonest_unanswered_questions_are_listed_and_all_are_counted(history):
    chat = await history.chat()
    asked = [("تقسيط", NOW)] * 2 + [(str(n), NOW) for n in range(25)] + [("قديم", NOW - DAY)]
    for query, at in asked:
        row = {"conversation_id": chat, "turn_id": 1, "query": query, "asked_at": at}
        await history.add(unanswered_questions, **row)

    built = await report.build(history.db, 1, NOW)

    listed = [(question.text, question.times) for question in built.commonest_unanswered]
    assert listed == [("تقسيط", 2)] + [(str(n), 1) for n in range(24, 5, -1)]
    assert built.unanswered == 27


async def test_a_day_of_real_chats_adds_up(world):
    ahmed, salma, stranger = [await world.customer(phone) for phone in (AHMED, SALMA, None)]
    world.model.script(first_example, first_example)
    await ahmed.says("الأوردر 1024 فين؟ والشحن لأسوان بكام لو طلبت بـ 640؟")
    world.model.script(say("بـ 9876 جنيه"), say("بـ 9876 جنيه"))
    await ahmed.says("الجاكيت بكام؟")
    await ahmed.uses("search_policies", query="غواصات")
    await confirmed(ahmed, "request_return", order_id="1026")
    await salma.uses("hand_over_to_staff", reason="عايزة موظف")
    await stranger.says("/human")
    _, salma_s_case, _ = world.cards
    await world.wait(minutes=10)
    await press(world, salma_s_case, "take_over")
    await reply(world, salma_s_case, "أهلاً بيكي")
    await world.staff_use("open_case", phone=AHMED)
    await world.wait(hours=2)

    built = await figures(world)

    assert built["conversations"] == {
        "total": 3,
        **{"solved": 0, "silent": 1, "handed_over": 2, "unhappy": 0, "active": 0},
    }
    assert built["cases"] == {"opened": 2, "without_reply": 1}
    assert built["first_reply_seconds"]["staff"] == {"median": 600, "p90": 600}
    assert built["topics"] == dict.fromkeys(
        ["orders", "shipping", "policies", "returns", "staff"], 1
    )
    assert built["unanswered_questions"]["commonest"] == [{"text": "غواصات", "times": 1}]
    assert built["replies_stopped_by_fact_check"] == 2
    assert built["replies_without_model"] == built["sent_for_approval"] == 1
    ((spent,),) = await world.rows("select sum(microdollars) from spending")
    cost = {"total": int(spent) / 1e6, "per_conversation": int(spent) / 3e6}
    assert built["cost_usd"] == pytest.approx(cost, abs=1e-6)
    tokens = world.model.tokens
    read = sum(n for name, n in tokens.items() if name.startswith(("input", "cache")))
    assert built["cache_hit_rate"] == round(tokens["cache_read_input_tokens"] / read, 6) > 0


async def test_a_thumb_pressed_in_the_chat_settles_the_conversation(world):
    for thumb in ("good", "good", "bad"):
        customer = await world.customer()
        await customer.uses("shipping_cost", governorate="Aswan", order_total=640)
        await customer.says("شكرا")
        await world.wait(minutes=1)
        await customer.presses(customer.messages[-1], thumb)

    counts = (await figures(world))["conversations"]

    assert (counts["total"], counts["solved"], counts["unhappy"]) == (3, 2, 1)


async def test_staffs_questions_count_only_in_cost(world):
    before = await figures(world)
    await world.staff_use("get_order_status", order_id="1024")

    after = await figures(world)

    changed = {name for name in after if after[name] != before[name]}
    assert changed == {"cost_usd", "cache_hit_rate", "by_day"}


async def test_erasing_a_customer_takes_their_question_out_of_a_report_in_slack(world):
    await (await world.customer(AHMED)).uses("search_policies", query="غواصات")
    assert "days" in (await world.staff_use("support_report", days=367)).error
    used = await world.staff_use("support_report")
    assert used.data["customers"] == used.data["conversations"]["total"] == 1
    assert len(used.data["by_day"]) == 7
    world.model.script(use(call("support_report", days=1)), say("سألوا عن غواصات"))
    await world.in_slack(world.slack.dm("سألوا عن إيه؟"))
    assert "غواصات" in world.slack.posted[-1].visible

    await world.program.db.write(erasure.erase_phone, f"+2{AHMED}", world.now)
    await world.idle()

    assert "غواصات" not in repr(await world.rows("select blocks from entries"))
    assert not any("غواصات" in message.visible for message in world.slack.posted)


def test_every_tool_of_a_customer_has_a_topic_with_an_arabic_name():
    named = topics.of(" ".join(tool.__name__ for tool in sets.CUSTOMER))

    assert named == set(TOPIC_NAMES) - topics.of("an_owners_own_tool")


@given(st.lists(st.integers(0, 30), min_size=1))
def test_percentiles_of_counted_waits_are_those_of_the_waits_themselves(waits):
    assert percentile(Counter(waits), 50) == statistics.median_low(waits)
    p90 = percentile(Counter(waits), 90)
    assert 10 * sum(w < p90 for w in waits) < 9 * len(waits) <= 10 * sum(w <= p90 for w in waits)
