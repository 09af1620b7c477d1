"""More strangers ask for a person than staff can be shown. The Arabic is model-written."""

import asyncio

import pytest

from core.privacy import retention
from core.support import flood
from core.turn.worker import MOST_CRASHES
from core.wording import cases as case_words
from core.wording import flood as words
from tests.core.steps import in_thread, press, raised
from tests.core.turn.test_media import picture
from tests.world import AHMED, SALMA


@pytest.fixture(autouse=True)
def _small_numbers(monkeypatch):
    monkeypatch.setattr(flood, "MOST_CARDS", 2)
    monkeypatch.setattr(flood, "CARDS_A_PRESS", 2)


async def crowd(world, number):
    strangers = [await world.customer() for _ in range(number)]
    for each in strangers:
        await each.says("/human")
    return strangers


def case_cards(world):
    return [card for card in world.cards if "take_over" in card.actions]


def says_waiting(summary, number):
    return words.SUMMARY.format(waiting=number).splitlines()[1] in summary.visible


async def test_a_flood_is_summarised_and_everyone_gets_a_card_in_the_end(world):
    strangers = [await world.customer() for _ in range(7)]
    await asyncio.gather(*(each.types("/human") for each in strangers))
    await world.idle()
    (summary,) = [card for card in world.cards if card.actions == ["next_cards"]]
    deferred = [each for each in strangers if words.BUYERS_GO_FIRST in each.messages[0].text]
    posts = len(world.slack.posted)
    assert len(deferred) == 5 and len(world.cards) == 3
    assert all(case_words.SOON not in each.messages[0].text for each in deferred)

    await deferred[0].sends(world.telegram.photo(picture(), deferred[0].id))
    await deferred[0].says("الصورة دي للعيب")
    assert len(world.slack.posted) == posts and not world.slack.calls_to("chat.update")
    await world.wait(seconds=15)
    assert says_waiting(summary, 5) and len(case_cards(world)) == 2

    await press(world, summary, "next_cards")
    assert says_waiting(summary, 3) and len(case_cards(world)) == 4

    await world.wait(minutes=40)
    assert len(case_cards(world)) == 5 and len(world.cards) == 6
    assert raised(world, case_cards(world)[0]) and not raised(world, case_cards(world)[-1])
    for _ in range(2):
        await world.wait(seconds=15)
    assert len(case_cards(world)) == 7 and words.OVER in summary.visible and not summary.actions
    (hers,) = [card for card in world.cards if "الصورة دي للعيب" in card.visible]
    assert any(each.file for each in world.slack.answers(hers))

    await crowd(world, 3)
    assert len(case_cards(world)) == 9 and says_waiting(world.cards[-1], 1)


async def test_a_buyer_and_anyone_whom_staff_ask_for_pass_the_flood(world):
    *_, unproved, wanted = await crowd(world, 4)
    by_tool = await (await world.customer()).uses("hand_over_to_staff", reason="عايز حد")
    assert words.BUYERS_GO_FIRST in by_tool.sent[-1].text and by_tool.sent[-1].asks_for_contact

    await (await world.customer(SALMA)).says("/human")
    assert "2050" in world.cards[-1].visible
    listed = (await world.staff_use("list_cases")).data["cases"]
    assert [each["has_card"] for each in listed] == [True] * 3 + [False] * 3

    await unproved.sends(world.telegram.contact(f"+2{AHMED}", unproved.id))
    assert "1024" in world.cards[-1].visible

    await world.staff_use("open_case", phone=listed[4]["customer"]["chat"])
    await press(world, world.cards[-1], "take_over")
    await wanted.says("أخيراً")
    assert "أخيراً" in in_thread(world, world.cards[-1]) and len(case_cards(world)) == 5


async def test_cards_still_follow_after_a_tick_is_set_aside(world):
    await crowd(world, 3)
    await world.execute(
        f"UPDATE leases SET attempts = {MOST_CRASHES} WHERE queue = 'inbox' AND conversation_id IN"
        " (SELECT conversation_id FROM inbox WHERE event LIKE '%flood_tick%')"
    )
    await world.wait(minutes=6)
    assert len(case_cards(world)) == 2

    await world.wait(seconds=15)
    assert len(case_cards(world)) == 3


async def test_erasure_takes_a_deferred_case_away_and_retention_does_not(world):
    _, _, leaver, _ = await crowd(world, 4)
    summary = world.cards[-1]
    (sure,) = await leaver.says("/forget")
    await leaver.presses(sure, "confirm")
    await world.wait(seconds=15)
    assert summary in world.cards and says_waiting(summary, 1)

    await retention.sweep(world.program.db, world.now.replace(year=2028), 30)
    await world.wait(minutes=5)
    assert len(case_cards(world)) == 3
