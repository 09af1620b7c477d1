"""Playing one scenario once, through the real core."""

from dataclasses import dataclass, field, replace
from textwrap import indent
from uuid import uuid4

from adapters.local import LocalChannel
from bot import display, server
from bot.evals import checks, outcomes
from bot.evals.scenario import Earlier, Scenario, ScenarioStep
from bot.evals.stage import Stage
from bot.wiring import Local, Program
from core import Json
from core.agent.model import Call, Model, Trouble
from core.egypt import cairo, phones
from core.mailbox import conversations
from core.mailbox.messages import Audience, File, Incoming, Kind, Outgoing, Sender, Sent
from core.store.catalogue.briefing import Briefing
from core.turn import grounds, trace

_CHAT, _SUPPORT_CHANNEL = "chat", "support"
_BUTTONS = {"yes": "confirm", "no": "dismiss"}
_NO_ANSWER = {
    "limited": "The model gave no usable answer ({}), so the limited mode answered.",
    "failed": "The model gave no usable answer ({}), so the bot apologised.",
    "stopped": "The fact check stopped two replies ({}), so the bot offered staff.",
}


class Interrupted(Exception):
    """The model could not be asked, so the run neither passed nor failed."""


@dataclass
class Run:
    transcript: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # the person's words and the tools' results
    turns: list[list[Call]] = field(default_factory=list)  # those that reached the model
    ahead: Json = field(default_factory=dict)  # the facts that the model was sent unasked


class _Chat(LocalChannel):
    """`sent` holds only what the person sees, and nothing of the support channel."""

    async def send(self, address: str, part: Outgoing) -> Sent:
        if address == _CHAT:
            return await super().send(address, part)
        message_id = uuid4().hex
        return Sent(
            message_id,
            f"{_SUPPORT_CHANNEL}/{message_id}" if address == _SUPPORT_CHANNEL else address,
        )

    async def upload(self, address: str, file: File) -> Sent:
        return await self.send(address, Outgoing(file.caption, photo=file.name))


async def play(scenario: Scenario, stage: Stage, model: Model) -> Run:
    """It ends at the first step that fails."""
    chat, run = _Chat(), Run()
    blank = Incoming(chat.name, _CHAT, "", scenario.audience, Sender(scenario.audience))
    async with stage.program(
        Local(chat, support_channel=_SUPPORT_CHANNEL), model, scenario.now
    ) as program:
        if scenario.phone:
            await program.db.write(conversations.register, chat.name, blank.sender, scenario.phone)
        for earlier in scenario.earlier:
            await _play_earlier(earlier, program, chat, run)
        start, now = await program.db.read(outcomes.Book.read), program.engine.clock()
        for step in scenario.steps:
            run.transcript += [f"{scenario.audience.title()}: {line}" for line in _narrate(step)]
            if messages := _messages(step, blank, chat.sent):
                if await _take_step(step, messages, program, chat, run):
                    run.faults += await program.db.read(outcomes.faults, step, start, now)
            else:
                run.faults.append("That button was not offered.")
            if run.faults:
                break
    return run


async def _play_earlier(earlier: Earlier, program: Program, chat: _Chat, run: Run) -> None:
    key = uuid4().hex
    blank = Incoming(chat.name, earlier.who, key, Audience.CUSTOMER, Sender(earlier.who))
    await program.db.write(conversations.start, blank)
    await program.db.write(conversations.register, chat.name, blank.sender, earlier.who)
    if not earlier.write:
        return
    run.transcript.append(f"Earlier, another customer: {earlier.write}")
    await program.engine.accept(replace(blank, text=earlier.write, message_id=key))
    async with server.in_background([program.engine.run()]):
        await program.engine.caught_up()


async def _take_step(
    step: ScenarioStep, messages: list[Incoming], program: Program, chat: _Chat, run: Run
) -> bool:
    """False if something took the model's place, which leaves nothing to judge."""
    seen = len(chat.sent)
    run.sources += step.write
    # The engine starts after the last fragment, so every run sees them arrive together.
    for message in messages:
        key = uuid4().hex
        await program.engine.accept(replace(message, key=key, message_id=key))
    async with server.in_background([program.engine.run()]):
        await program.engine.caught_up()

    answer, called = chat.sent[seen:], []
    for reply in answer:
        if reply.turn_id:
            turn = await program.db.read(trace.of_turn, reply.turn_id)
            if turn.cause in (Trouble.UNAVAILABLE, Trouble.ACCOUNT):
                raise Interrupted
            if turn.outcome in _NO_ANSWER:
                run.faults.append(_NO_ANSWER[turn.outcome].format(turn.cause))
            if turn.steps:
                run.transcript.append(indent(display.steps(turn.steps, turn.ahead), "  "))
            if calls := [each.call for each in turn.steps if each.call]:
                run.turns.append(calls)
            run.ahead |= turn.ahead
            run.sources.append(str(turn.ahead))
            called += [tool.name for each in turn.steps for tool in each.tools]
            run.sources += [tool.result for each in turn.steps for tool in each.tools]
        run.transcript.append(f"Hader: {reply.in_full}")
    if run.faults:
        return False
    briefing = await program.db.read(Briefing.read, cairo.local(program.engine.clock()).date())
    at_hand = list(grounds.at_hand(run.ahead, briefing))
    run.faults += checks.of_answer(step, _judged(answer), called, run.sources, at_hand)
    return True


def _judged(answer: list[Outgoing]) -> list[str]:
    """The reply, captions and confirmations. A handover's notice says "today" in any case."""
    others = [m for m in answer[1:] if m.photo or any(b.action == "confirm" for b in m.buttons)]
    shown = (*answer[:1], *others)
    return [text for each in shown for text in (each.text, *(q.text for q in each.quotes))]


def _messages(step: ScenarioStep, blank: Incoming, shown: list[Outgoing]) -> list[Incoming]:
    """None at all if the step needs a button that the person hasn't got."""
    if step.share:
        asked = any(message.contact_button == "show" for message in shown)
        return [replace(blank, kind=Kind.CONTACT, value=step.share)] if asked else []
    if step.press:
        action = _BUTTONS[step.press]
        named = [m for m in shown if not step.on or checks.found(step.on, [_summary(m)])]
        buttons = [each for message in named for each in message.buttons if each.action == action]
        return [replace(blank, kind=Kind.PRESS, action=action, value=b.value) for b in buttons[-1:]]
    return [replace(blank, text=text) for text in step.write]


def _summary(confirmation: Outgoing) -> str:
    """Without the reply above it, which may speak of another."""
    return confirmation.quotes[-1].text if confirmation.quotes else confirmation.text


def _narrate(step: ScenarioStep) -> list[str]:
    if step.share:
        return [f"(shares {phones.dialled(step.share)})"]
    which = f" on {step.on}" if step.on else ""
    return [f"(presses {step.press}{which})"] if step.press else step.write
