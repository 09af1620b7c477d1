import json
from datetime import UTC, datetime

from core.reminders import MOST_A_PERSON
from core.wording.reminders import REMINDER
from tests.standins.anthropic import call, say, tool_results, use
from tests.standins.slack_workspace import KARIM

TOMORROW = "2026-12-22T15:00"


def last_datetime(request):
    return json.loads(tool_results(request)[0]["content"])["datetime"]


async def test_tomorrow_at_three_fires_once_at_three_across_restarts_and_a_clock_change(world):
    world.now = datetime(2027, 4, 29, 12, tzinfo=UTC)  # tonight Cairo goes from +2 to +3
    customer = await world.customer()
    world.model.script(
        use(call("get_current_datetime")),
        lambda got: use(
            call("add_duration_to_datetime", start=last_datetime(got), amount=1, unit="days")
        ),
        lambda got: use(
            call("set_reminder", text="أستلم الأوردر", at=f"{last_datetime(got)[:11]}15:00")
        ),
        say("حاضر، هفكّرك"),
    )
    await customer.says("فكّرني بكرة الساعة ٣ أستلم الأوردر")

    await world.crash()
    await world.start()
    await world.wait(hours=23, minutes=59, seconds=59)
    assert len(customer.messages) == 1
    await world.wait(seconds=1)
    assert customer.messages[-1].text == REMINDER.format(text="أستلم الأوردر")

    await world.stop()
    await world.start()
    await world.wait(days=1)
    assert len(customer.messages) == 2
    assert (await customer.uses("list_reminders")).data == {"reminders": []}


async def test_staff_list_and_cancel_their_own_and_are_reminded_in_the_thread(world):
    (answer,) = (await world.staff_use("set_reminder", text="<!here> بوسطة", at=TOMORROW)).sent
    await world.staff_use("set_reminder", text="الجرد", at="٢٠٢٦-١٢-٢٢T١٠:٠٠Z")

    sooner, later = (await world.staff_use("list_reminders")).data["reminders"]
    assert (sooner["at"], later["at"]) == ("2026-12-22T12:00:00+02:00", f"{TOMORROW}:00+02:00")
    assert (await world.staff_use("list_reminders", user=KARIM)).data == {"reminders": []}
    assert (await world.staff_use("cancel_reminder", user=KARIM, reminder_id=later["id"])).error
    await world.staff_use("cancel_reminder", reminder_id=sooner["id"])

    before = len(world.slack.posted)
    await world.stop()
    world.now = datetime(2026, 12, 25, tzinfo=UTC)  # it fell due while the bot was down
    await world.start()
    await world.idle()

    (reminder,) = world.slack.posted[before:]
    assert reminder.thread == answer.thread
    assert reminder.visible == REMINDER.format(text="<!here> بوسطة")
    assert "<!here>" not in reminder.text


async def test_a_bad_time_or_one_reminder_too_many_gets_a_clear_error(world):
    customer = await world.customer()
    for text, at, why in [
        ("الأوردر", "2026-12-21T13:59", "has passed. It is now 2026-12-21T14:00"),
        ("الأوردر", "2028-01-01T10:00", "a year"),
        ("الأوردر", "بكرة", "ISO 8601"),
        ("  ", TOMORROW, "text"),
    ]:
        assert why in (await customer.uses("set_reminder", text=text, at=at)).error

    world.model.script(use(*[call("set_reminder", text="الأوردر", at=TOMORROW)] * 11))
    await customer.says("فكّرني كتير")
    *accepted, refused = tool_results(world.model.requests[-1])
    assert not any(result.get("is_error") for result in accepted)
    assert f"{MOST_A_PERSON} reminders, the most" in refused["content"]

    await world.wait(days=2)
    assert len([m for m in customer.messages if "تذكير" in m.text]) == MOST_A_PERSON
    assert (await customer.uses("set_reminder", text="تاني", at="2026-12-24T10:00")).data
