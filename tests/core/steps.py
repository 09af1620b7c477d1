"""What people do again and again in these stories. The Arabic in them is model-written."""

from core.store import orders, profile
from core.store.orders import Viewer
from tests.standins.anthropic import text_of
from tests.standins.slack_workspace import MONA
from tests.world import AHMED

DELIVERED, FAILED = ["white_check_mark"], ["x"]
NO_SLACK = {"SLACK_BOT_TOKEN": "", "SLACK_SIGNING_SECRET": "", "SLACK_SUPPORT_CHANNEL": ""}
TO_ASWAN = {"governorate": "أسوان", "address": "٧ شارع كورنيش النيل"}


async def order(world, number):
    return await world.program.db.read(orders.find, Viewer(is_staff=True), number)


async def edit_order(world, number, change):
    """As a newer sheet would. `change` is SQL."""
    await world.execute(f"UPDATE orders SET {change} WHERE key = '{number}'")


async def edit_store(world, **settings):
    store = await world.program.db.read(profile.load)
    await world.program.db.write(profile.save, store.model_copy(update=settings))


async def proposed(customer, tool, **arguments):
    """The confirmation under the model's reply."""
    used = await customer.uses(tool, **arguments)
    assert used.error is None, used.error
    (confirmation,) = used.sent
    return confirmation


async def confirmed(customer, tool, **arguments):
    """What the customer hears on pressing yes."""
    (answer,) = await customer.presses(await proposed(customer, tool, **arguments), "confirm")
    return answer


async def press(world, card, action, user=MONA):
    return await world.in_slack(world.slack.press(card, action, user=user))


async def held(world, phone=AHMED):
    """A customer whose case Mona has taken over, and its card."""
    customer = await world.customer(phone)
    await customer.says("/human")
    await press(world, world.cards[-1], "take_over")
    return customer, world.cards[-1]


async def reply(world, card, text, user=MONA, **more):
    """The reactions that the reply got, and what the bot then posted."""
    event = world.slack.reply(card, text, user=user, **more)
    posted = await world.in_slack(event)
    return event.message.reactions, posted


async def told_to_the_model(customer):
    """All the text that the model gets with the customer's next message."""
    await customer.says("وبعدين؟")
    return text_of(customer.world.model.requests[-1])


def in_thread(world, card):
    return "\n".join(message.visible for message in world.slack.answers(card))


def raised(world, card):
    """What the thread has shown to the whole channel."""
    return [message.visible for message in world.slack.answers(card) if message.broadcast]
