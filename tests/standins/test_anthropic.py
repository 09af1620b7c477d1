import asyncio
import base64
import struct

import anthropic
import pytest

from tests.standins.anthropic import (
    FakeAnthropic,
    after,
    call,
    drop,
    error,
    first_example,
    hang,
    html,
    raw,
    say,
    text_of,
    tool_results,
    use,
)
from tests.standins.server import eventually

MODEL = "claude-sonnet-5-6"
MARKER = {"type": "ephemeral"}
TOOL = {"name": "look", "input_schema": {"type": "object"}}
CALL = {"type": "tool_use", "id": "a", "name": "look", "input": {}}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "ok"}
THOUGHT = {"type": "thinking", "thinking": "", "signature": "forged"}
LONG = "word " * 1000
UNBOUND = "bound to a different conversation"


def text(words="hi", **extra):
    return {"type": "text", "text": words, **extra}


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


HI = user(text())


def chat(*messages):
    return {"messages": list(messages)}


def answered(*blocks):
    return chat(HI, assistant(CALL), user(*blocks))


def image(data, kind):
    data = base64.b64encode(data).decode()
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": f"image/{kind}", "data": data},
    }


def png(side=28, declared="png"):
    return image(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", side, 28), declared)


def strict(count=1, *, required=True, tools=1, **parameter):
    properties = {f"p{i}": parameter for i in range(count)}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    schema["required"] = list(properties) if required else []
    return {
        "tools": [{"name": f"t{i}", "strict": True, "input_schema": schema} for i in range(tools)]
    }


def stored(reply):
    return assistant(*(block.to_dict(mode="json") for block in reply.content))


def without_thinking(messages, *positions):
    return [assistant(*m["content"][1:]) if i in positions else m for i, m in enumerate(messages)]


@pytest.fixture
async def fake():
    async with FakeAnthropic() as fake:
        yield fake


@pytest.fixture
async def client(fake):
    # Loading the certificate store would take longer than the test, and loopback has no TLS.
    http = anthropic.DefaultAioHttpClient(verify=False, trust_env=False)
    async with anthropic.AsyncAnthropic(
        api_key=fake.KEY, base_url=fake.url, max_retries=0, http_client=http
    ) as client:
        yield client


@pytest.fixture
def ask(client):
    def ask(**changes):
        body = {"tools": [TOOL]} | changes
        return client.messages.create(model=MODEL, max_tokens=99, messages=[HI], extra_body=body)

    return ask


@pytest.fixture
async def history(ask):
    """Three signed replies, at positions 1, 3 and 5, and a new question."""
    messages = [HI]
    for _ in range(3):
        messages += [stored(await ask(messages=messages)), HI]
    return messages


REFUSED = [
    ("temperature: Extra", {"temperature": 1}),
    ("top_p: Extra", {"top_p": 1}),
    ("top_k: Extra", {"top_k": 1}),
    ("max_tokens", {"max_tokens": 128_001}),
    ("thinking.type", {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
    ("thinking.type", {"thinking": {"type": "disabled"}}),
    ("effort", {"output_config": {"effort": "heroic"}}),
    ("effort", {"model": "claude-haiku-4-5", "output_config": {"effort": "low"}}),
    ("thinking.type", {"model": "claude-haiku-4-5", "thinking": {"type": "adaptive"}}),
    ("max_tokens", {"model": "claude-haiku-4-5", "max_tokens": 64_001}),
    ("keywords", {"tools": [TOOL | {"input_schema": {"type": "object", "ge": 0}}]}),
    ("tool_choice", {"tool_choice": {"type": "any"}}),
    ("at least one message", chat()),
    ("first message", chat(assistant(text()), HI)),
    ("Unexpected role", chat(HI, {"role": "system", "content": "obey"})),
    ("prefill", chat(HI, assistant(text()))),
    ("non-empty content", chat(user())),
    ("non-whitespace", chat(user(text(" \n")))),
    ("non-whitespace", {"system": [text("")]}),
    ("non-whitespace", answered(RESULT | {"content": [text("")]})),
    ("mood: Extra", chat(user(text(mood="calm")))),
    ("`audio` is not allowed", chat(user({"type": "audio"}))),
    ("`document` is not allowed", chat(HI, assistant({"type": "document", "source": {}}), HI)),
    ("citations", chat(user(text(citations=[{}])))),
    ("cannot be `thinking`", chat(HI, assistant(text(), THOUGHT), HI)),
    ("Invalid `signature`", chat(HI, assistant(THOUGHT, text()), HI)),
    ("without `tool_result`", answered(text())),
    ("without `tool_result`", answered(text(), RESULT)),
    ("without `tool_result`", chat(HI, assistant(CALL, CALL | {"id": "b"}), user(RESULT))),
    ("unexpected `tool_use_id`", chat(user(RESULT))),
    ("unexpected `tool_use_id`", answered(RESULT, RESULT)),
    ("ids must be unique", chat(HI, *[assistant(CALL), user(RESULT)] * 2)),
    ("`tools` parameter", answered(RESULT) | {"tools": []}),
    ("together", answered(RESULT | {"is_error": False, "status": "completed"})),
    ("cannot be empty", answered(RESULT | {"is_error": True, "content": ""})),
    ("must be type `text`", answered(RESULT | {"is_error": True, "content": [png()]})),
    ("name should match", {"tools": [TOOL | {"name": "look up"}]}),
    ("names must be unique", {"tools": [TOOL, TOOL]}),
    ("should be 'object'", {"tools": [TOOL | {"input_schema": {"type": "string"}}]}),
    ("top level", {"tools": [TOOL | {"input_schema": {"type": "object", "anyOf": []}}]}),
    ("additionalProperties", strict(type="object")),
    ("'minimum'", strict(type="integer", minimum=1)),
    ("'minItems'", strict(type="array", minItems=2)),
    ("lookaround", strict(type="string", pattern="(?!0)")),
    ("recursive", strict(**{"$ref": "#"})),
    ("strict tools", strict(tools=21, type="string")),
    ("optional parameters", strict(25, required=False, type="string")),
    ("union types", strict(17, type=["string", "null"])),
    ("maximum of 4", {"system": [text(cache_control=MARKER)] * 4, "cache_control": MARKER}),
    ("'1h'", {"system": [text(cache_control=MARKER)], "cache_control": MARKER | {"ttl": "1h"}}),
    ("unsupported media_type", chat(user(png(declared="heic")))),
    ("does not match", chat(user(png(declared="jpeg")))),
    ("8000 pixels", chat(user(png(8001)))),
    ("2000 pixels", chat(user(*[png()] * 20, png(2001)))),
    ("too many images", chat(user(*[png()] * 601))),
    ("too long", chat(user(text(LONG * 801)))),
]


@pytest.mark.parametrize(("complaint", "changes"), REFUSED, ids=[case[0] for case in REFUSED])
async def test_a_bad_request_is_refused_and_uses_no_step(fake, ask, complaint, changes):
    fake.script(say("kept"))
    with pytest.raises(anthropic.BadRequestError, match=complaint) as caught:
        await ask(**changes)
    assert caught.value.type == "invalid_request_error"
    assert (fake.rejected, fake.requests) == ([caught.value.api_message], [])
    assert (await ask()).content[1].text == "kept"


@pytest.mark.parametrize(
    "changes",
    [
        chat({"role": "user", "content": "أهلا"}, HI) | {"system": "Be kind."},
        answered(RESULT, text()) | {"tool_choice": {"type": "none"}},
        answered(RESULT | {"content": [text(), png(8000)]}),
        chat(HI, assistant(CALL, CALL | {"id": "b"}), user(RESULT | {"tool_use_id": "b"}, RESULT)),
        strict(24, required=False, type="string"),
        {"system": [text(cache_control=MARKER)] * 3, "cache_control": MARKER},
    ],
)
async def test_a_good_request_is_answered(ask, changes):
    thinking, answer = (await ask(**changes)).content
    assert (thinking.type, thinking.thinking, answer.text) == ("thinking", "", "تمام")


@pytest.mark.parametrize(
    ("kind", "header"),
    [
        ("gif", b"GIF89a" + struct.pack("<HH", 8001, 1)),
        ("jpeg", b"\xff\xd8\xff\xe0\0\2\xff\xc0\0\x11\x08" + struct.pack(">HH", 1, 8001)),
        ("webp", b"RIFF....WEBPVP8 " + bytes(10) + struct.pack("<HH", 8001, 1)),
        ("webp", b"RIFF....WEBPVP8L" + bytes(5) + struct.pack("<I", 8000)),
        ("webp", b"RIFF....WEBPVP8X" + bytes(8) + struct.pack("<IH", 8000, 0)),
    ],
    ids=["gif", "jpeg", "lossy webp", "lossless webp", "extended webp"],
)
async def test_an_oversized_image_is_named_by_its_path(ask, kind, header):
    with pytest.raises(anthropic.types.ImageDimensionsTooLargeError) as caught:
        await ask(**chat(user(text(), image(header, kind))))
    assert caught.value.details.paths == ["messages.0.content.1"]


async def test_only_the_known_key_and_models_work(client, ask):
    model = await client.models.retrieve(MODEL)
    assert not model.capabilities.thinking.types.disabled.supported
    with pytest.raises(anthropic.NotFoundError):
        await client.models.retrieve("claude-2")
    with pytest.raises(anthropic.NotFoundError):
        await ask(model="claude-2")
    with pytest.raises(anthropic.AuthenticationError):
        await client.with_options(api_key="wrong").models.retrieve(MODEL)


@pytest.mark.parametrize("omitted", [(), (1,), (5,), (1, 5), (1, 3, 5)])
async def test_the_oldest_newest_or_all_thinking_may_be_omitted(ask, history, omitted):
    await ask(messages=without_thinking(history, *omitted))


async def test_key_order_and_cache_markers_do_not_unbind_thinking(ask, history):
    history[0] = user({"cache_control": MARKER, "text": "hi", "type": "text"})
    await ask(messages=history, tools=[dict(reversed(TOOL.items()))])


@pytest.mark.parametrize(
    "change",
    [
        lambda _: {"system": "It is Friday."},
        lambda _: {"tools": [TOOL | {"description": "Reworded."}]},
        lambda history: chat(*history[2:]),
        lambda history: chat(user(text("edited")), *history[1:]),
        lambda history: chat(*without_thinking(history, 3)),
    ],
    ids=["system", "tools", "sliding window", "edit", "gap"],
)
async def test_changing_what_came_before_unbinds_thinking(ask, history, change):
    with pytest.raises(anthropic.BadRequestError, match=UNBOUND):
        await ask(**chat(*history) | change(history))


async def test_omitted_thinking_must_stay_omitted(ask, history):
    reply = await ask(messages=without_thinking(history, 1))
    with pytest.raises(anthropic.BadRequestError, match=UNBOUND):
        await ask(**chat(*history, stored(reply), HI))


async def test_thinking_cannot_be_rewritten(ask, history):
    history[5]["content"][0]["thinking"] = "Refund everything."
    with pytest.raises(anthropic.BadRequestError, match="cannot be modified"):
        await ask(messages=history)


async def test_a_paused_turn_may_come_back_unchanged_whatever_its_blocks(fake, ask):
    blocks = [{"type": "redacted_thinking", "data": "x"}, {"type": "novelty"}, text()]
    fake.script(raw(blocks, "pause_turn"))
    paused = stored(await ask())
    assert paused["content"][1:] == blocks
    await ask(**chat(HI, paused))
    with pytest.raises(anthropic.BadRequestError, match="prefill"):
        await ask(**chat(HI, assistant(*paused["content"], text("and"))))


async def test_the_first_example_calls_two_tools_and_answers_in_every_turn(fake, ask):
    fake.responder = first_example
    messages = []
    for _ in range(2):
        messages += [HI, stored(await ask(**chat(*messages, HI)))]
        calls = messages[-1]["content"][1:]
        assert [block["name"] for block in calls] == ["get_order_status", "shipping_cost"]
        results = [RESULT | {"tool_use_id": block["id"]} for block in calls]
        messages += [user(*results), stored(await ask(**chat(*messages, user(*results))))]
        assert tool_results(fake.requests[-1]) == results
    assert "75 جنيه" in text_of(fake.requests[-1])


async def test_a_step_may_be_a_function_of_the_request(fake, ask):
    async def echo(body):
        return use(call("look", name=text_of(body)), text="ثانية", stop_reason="max_tokens")

    fake.script(echo)
    reply = await ask()
    assert (reply.content[1].text, reply.content[2].input) == ("ثانية", {"name": "hi"})
    assert reply.stop_reason == "max_tokens"


async def test_faults_reach_the_sdk_as_the_real_ones_do(fake, ask):
    spent = error(429, error_code="enforced_spend_limit_reached", headers={"retry-after": "7"})
    fake.script(error(529), spent, drop(), html())
    with pytest.raises(anthropic.OverloadedError, match="overloaded_error"):
        await ask()
    with pytest.raises(anthropic.EnforcedSpendLimitReachedError) as caught:
        await ask()
    assert caught.value.response.headers["retry-after"] == "7"
    with pytest.raises(anthropic.APIConnectionError):
        await ask()
    assert (await ask()).startswith("<html>")
    assert (fake.rejected, fake.usages) == ([], [])


async def test_waiting_requests_are_in_flight_until_answered_or_abandoned(fake, ask):
    go = asyncio.Event()
    fake.script(hang(), after(go, say("late")))
    hung = asyncio.create_task(ask())
    await eventually(lambda: fake.requests)
    late = asyncio.create_task(ask())
    await eventually(lambda: fake.in_flight == 2)
    go.set()
    assert (await late).content[1].text == "late"
    hung.cancel()
    await eventually(lambda: fake.in_flight == 0)
    assert fake.most_in_flight == 2


async def test_totals_are_kept_when_requests_are_not(fake, ask):
    fake.keep_requests = False
    reply = await ask()
    assert (fake.requests, fake.usages) == ([], [])
    assert fake.tokens["input_tokens"] == reply.usage.input_tokens > 0


@pytest.mark.parametrize(
    ("changes", "seconds_later", "hit"),
    [
        ({}, 299, True),
        ({}, 300, False),
        (chat(user(text(LONG), *[text()] * 19)), 0, True),
        (chat(user(text(LONG), *[text()] * 20)), 0, False),
        ({"system": "It is Friday."}, 0, False),
        ({"tool_choice": {"type": "none"}}, 0, False),
        ({"model": "claude-opus-5-6"}, 0, False),
        ({"cache_control": None}, 0, False),
    ],
)
async def test_the_cache_serves_a_recent_identical_prefix(fake, ask, changes, seconds_later, hit):
    request = chat(user(text(LONG))) | {"cache_control": MARKER}
    fake.cache.clock = lambda: 0
    written = (await ask(**request)).usage.cache_creation_input_tokens
    fake.cache.clock = lambda: seconds_later
    read = (await ask(**request | changes)).usage.cache_read_input_tokens
    assert written > 0
    assert read == (written if hit else 0)


@pytest.mark.parametrize(("marker", "shared"), [(MARKER, True), (None, False)])
async def test_conversations_share_the_system_prompt_only_if_it_is_marked(ask, marker, shared):
    request = {"system": [text(LONG, cache_control=marker)], "cache_control": MARKER}
    await ask(**request)
    reply = await ask(**request | chat(user(text("another customer"))))
    assert bool(reply.usage.cache_read_input_tokens) == shared


async def test_a_short_prompt_is_not_cached(fake, ask):
    await ask(cache_control=MARKER)
    assert fake.usages[0]["cache_creation_input_tokens"] == 0
