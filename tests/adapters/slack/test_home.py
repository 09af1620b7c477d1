"""The Home tab. The Arabic here is model-written."""

from core.report.overview import MOST_LINES
from core.wording import overview as words
from tests.core.steps import confirmed, edit_order, press
from tests.standins.server import eventually
from tests.standins.slack_rules import texts_in
from tests.standins.slack_workspace import GUEST, KARIM, MONA
from tests.world import AHMED, SALMA


async def opened(world, user=MONA):
    """Each section's lines, by its title."""
    before = world.slack.homes.get(user)
    assert await world.slack.deliver(world.slack.open_home(user))
    await eventually(lambda: world.slack.homes.get(user) is not before)
    _, *blocks = world.slack.homes[user]["blocks"]
    titled = zip(blocks[::2], blocks[1::2], strict=True)
    return {title["text"]["text"]: lines["elements"] for title, lines in titled}


def said(line):
    return "".join(texts_in(line))


async def test_staff_see_what_waits_with_a_link_to_each_thread(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    await salma.says("/human")
    await confirmed(salma, "cancel_order", order_id="2051")
    await confirmed(ahmed, "request_return", order_id="1026")
    await press(world, world.cards[-1], "approve")
    await world.execute("UPDATE orders SET expected_at = NULL, placed_at = NULL")
    await edit_order(world, "1024", "expected_at = '2026-12-20 22:00:00.000000'")  # today in Cairo
    await edit_order(world, "2050", "expected_at = '2026-12-20 21:59:00.000000'")
    await edit_order(world, "1025", "placed_at = '2026-12-21 08:00:00.000000'")
    await edit_order(world, "1027", "placed_at = '2026-12-21 08:00:00.000000'")
    await edit_order(world, "1027", "figures_disagree = TRUE")

    home = await opened(world)

    waiting, to_approve, to_do, late = (
        home[words.COUNTED.format(title=title, count=1)][0]
        for title in (words.WAITING, words.TO_APPROVE, words.TO_DO, words.LATE)
    )
    links = [line["elements"][0]["url"] for line in (waiting, to_approve, to_do)]
    assert links == [world.slack.permalink(card) for card in world.cards]
    assert "سلمى عادل" in said(waiting)
    assert "2051" in said(to_approve)
    assert "1026" in said(to_do)
    assert "BST-5528417" in said(late)
    assert list(map(said, home[words.TODAY])) == [
        words.ORDERS.format(count=2),
        words.SALES.format(total=685),
        words.NOT_IN_SALES.format(count=1),
        words.SOLD_IN_CHAT.format(count=0, total=0),
        words.CONVERSATIONS.format(count=2),
        words.CASES.format(count=1),
        words.REQUESTS.format(count=2),
    ]


async def test_a_case_that_a_flood_held_back_comes_last_and_says_why_it_has_no_link(
    world, monkeypatch
):
    monkeypatch.setattr("core.support.flood.MOST_CARDS", 1)
    for phone in (None, None, AHMED):
        await (await world.customer(phone)).says("/human")

    lines = (await opened(world))[words.COUNTED.format(title=words.WAITING, count=3)]

    assert ["url" in line["elements"][0] for line in lines] == [True, True, False]
    assert words.NO_CARD_YET in said(lines[-1])


async def test_a_long_list_is_counted_and_a_name_stays_text(world):
    name = "<!channel> " + "س" * 5000
    late = f"status = 'shipped', expected_at = '2026-01-01 00:00:00.000000', name = '{name}'"
    await world.execute(f"UPDATE orders SET {late}")
    [(count,)] = await world.rows("SELECT count(*) FROM orders")

    *lines, more = (await opened(world))[words.COUNTED.format(title=words.LATE, count=count)]

    assert len(lines) == MOST_LINES
    assert said(more) == words.MORE.format(count=count - MOST_LINES)
    assert {run["type"] for line in lines for run in line["elements"]} == {"text"}
    assert "<!channel>" in said(lines[0])


async def test_nobody_else_sees_it_and_a_former_member_loses_it(world):
    slack = world.slack
    slack.users[KARIM]["is_restricted"] = True
    slack.homes[KARIM] = from_before = {"type": "home", "blocks": []}

    for event in (slack.open_home(GUEST), slack.open_home(MONA, tab="messages")):
        assert await slack.deliver(event)
    await eventually(lambda: slack.calls_to("users.info"))
    assert await opened(world, KARIM) == {}

    assert slack.homes[KARIM] is not from_before
    assert list(texts_in(slack.homes[KARIM]["blocks"])) == [words.STAFF_ONLY]
    assert list(slack.homes) == [KARIM]
