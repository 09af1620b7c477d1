"""The Arabic here is model-written."""

import pytest

from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.tools.policies import NOT_AN_APPROVER, NOTHING_FITS
from core.wording import policies as words
from tests.standins.anthropic import call, say, use
from tests.standins.slack_workspace import KARIM, MONA

PARKING = Passage("الجراج", "الركنة ببلاش لمدة ساعة.")
PAID_PARKING = Passage("الجراج", "الركنة بـ 20 جنيه.\n<!channel> {title}")
WRAPPING = Passage("تغليف الهدايا", "بنغلّف أي قطعة بـ 15 جنيه.")


async def add_parking(world, passage=PARKING):
    await world.program.db.write(policies.replace_source, "parking.md", [passage], world.now)


async def quoted(world, query):
    """The best passage that a customer would be answered from."""
    customer = await world.customer()
    passages = (await customer.uses("search_policies", query=query)).data["passages"]
    return Passage(**passages[0]) if passages else None


async def proposed(world, passage):
    (card,) = (await world.staff_use("set_policy", title=passage.title, text=passage.text)).sent
    return card


async def answer_to(world, card, action="confirm"):
    (answer,) = await world.in_slack(world.slack.press(card, action))
    return answer.visible


async def unanswered(world):
    return [query for (query,) in await world.rows("SELECT query FROM unanswered_questions")]


async def test_only_a_customers_question_with_no_answer_is_recorded(world):
    await add_parking(world)
    customer = await world.customer()

    assert await quoted(world, "ركنة") == PARKING
    assert (await world.staff_use("search_policies", query="وظائف")).data["passages"] == []
    assert (await customer.uses("search_policies", query=" ")).data["passages"] == []
    missed = (await customer.uses("search_policies", query="تغليف هدايا")).data

    assert (missed["passages"], missed["next"]) == ([], NOTHING_FITS)
    assert PARKING.title in missed["titles"]
    assert "هدايا" not in str(missed)
    assert await world.rows(
        "SELECT query FROM unanswered_questions AS q JOIN turns ON turns.id = q.turn_id "
        "AND turns.conversation_id = q.conversation_id AND turns.started_at = q.asked_at"
    ) == [("تغليف هدايا",)]
    assert len(await unanswered(world)) == 1


async def test_passages_that_the_model_says_do_not_answer_are_recorded_once(world):
    await add_parking(world)
    search = call("search_policies", query="ركنة عجل")
    flags = [call("search_policies", query="ركنة عجل", no_answer=True) for _ in range(2)]
    world.model.script(use(search), use(*flags), say("معنديش معلومة"))

    await (await world.customer()).says("في ركنة للعجل؟")
    assert (await world.staff_use("search_policies", query="وظائف", no_answer=True)).error is None

    assert await quoted(world, "ركنة عجل") == PARKING
    assert await unanswered(world) == ["ركنة عجل"]


async def test_a_miss_that_a_title_then_answers_is_withdrawn(world):
    await add_parking(world)
    wrapping, parking, by_title = (
        call("search_policies", query=query) for query in ("تغليف", "باركينج", PARKING.title)
    )
    world.model.script(use(wrapping, wrapping, by_title), use(parking), use(by_title), say("تمام"))

    await (await world.customer()).says("بتغلّفوا؟ وفي باركينج؟")

    assert await unanswered(world) == ["تغليف"]


async def test_a_new_answer_is_quoted_only_after_the_press(world):
    assert await answer_to(world, await proposed(world, WRAPPING), "dismiss")
    card = await proposed(world, WRAPPING)
    assert WRAPPING.text in card.visible
    assert await quoted(world, "تغليف") is None

    assert await answer_to(world, card) == words.SAVED.format(title=WRAPPING.title)

    assert await quoted(world, "تغليف") == WRAPPING
    assert await world.rows("SELECT set_by FROM policy_answers") == [(f"slack:{MONA}",)]


async def test_a_replacement_shows_both_texts_and_outlasts_the_old_file(world):
    await add_parking(world)
    card = await proposed(world, PAID_PARKING)
    assert PARKING.text in card.visible
    assert PAID_PARKING.text in card.visible

    await answer_to(world, card)
    await add_parking(world)

    assert await quoted(world, "ركنة") == PAID_PARKING
    assert PARKING not in await world.program.db.read(policies.in_force)


async def test_a_new_title_warns_of_the_answer_that_it_may_contradict(world):
    await add_parking(world)
    card = await proposed(world, Passage("جراج العربيات", "مفيش."))
    assert words.SIMILAR.format(titles=PARKING.title) in card.visible


async def test_a_text_that_changed_after_the_offer_is_not_overwritten(world):
    await add_parking(world)
    card = await proposed(world, PAID_PARKING)
    await add_parking(world, closed := Passage("الجراج", "مقفول."))

    assert await answer_to(world, card) == words.CHANGED_MEANWHILE
    assert await quoted(world, "جراج") == closed


async def test_only_an_approver_may_ask_and_must_still_be_one_at_the_press(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    customer = await world.customer()
    assert (
        "no such tool"
        in (await customer.uses("set_policy", title=WRAPPING.title, text=WRAPPING.text)).error
    )
    refused = await world.staff_use(
        "set_policy", user=KARIM, title=WRAPPING.title, text=WRAPPING.text
    )
    assert (refused.error, len(refused.sent)) == (NOT_AN_APPROVER, 1)
    card = await proposed(world, WRAPPING)

    await world.stop()
    await world.start(SLACK_APPROVERS=KARIM)

    assert await answer_to(world, card) == words.APPROVERS_ONLY
    assert await quoted(world, "تغليف") is None


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_blank_or_overlong_answer_is_refused(world):
    for title, text, why in [("؟", "نص", "one word"), ("عنوان", "ا" * 2_001, "at most 2000")]:
        refused = await world.staff_use("set_policy", title=title, text=text)
        assert why in refused.error
        assert len(refused.sent) == 1
