import pytest

from adapters.telegram import checks

URL = "https://shop.example/telegram"


@pytest.fixture
def problems(connect, fake):
    async def problems(**settings):
        findings = await (await connect(**settings)).check()
        assert fake.token not in repr(findings)
        assert all(finding.fix for finding in findings if finding.status != "ok")
        return [str(f) for f in findings if f.status != "ok"]

    return problems


async def test_a_sound_set_up_has_no_problem(problems, fake):
    assert await problems() == []
    fake.webhook = {"url": URL}
    assert await problems(webhook_url=URL) == []


@pytest.mark.parametrize(
    ("settings", "registered", "status", "hint"),
    [
        ({"token": "1:revoked"}, False, "failed", "TELEGRAM_BOT_TOKEN"),
        ({}, True, "failed", "HADER_TELEGRAM_TAKE_OVER"),
        ({"take_over_webhook": True}, True, "warning", "other.example"),
        ({"webhook_url": URL}, False, "warning", "Not registered"),
        ({"webhook_url": URL}, True, "warning", "other.example"),
    ],
)
async def test_each_problem_comes_with_its_fix(problems, fake, settings, registered, status, hint):
    fake.webhook = {"url": f"https://other.example/{fake.token}"} if registered else None
    [problem] = await problems(**settings)
    assert problem.startswith(status)
    assert hint in problem


async def test_a_delivery_error_is_a_problem_only_while_updates_wait(problems, fake):
    fake.webhook, fake.webhook_error = {"url": URL}, "Connection timed out"
    assert await problems(webhook_url=URL) == []
    fake.pending.append(fake.text("أهلا"))
    [problem] = await problems(webhook_url=URL)
    assert "waiting: 1" in problem
    assert "Connection timed out" in problem


async def test_an_unreachable_or_silent_telegram_is_a_finding(
    problems, fake, closed_url, monkeypatch
):
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.05)
    fake.fail("getMe", "hang_before")
    for [problem] in await problems(), await problems(api_url=closed_url):
        assert "TELEGRAM_API_URL" in problem
