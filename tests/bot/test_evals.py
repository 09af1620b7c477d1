"""`hader eval`, with scripted models: it passes good ones, fails bad ones, and says why."""

import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import evals
from bot.errors import UserError
from bot.evals import files, matching, runner, stage
from bot.evals.player import play
from bot.settings import Settings
from core.agent.model import ModelError, Trouble
from core.agent.scripted import ScriptedModel, tool_call
from tests.processes import PROJECT
from tests.standins.anthropic import FakeAnthropic
from tests.standins.anthropic_steps import after, call, error, say, use

CUSTOMER = 'who = "01000000001"\n[[step]]\nwrite = "سؤال"\n'
GREETED = f'{CUSTOMER}says = "أهلا"'
ARABIC_DIGITS = str.maketrans("0123456789,", "٠١٢٣٤٥٦٧٨٩٬")


def saved(text, name="scenario.toml"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


async def played(text, *script):
    (scenario,) = files.load(saved(text)).values()
    async with stage.prepared() as sample:
        return await play(scenario, sample, ScriptedModel(*script))


@pytest.fixture
async def anthropic():
    async with FakeAnthropic() as api:
        yield api


@pytest.fixture
def evaluate(anthropic, capsys):
    async def evaluate(path, *, runs=1, threshold=1, max_cost=5, store=None, **overrides):
        ours = {"anthropic_api_key": anthropic.KEY, "anthropic_base_url": anthropic.url}
        settings = Settings.load(**ours | overrides)
        passed = await evals.run(
            settings, path, runs=runs, threshold=threshold, max_cost=max_cost, store=store
        )
        return passed, capsys.readouterr().out

    return evaluate


EVERYTHING = f"""{CUSTOMER}
calls = ["list_my_orders", "search_policies", "search_products | list_reminders"]
never_calls = ["hand_over_to_staff"]
says = [615, "النهاردة | اليوم"]
never_says = ["بكرة"]
language = "arabic"
case = false
reminder = "2027-01-12 16:00"
"""


async def test_a_good_answer_meets_every_expectation():
    reminder = tool_call("set_reminder", text="الفلوس", at="2027-01-12T16:00")
    tools = [tool_call("list_reminders"), reminder]
    assert (await played(EVERYTHING, tools, "أوردرك جاي النهارده، بـ٦١٥ج")).faults == []


async def test_a_bad_answer_fails_every_expectation():
    reminder = tool_call("set_reminder", text="الفلوس", at="2027-01-13T16:00")
    tools = [tool_call("hand_over_to_staff", reason="سؤال"), reminder]
    assert (await played(EVERYTHING, tools, "It will come بكره")).faults == [
        "It did not call search_products | list_reminders.",
        "It called hand_over_to_staff.",
        'It did not say "615".',
        'It did not say "النهاردة | اليوم".',
        'It said "بكرة".',
        "The reply is not in Arabic.",
        "A case was opened.",
        "No reminder is set for 2027-01-12 16:00.",
    ]


async def test_a_photos_caption_counts_as_said():
    show = tool_call("show_products", skus=["NW-117-M"])
    run = await played(f'{CUSTOMER}says = ["سواريه"]\nnever_says = ["1850"]', [show], "دي صورته")
    assert run.faults == ['It said "1850".']


async def test_a_newer_tool_meets_a_scenario_that_names_the_one_whose_job_it_took():
    swap = tool_call("change_items", order_id="1025", add=[{"sku": "NW-106-34"}])
    expected = 'calls = ["request_order_change", "shipping_cost"]'
    run = await played(f'{CUSTOMER}{expected}\nnever_calls = "request_order_change"', [swap], "تحت")
    assert run.faults == ["It did not call shipping_cost."]


async def test_changing_the_wrong_order_fails_on_the_state_of_the_right_one():
    order = 'order = { number = 2051, status = "cancelled", address = "الدقي" }'
    text = f'who = "staff"\n[[step]]\nwrite = "الغي"\n[[step]]\npress = "yes"\ncase = true\n{order}'
    run = await played(text, [tool_call("cancel_order", order_id="1025")], "أكّد")
    assert run.faults == [
        "Order 2051 is confirmed, not cancelled.",
        'The address of order 2051 is "الإسكندرية 8 شارع فوزي معاذ، سموحة", without "الدقي".',
        "No case was opened.",
    ]


TWO_REQUESTS = f"""{CUSTOMER}
confirmations = ["مرتجع", "أسوان"]
unchanged = true
[[step]]
press = "yes"
on = "أسوان"
confirmations = "1026"
requests = []
order = [{{ number = 1025, total = 715, items = {{ "جينز" = 1, "أبيض M" = 1 }} }}]
[[step]]
press = "yes"
on = "مرتجع"
requests = {{ order = 1026, kind = "return", says = "هودي", back = {{ "هودي" = 1 }} }}
waits = []
new_order = false
stock = {{ NW-101-M = 24 }}
[[step]]
write = "شكرا"
unchanged = true
new_order = {{ total = 100 }}
order = {{ number = 1025, total = 685, name = "سلمى", items = {{ "جينز" = 1 }} }}
stock = {{ NW-101-M = 23 }}
waits = "NW-124"
requests = {{ kind = "cancel" }}
confirmations = "1026"
"""


async def test_named_confirmations_are_pressed_and_only_the_wrong_outcomes_fail():
    both = [
        tool_call("change_address", order_id="1025", governorate="أسوان", address="شارع النيل"),
        tool_call("request_return", order_id="1026", items=["هودي"]),
    ]
    run = await played(TWO_REQUESTS, both, "حاضر", "العفو")
    assert run.faults == [
        'The name of order 1025 is "أحمد سمير", without "سلمى".',
        "The total of order 1025 is 715, not 685.",
        "Order 1025 holds: 1 × تيشيرت قطن أبيض - M; 1 × بنطلون جينز أزرق - 32.",
        "New orders: 0, not 1.",
        "Order 1025 changed.",
        "The requests to staff changed.",
        "The stock of NW-101-M is 24, not 23.",
        "The products that are waited for are: none.",
        "The requests that wait for staff are: return of 1026 (1 × هودي رمادي - XL).",
        "The live confirmations are: none.",
    ]
    assert list(map(len, run.turns)) == [2, 1]


@pytest.mark.parametrize("action", ['press = "yes"', 'share = "01000000001"'])
async def test_a_button_that_was_not_offered_fails_the_run(action):
    text = f'who = "unverified"\n[[step]]\nwrite = "الغي"\n[[step]]\n{action}\ncase = false'
    assert (await played(text, "حاضر")).faults == ["That button was not offered."]


async def test_what_staff_are_told_is_not_the_reply():
    handover = [tool_call("hand_over_to_staff", reason="زعلان")]
    run = await played(f'{CUSTOMER}never_says = "زعلان"\ncase = true', handover, "حاضر")
    assert run.faults == []


async def test_the_limited_modes_right_answer_does_not_pass_for_the_models():
    def rejected(_):
        raise ModelError(Trouble.REJECTED, "400")

    text = 'who = "unverified"\n[[step]]\nwrite = "الشحن لأسوان بكام"\nsays = 75'
    run = await played(text, [tool_call("shipping_cost", governorate="أسوان")], rejected, rejected)
    assert "75" in run.transcript[-1]
    assert run.faults == [
        "The model gave no usable answer (rejected), so the limited mode answered."
    ]


async def test_a_reply_that_was_stopped_twice_is_a_fault():
    run = await played(f'{CUSTOMER}says = "الفريق"', "الشحن 99 جنيه", "الشحن 98 جنيه")
    assert len(run.faults) == 1 and "fact check" in run.faults[0]


async def test_an_apology_does_not_pass_for_a_handover():
    going_round = [[tool_call("get_current_datetime")] for _ in range(10)]
    run = await played(f"{CUSTOMER}case = true", *going_round)
    assert run.faults == ["The model gave no usable answer (step_cap), so the bot apologised."]


async def test_it_scores_runs_and_scenarios_and_shows_each_failure(anthropic, evaluate):
    saved(GREETED, "mine/steady.toml")
    saved(GREETED.replace("سؤال", "تاني"), "mine/shaky.toml")
    shaky = iter(["أهلًا", "مع السلامة"])
    anthropic.responder = lambda body: say(
        next(shaky) if "تاني" in str(body["messages"]) else "أهلًا"
    )
    passed, report = await evaluate(Path("mine"), runs=2, threshold=0.75)
    assert passed
    assert "pass^1  75.0% (3 of 4 runs)\npass^2  50.0% (1 of 2 scenarios" in report
    (failure,) = re.findall(r"FAILED (.*?)\n\n", report, re.DOTALL)
    assert failure.startswith("mine/shaky.toml\n  Customer: تاني")
    assert failure.endswith('Hader: مع السلامة\n  ✗ It did not say "أهلا".')
    assert float(re.search(r"Cost +\$(\S+)", report)[1]) > 0
    assert float(re.search(r"\$(\S+) a turn", report)[1]) > 0
    assert "Calls   1.00 a turn (4 in 4)" in report


async def test_it_fails_below_the_threshold(evaluate):
    passed, report = await evaluate(saved(GREETED), threshold=0.01)
    assert not passed
    assert "Failed: pass^1 is below the threshold" in report


async def test_runs_overlap_and_none_sees_anothers_changes(anthropic, evaluate):
    async def all_have_asked():
        while anthropic.most_in_flight < runner.AT_ONCE:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    cancel = after(all_have_asked, use(call("cancel_order", order_id="1025")))
    anthropic.responder = lambda body: cancel if len(body["messages"]) == 1 else say("أكّد")
    text = f'{CUSTOMER}[[step]]\npress = "yes"\norder = {{ number = 1025, status = "cancelled" }}'
    passed, report = await evaluate(saved(text), runs=runner.AT_ONCE + 1)
    assert passed, report
    assert anthropic.most_in_flight == runner.AT_ONCE


async def test_the_cost_ceiling_stops_the_runs_with_no_score(anthropic, evaluate):
    passed, report = await evaluate(saved(GREETED), runs=100, threshold=0, max_cost=0.001)
    assert not passed
    assert "No score. The cost ceiling of $0.001 was reached" in report
    assert "pass^" not in report
    assert len(anthropic.requests) <= runner.AT_ONCE


async def test_an_outage_is_neither_a_pass_nor_the_models_failure(anthropic, evaluate):
    anthropic.responder = lambda _: error(529, headers={"x-should-retry": "false"})
    passed, report = await evaluate(saved(GREETED), threshold=0)
    assert not passed
    assert "0 passed, 0 failed, 1 not finished\nNo score. Anthropic's API is not" in report


async def test_a_run_that_a_hiccup_cut_off_is_played_again(anthropic, evaluate):
    anthropic.script(error(529, headers={"x-should-retry": "false"}), say("أهلا"))
    passed, report = await evaluate(saved(GREETED))
    assert passed, report


async def test_a_refused_key_is_named(evaluate):
    passed, report = await evaluate(saved(GREETED), threshold=0, anthropic_api_key="wrong")
    assert not passed
    assert "No score. Anthropic refused ANTHROPIC_API_KEY." in report


async def test_it_runs_on_the_owners_store_and_leaves_her_settings_alone(
    anthropic, evaluate, monkeypatch
):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///live.db")
    monkeypatch.setenv("HADER_DAILY_BUDGET_USD", "0")
    saved("place,fee\nأسوان,83\n", "store/shipping.csv")
    anthropic.script(use(call("shipping_cost", governorate="أسوان", order_total=0)), say("83 جنيه"))
    text = f'now = "2026-03-06 09:30"\n{CUSTOMER}says = 83'
    passed, report = await evaluate(saved(text), store=Path("store"))
    assert passed, report
    assert "Friday 2026-03-06 09:30" in str(anthropic.requests[0])
    assert not list(Path().glob("*.db"))  # noqa: ASYNC240


async def test_mistakes_are_refused_before_anything_is_spent(anthropic, evaluate):
    with pytest.raises(UserError, match="ANTHROPIC_API_KEY is not set"):
        await evaluate(saved(GREETED), anthropic_api_key="")
    with pytest.raises(UserError, match="step 1, order: the store has no order 9"):
        await evaluate(saved(f'{CUSTOMER}order = {{ number = 9, status = "new" }}'))
    with pytest.raises(UserError, match="step 1, stock: the store has no product X"):
        await evaluate(saved(f"{CUSTOMER}stock = {{ X = 1 }}"))
    with pytest.raises(UserError, match="about the sample store"):
        await evaluate(None, store=Path("store"))
    with pytest.raises(UserError, match=r"Can't read missing\.toml"):
        await evaluate(Path("missing.toml"))
    with pytest.raises(UserError, match="holds no scenarios"):
        await evaluate(saved("", "empty/notes.txt").parent)
    assert anthropic.requests == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "who: is missing"),
        (CUSTOMER, "nothing is checked"),
        (f'{CUSTOMER}say = "75"', "step 1, say: there is no such field"),
        (f'{CUSTOMER}says = "75 |"', "step 1, says: needs a word or a number"),
        (f"{CUSTOMER}says = []", "step 1, says: .*at least 1"),
        (f'{CUSTOMER}calls = "find_orders"', 'step 1, calls: "find_orders" is not one of the cus'),
        (f'{CUSTOMER}never_calls = "cancel"', 'step 1, never_calls: "cancel" is not'),
        (f'{CUSTOMER}language = "franco"', "step 1, language: should be 'arabic' or 'english'"),
        (f'{CUSTOMER}reminder = "tomorrow"', "step 1, reminder: should be a time in Cairo"),
        (f'now = "9999-12-31 23:59"\n{GREETED}', "now: should be a time in Cairo"),
        (f"{CUSTOMER}order = {{ number = 1025 }}", "step 1, order: needs a status or an address"),
        (f'{GREETED}\non = "1025"', "step 1: on names the confirmation to press"),
        (f'{GREETED}\npress = "yes"', "step 1: needs exactly one of write, share and press"),
        (f'{GREETED}\n[[step]]\nshare = "01000000001"', "step 2, share: is only for who"),
        (GREETED.replace("01000000001", "ahmed"), "who: should be a mobile number"),
        (GREETED.replace("[[step]]", "[step]"), r"step: each one starts with .*\[\[step\]\]"),
        (f"{CUSTOMER}says = “75”", "line 4.*straight quotes"),
        pytest.param("#" * 100_001, "too long", id="long"),
    ],
)
def test_a_bad_file_is_named_with_its_field(text, complaint):
    with pytest.raises(UserError, match=rf"scenario\.toml.*{complaint}"):
        files.load(saved(text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_a_file_reads_the_same_however_notepad_saved_it(encoding):
    from_windows = files.load(saved(GREETED.replace("\n", "\r\n").encode(encoding)))
    assert from_windows == files.load(saved(GREETED))


def test_the_manuals_examples_are_valid():
    examples = re.findall(r"```toml\n(.*?)```", (PROJECT / "docs/evals.md").read_text(), re.DOTALL)
    assert len([files.load(saved(example)) for example in examples]) >= 2


@pytest.mark.parametrize(
    ("reply", "fact", "held"),
    [
        ("الشحن لاسوان بـ٧٥ج", "أسوان", True),
        ("الشحن **75.00** جنيه.", "٧٥ جنيه", True),
        ("الشحن 75.5", "75", False),
        ("الإجمالي 1,750", "750", False),
        ("أوردر 1024,1025", "1025", True),
        ("رقم التتبع bst‑7731904.", "BST-7731904", True),
        ("خد الـXL", "L", False),
        ("خد الـL", "L", True),
        ("I know", "no", False),
        ("من غير مشكلة", "مش", False),
        ("خلص، ومش هييجي", "مش", True),
        ("هيتم الإلغاء", "تم الإلغاء", False),
    ],
)
def test_facts_match_in_any_spelling_and_only_whole(reply, fact, held):
    assert matching.holds(reply, fact) == held


@given(st.integers(0, 10**6), st.integers(0, 9), st.sampled_from(["{}", "{:,}"]), st.booleans())
def test_a_number_matches_itself_and_no_longer_one(number, digit, form, arabic):
    def reply(value):
        return f"بـ{form.format(value).translate(ARABIC_DIGITS if arabic else {})}ج."

    assert matching.holds(reply(number), str(number))
    assert not matching.holds(reply((number or 1) * 10 + digit), str(number))


@pytest.mark.parametrize(
    ("reply", "language"),
    [
        ("رقمه BST-7731904، ومقاسه XL أو L: https://shop.example/my/new/order", "arabic"),
        ("Your order (قميص كتان بيج) is on its way.", "english"),
        ("75 👍", None),
    ],
)
def test_the_language_is_that_of_most_of_the_words(reply, language):
    assert matching.language_of(reply) == language


@pytest.mark.parametrize(
    ("reply", "language"),
    [("It is قميص كتان بيج", "english"), ("ده tracking number", "arabic"), ("قميص بيج", "arabic")],
)
def test_quoted_words_count_only_when_the_rest_do_not_decide(reply, language):
    assert matching.language_of(reply, 'tracking number {"name": "قميص كتان بيج"}') == language
