import json
import subprocess
import sys

import pytest

from adapters.stores.sample import FIRST_EXAMPLE
from bot import cli
from tests.world import AHMED, SALMA


@pytest.fixture
def hader(monkeypatch, capsys):
    """Runs the program in this process, and gives its exit status and what it printed."""
    monkeypatch.setattr("bot.logs.configure", lambda *_, **__: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hader", *arguments])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        out, err = capsys.readouterr()
        status = exit.value.code
        return (1, out, err + status) if isinstance(status, str) else (status, out, err)

    return run


def test_help_imports_no_sdk():
    probe = "import sys, bot.cli; print({'anthropic', 'telegram', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


def test_demo_shows_each_step_and_says_that_the_model_is_scripted(hader, tmp_path):
    status, out, _ = hader("demo")

    assert status == 0 and not list(tmp_path.iterdir())
    for shown in ("scripted", "stop_reason=tool_use", "search_products", "BST-7731904", "end_turn"):
        assert shown in out
    assert "والشحن لأسوان 75 جنيه" in out and "540 جنيه" in out


def test_ask_answers_the_first_example_with_no_key(hader):
    status, out, err = hader("ask", FIRST_EXAMPLE, "--sample", "--phone", AHMED, "--trace")

    assert status == 0 and "BST-7731904" in out and "75 جنيه" in out
    assert "get_order_status" in err and "get_order_status" not in out


def test_tool_prints_what_the_model_would_get_and_fails_with_it(hader):
    order = ("tool", "get_order_status", '{"order_id": "١٠٢٤"}', "--sample")

    status, out, _ = hader(*order, "--phone", AHMED)

    assert status == 0 and json.loads(out)["tracking"] == "BST-7731904"
    assert [hader(*order, *who)[0] for who in (["--staff"], ["--phone", SALMA], [])] == [0, 1, 1]
    assert hader("tool", "find_orders", '{"query": ""}', "--sample", "--phone", AHMED)[0] == 1


def test_forget_says_whether_there_was_anything_to_erase(hader):
    hader("ask", "سلام", "--sample", "--phone", AHMED)

    assert "erased: 1" in hader("forget", "--sample", "--phone", f"+2{AHMED}")[1]
    assert "nothing to erase" in hader("forget", "--sample", "--phone", AHMED)[1]


def test_the_manifest_is_for_http_only_with_a_public_address(hader, monkeypatch):
    assert json.loads(hader("slack-manifest")[1])["settings"]["socket_mode_enabled"]
    monkeypatch.setenv("PUBLIC_URL", "https://shop.example/")
    assert "https://shop.example/slack/events" in hader("slack-manifest")[1]


@pytest.mark.parametrize(
    ("variables", "arguments", "named"),
    [
        ({}, ["ask", " "], "no question"),
        ({}, ["ask", "hi", "--phone", "123"], "not a mobile"),
        ({}, ["ask", "hi", "--phone", AHMED, "--staff"], "not both"),
        ({}, ["tool", "get_order_status", "1024"], "JSON object"),
        ({"PORT": "eighty"}, ["serve"], "PORT"),
        ({"DATABASE_URL": "mysql://root:hunter2@db"}, ["migrate"], "DATABASE_URL"),
        ({"DATABASE_URL": "sqlite:///no/such/folder.db"}, ["migrate"], "DATABASE_URL"),
        ({"TELEGRAM_BOT_TOKEN": "hunter2"}, ["serve"], "TELEGRAM_BOT_TOKEN"),
        ({"TELEGRAM_WEBHOOK_SECRET": "hunter2+="}, ["doctor"], "SECRET should look like"),
        ({"SLACK_BOT_TOKEN": "xoxb-hunter2"}, ["serve"], "SLACK_SIGNING_SECRET"),
        ({"SLACK_APP_TOKEN": "xapp-hunter2"}, ["serve"], "SLACK_BOT_TOKEN"),
        ({"SLACK_SUPPORT_CHANNEL": "#support"}, ["serve"], "not its name"),
    ],
)
def test_a_mistake_gets_one_message_that_names_it(hader, monkeypatch, variables, arguments, named):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    status, _, err = hader(*arguments)

    assert status == 1 and named in err and "hunter2" not in err


def test_export_writes_a_workbook_that_imports_and_replaces_no_file(hader):
    assert hader("export", "store.xlsx", "--sample")[0] == 0
    assert hader("import", "store.xlsx")[0] == 0
    assert "BST-5528417" in hader("tool", "find_orders", '{"query": "2050"}', "--staff")[1]

    for name, why in ("store.xlsx", "exists"), ("a.csv", ".xlsx"), ("no/a.xlsx", "no folder"):
        status, _, error = hader("export", name)
        assert status == 1 and why in error
