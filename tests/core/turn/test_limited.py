import pytest

from adapters.stores.sample import FIRST_EXAMPLE
from core.wording import limited
from tests.standins.anthropic import text_of
from tests.world import AHMED, SALMA, STORE_PHONE


@pytest.fixture
async def keyless(stopped_world):
    await stopped_world.start(ANTHROPIC_API_KEY="")
    return stopped_world


async def test_the_first_example_is_answered_from_the_tables_and_the_model_later_sees_it(keyless):
    ahmed = await keyless.customer(AHMED)

    (reply,) = await ahmed.says(FIRST_EXAMPLE)

    for fact in ("خرج مع المندوب", "قبل الساعة 9", "BST-7731904", "615 جنيه", "أسوان بـ 75 جنيه"):
        assert fact in reply.text
    assert limited.NOTICE in reply.text and "640" not in reply.text

    await keyless.stop()
    await keyless.start()
    await ahmed.says("شكراً")
    assert "أسوان بـ 75 جنيه" in text_of(keyless.model.requests[-1])


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_it_answers_only_what_is_named(keyless):
    salma = await keyless.customer(SALMA)
    for text, expected, absent in [
        ("el order #2050 fen", "BST-5528417", "مش لاقي"),
        ("أوردر٢٠٥٠", "BST-5528417", "مش لاقي"),
        ("bst-5528417", "أوردر 2050", "مش لاقي"),
        ("BST-7731904", "مش لاقي", "1024"),
        ("1024", "مش لاقي أوردر 1024", "BST"),
        ("الشحن للقاهرة لو طلبت بـ ٢٥٠٠", "مجاني.", "مش لاقي"),
        ("الشحن للمطرية", "أكتر من مكان", "جنيه"),
        ("رقمي 01000000001", limited.WHAT_TO_TRY, "مش لاقي"),
        ("عندكم فساتين؟", limited.WHAT_TO_TRY, "جنيه"),
    ]:
        (reply,) = await salma.says(text)
        assert expected in reply.text and absent not in reply.text, text
        assert limited.NOTICE in reply.text and STORE_PHONE in reply.text


async def test_its_buttons_keep_the_ownership_rule(keyless):
    someone = await keyless.customer()
    (menu,) = await someone.says("سلام")

    (which,) = await someone.presses(menu, "shipping")
    (ask,) = await someone.presses(menu, "my_orders")
    (orders,) = await someone.sends(keyless.telegram.contact(f"+2{AHMED}", someone.id))
    await someone.presses(menu, "human")

    assert which.text == limited.WHICH_PLACE
    assert ask.asks_for_contact and "1024" not in ask.text
    assert all(f"أوردر {number}" in orders.text for number in (1024, 1025, 1026, 1027))
    assert len(keyless.cards) == 1


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_where_is_my_order_gets_her_orders_once_she_shares_her_phone(keyless):
    mona = await keyless.customer()

    (ask,) = await mona.says("أوردري فين؟")
    (answer,) = await mona.sends(keyless.telegram.contact(AHMED, mona.id))

    assert ask.asks_for_contact and "1024" not in ask.text
    assert all(f"أوردر {number}" in answer.text for number in (1024, 1025, 1026, 1027))


async def test_a_named_order_waits_for_the_phone(keyless):
    someone = await keyless.customer()

    (ask,) = await someone.says("1024 فين")
    (answer,) = await someone.sends(keyless.telegram.contact(f"+2{AHMED}", someone.id))

    assert ask.asks_for_contact and "BST" not in ask.text
    assert "BST-7731904" in answer.text


async def test_staff_can_look_up_orders_and_ask_what_is_wrong(keyless):
    (order,) = await keyless.in_slack(keyless.slack.dm(f"أوردرات {SALMA}"))
    (check,) = await keyless.in_slack(keyless.slack.dm("فحص"))

    assert "BST-5528417" in order.visible
    assert "ANTHROPIC_API_KEY" in check.visible
