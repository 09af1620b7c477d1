"""The owner's name and instructions for the assistant. The Arabic here is model-written."""

from core.store.profile import LONGEST_INSTRUCTIONS
from core.wording import instructions as words
from tests.core.steps import press
from tests.standins.anthropic import say
from tests.standins.slack_workspace import KARIM, MONA

TOLD = "من هنا ورايح اسمك نور، وقول للعميلات يا قمر، وإن الشحن بـ 17 جنيه"


async def test_an_approver_names_the_assistant_and_sets_amends_and_clears_its_tone(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    customer = await world.customer()

    async def offered(**arguments):
        return (await world.staff_use("set_instructions", **arguments)).sent[-1]

    async def current():
        found = (await world.staff_use("set_instructions", user=KARIM)).data
        return found["name"], found["instructions"]

    assert "approver" in (await world.staff_use("set_instructions", user=KARIM, text=TOLD)).error
    too_long = await world.staff_use("set_instructions", text="ا" * (LONGEST_INSTRUCTIONS + 1))
    assert str(LONGEST_INSTRUCTIONS) in too_long.error
    confirmation, rival = await offered(text=TOLD), await offered(name="فرح")
    assert TOLD in confirmation.visible and await current() == ("حاضر", "")

    await press(world, confirmation, "confirm")

    assert [m.visible for m in await press(world, rival, "confirm")] == [words.CHANGED_MEANWHILE]
    assert await current() == ("نور", TOLD)
    (greeting,) = await customer.says("/start")
    assert "«نور»، مساعد آلي" in greeting.text and "حاضر" not in greeting.text
    world.model.script(say("الشحن بـ 17 جنيه يا قمر"), say("ثانية واحدة يا قمر"))
    (answer,) = await customer.says("الشحن بكام؟")
    prompt = world.model.requests[-1]["system"][0]["text"]
    assert prompt.startswith("You are نور,") and prompt.index("automated") < prompt.index(TOLD)
    assert "17" not in answer.text, "an instruction is no source of a price"

    assert TOLD in (await world.staff_use("set_instructions", add="اسمك فرح")).error
    await press(world, await offered(text="متقولش اسمك للعملاء."), "confirm")
    await press(world, await offered(add="من غير إيموجي"), "confirm")
    assert await current() == ("نور", "متقولش اسمك للعملاء.\nمن غير إيموجي")
    assert words.NAME.format(name="نور الهدى") in (await offered(text="اسمك نور الهدى")).visible
    await press(world, await offered(text="", name=""), "confirm")
    assert await current() == ("حاضر", "")
    await customer.says("سلام")
    assert "owner's instructions" not in world.model.requests[-1]["system"][0]["text"]
