"""The agent loop. Claude chooses the tools, and `stop_reason` alone decides whether to go on."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from core.agent import prices
from core.agent.model import Call, Model, ModelError, Reply, Request, Trouble
from core.agent.toolbox import Toolbox, ToolResult
from core.agent.transcript import MAX_TOKENS, Transcript

MAX_STEPS = 10
DEADLINE_SECONDS = 90
_TEST_SECONDS = 7
_TOKENS_A_TOOL = 250
_FACTS_TOKENS = 1_000
_PHOTO_TOKENS = 2_000
_CHARACTERS_A_TOKEN = 2
_BYTES_A_TOKEN = 4


@dataclass(frozen=True)
class Agent:
    model: Model
    system: str
    tools: Toolbox


@dataclass(frozen=True)
class UsedTools:
    """The caller commits the step and adds it to the transcript."""

    reply: Reply
    results: list[ToolResult]


@dataclass(frozen=True)
class Answered:
    """A caller that can't use the answer says why in the transcript, and asks for the next step."""

    reply: Reply


@dataclass(frozen=True)
class Retrying:
    """A call went wrong, and the next one has the remedy."""


@dataclass(frozen=True)
class Failed:
    trouble: Trouble
    cause: str = ""


_TROUBLE_OF_STOP: dict[str | None, Trouble] = {
    "max_tokens": Trouble.CUT,
    "model_context_window_exceeded": Trouble.TOO_LONG,
    "refusal": Trouble.REFUSED,
    "schema_enforcement_failed": Trouble.GARBLED,
    # These three get here only when the content contradicts them.
    "tool_use": Trouble.GARBLED,
    "end_turn": Trouble.EMPTY,
    "stop_sequence": Trouble.EMPTY,
}

# Each is tried once a turn. A trouble that has none ends the turn.
_REMEDIES: dict[Trouble, Callable[[Transcript], None]] = {
    Trouble.CUT: Transcript.raise_limit,
    Trouble.EMPTY: Transcript.ask_to_continue,
    Trouble.GARBLED: lambda _: None,  # the same request may go well
    Trouble.STALE_THINKING: Transcript.drop_thinking,
    Trouble.TOO_LONG: Transcript.drop_earlier_turns,
    Trouble.REJECTED: Transcript.drop_earlier_turns,
}


async def run(
    agent: Agent, transcript: Transcript, context: object
) -> AsyncIterator[UsedTools | Answered | Retrying | Failed]:
    """What came of each call, for as long as the caller asks. It ends only with `Failed`."""
    deadline = asyncio.get_running_loop().time() + DEADLINE_SECONDS
    remedies = dict(_REMEDIES)
    while len(transcript.calls) < MAX_STEPS:
        try:
            reply = await _ask(agent, transcript, deadline)
            match reply.call.stop_reason:
                case "tool_use" if reply.tool_calls:
                    yield UsedTools(reply, await agent.tools.run_all(reply.tool_calls, context))
                case "pause_turn" if not reply.tool_calls:
                    yield UsedTools(reply, [])
                case "end_turn" | "stop_sequence" if reply.text and not reply.tool_calls:
                    yield Answered(reply)
                case stop:
                    raise ModelError(_TROUBLE_OF_STOP.get(stop, Trouble.UNKNOWN_STOP), str(stop))
        except ModelError as error:
            if error.trouble not in remedies:
                yield await _failure(agent, transcript, error)
                return
            remedies.pop(error.trouble)(transcript)
            yield Retrying()
    yield Failed(Trouble.STEP_CAP)


def likely_cost(agent: Agent, transcript: Transcript) -> int:
    """In microdollars, on the high side: four calls, with nothing cached before the first."""
    characters = sum(len(str(each.blocks)) for each in (*transcript.earlier, *transcript.entries))
    shared = (
        _TOKENS_A_TOOL * len(agent.tools.schemas) + len(agent.system.encode()) // _BYTES_A_TOKEN
    )
    tokens = shared + _FACTS_TOKENS + characters // _CHARACTERS_A_TOKEN
    tokens += _PHOTO_TOKENS * len(transcript.photos)
    return prices.microdollars(agent.model.name, 0, tokens, 3 * tokens, 2_000, for_an_hour=shared)


async def make_test_call(agent: Agent) -> Call:
    """The agent's own request, with nobody's words in it. What fails it fails every call."""
    greeting = [{"role": "user", "content": "Hi"}]
    request = Request(agent.system, agent.tools.schemas, greeting, 16, _TEST_SECONDS)
    try:
        return (await agent.model.reply(request)).call
    except ModelError as error:
        if error.trouble == Trouble.REJECTED:
            raise ModelError(Trouble.ACCOUNT, "rejected") from None
        raise


async def _failure(agent: Agent, transcript: Transcript, error: ModelError) -> Failed:
    """A rejection looks the same whether this one message is at fault or every request is."""
    if error.trouble == Trouble.REJECTED:
        try:
            transcript.calls.append(await make_test_call(agent))
        except ModelError as of_test:
            if of_test.trouble == Trouble.ACCOUNT:
                error = of_test
    return Failed(error.trouble, str(error))


async def _ask(agent: Agent, transcript: Transcript, deadline: float) -> Reply:
    messages = transcript.messages()
    # A long reply is slow. The turn's deadline ends it first, so it is never taken for an outage.
    seconds = DEADLINE_SECONDS if transcript.max_tokens > MAX_TOKENS else None
    request = Request(agent.system, agent.tools.schemas, messages, transcript.max_tokens, seconds)
    try:
        async with asyncio.timeout_at(deadline):
            reply = await agent.model.reply(request)
    except TimeoutError:
        raise ModelError(Trouble.DEADLINE, "the turn took too long") from None
    transcript.calls.append(reply.call)
    return reply
