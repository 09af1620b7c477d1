"""Asking one question, or running one tool, with no chat platform."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from adapters.local import LocalChannel
from bot import server
from bot.errors import UserError
from bot.settings import Settings
from bot.wiring import Local, wire
from core import Json
from core.agent.model import Model
from core.agent.scripted import tool_call
from core.agent.toolbox import ToolFunction, ToolResult
from core.context import Context
from core.egypt import phones
from core.mailbox import conversations
from core.mailbox.conversations import Conversation
from core.mailbox.leases import Lease
from core.mailbox.messages import Audience, Incoming, Sender
from core.store import profile
from core.turn import trace
from core.turn.trace import Step


@dataclass(frozen=True)
class Answer:
    text: str
    steps: list[Step]
    ahead: Json = field(default_factory=dict)  # the facts that went with the question


async def ask(
    text: str,
    *,
    sample: bool = False,
    phone: str | None = None,
    staff: bool = False,
    conversation: str | None = None,
    database_url: str | None = None,
    model: Model | None = None,
    tools: Sequence[ToolFunction] = (),
) -> Answer:
    """One turn, as `hader ask` takes it. Settings come from the environment and `.env`."""
    if not text.strip():
        raise UserError("There is no question. Put it in quotes after `hader ask`.")
    settings = Settings.load(**{"database_url": database_url} if database_url else {})
    audience, phone = _identity(phone, staff)
    sender = Sender(phone or audience)
    # A name belongs to whoever asks, so that one customer's history never reaches another.
    address = f"{sender.id}/{conversation or uuid4().hex}"
    channel = LocalChannel()
    question = Incoming(channel.name, address, uuid4().hex, audience, sender, text=text)
    local = Local(channel, address=address)

    async with wire(settings, sample=sample, local=local, model=model, extra_tools=tools) as hader:
        if phone:
            await hader.db.write(conversations.register, channel.name, sender, phone)
        await hader.engine.accept(question)
        async with server.in_background([hader.engine.run()]):
            await hader.engine.caught_up(
                await hader.db.read(conversations.find, channel.name, address)
            )
        turns = [message.turn_id for message in channel.sent if message.turn_id]
        last = await hader.db.read(trace.of_turn, turns[-1]) if turns else None
    text = "\n\n".join(message.in_full for message in channel.sent)
    return Answer(text, last.steps, last.ahead) if last else Answer(text, [])


async def run_tool(
    name: str, arguments: Json, *, sample: bool, phone: str | None, staff: bool
) -> ToolResult:
    """What the model would get. The tool's effect, if it has one, is not carried out."""
    audience, phone = _identity(phone, staff)
    settings = Settings.load()
    async with wire(settings, sample=sample, local=Local(LocalChannel())) as hader:
        nowhere = Conversation(0, LocalChannel.name, "", audience, None, None, phone, None)
        no_turn = 0, hader.engine.clock(), Lease(0, 0, 0, 0)
        store, worker = await hader.db.read(profile.load), hader.worker
        context = Context(nowhere, Sender(phone or audience), *no_turn, store, worker.services)
        return await worker.tools[audience].run(tool_call(name) | {"input": arguments}, context)


def mobile(text: str) -> str:
    if phone := phones.mobile(text):
        return phone
    raise UserError(f"{text} is not a mobile number. Write it like 01000000001.")


def _identity(phone: str | None, staff: bool) -> tuple[Audience, str | None]:
    if phone and staff:
        raise UserError("Ask as a customer (--phone) or as staff (--staff), not both.")
    return Audience.STAFF if staff else Audience.CUSTOMER, None if phone is None else mobile(phone)
