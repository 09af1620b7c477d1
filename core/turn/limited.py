"""Answers without the model: order status, shipping prices and a person, by the same tools."""

import json

from core import Json
from core.agent.model import Trouble
from core.agent.scripted import tool_call
from core.agent.toolbox import Toolbox, ToolResult
from core.agent.transcript import Author
from core.context import Response
from core.egypt.arabic import normalise
from core.mailbox.messages import Button, Outgoing
from core.tools import orders, shipping
from core.turn import mentions
from core.turn.state import Turn
from core.wording import customer
from core.wording import limited as words
from core.wording.orders import describe

MENU = (
    Button(customer.MY_ORDERS_BUTTON, "my_orders"),
    Button(customer.SHIPPING_BUTTON, "shipping"),
    Button(customer.PERSON_BUTTON, "human"),
)


async def answer(turn: Turn, tools: Toolbox, why: Trouble | None) -> Response:
    """Looks up what the question names, and says that it understands no more than that.

    `why` is None when there is no model to ask.
    """
    context, asked = turn.context, [*turn.asked_before, *turn.messages]
    forwards = (each for message in asked for each in message.citations if each.kind == "forward")
    text = "\n".join([*(message.words for message in asked), *(each.text for each in forwards)])
    named = mentions.find(text)
    calls = [tool_call("get_order_status", order_id=number) for number in named.orders]
    calls += [
        tool_call(
            "shipping_cost",
            governorate=shipping.full_name(match.place),
            order_total=named.amount or "0",
        )
        for match in named.places
        if match.place
    ]
    if context.is_staff:
        calls += _staff_calls(text, named.mobiles)
    elif named.asks_for_orders and not named.orders:
        calls.append(tool_call("list_my_orders"))
    facts = await _look_up(turn, tools, calls)
    facts += [
        words.WHICH_OF.format(places="، ".join(map(shipping.full_name, match.candidates)))
        for match in named.places
        if match.candidates and not match.place
    ]
    if context.is_staff:
        reply = Outgoing("\n\n".join([*facts, f"{words.NOTICE} {words.WHAT_STAFF_CAN_TRY}"]))
    else:
        if any(each.kind == "image" for message in asked for each in message.attachments):
            facts.append(words.PHOTO_NOT_SEEN)
        hint = "" if calls or facts else f" {words.WHAT_TO_TRY}"
        closing = f"{words.NOTICE}{hint}\n{words.FOR_ANYTHING_ELSE.format(call_us=context.call_us)}"
        reply = Outgoing("\n\n".join([*facts, closing]), buttons=MENU)
    return Response([reply], outcome="limited", cause=why or "no_key")


async def my_orders(turn: Turn, tools: Toolbox) -> Response:
    turn.record_messages()
    facts = await _look_up(turn, tools, [tool_call("list_my_orders")])
    return Response([Outgoing(text) for text in facts])


def asks_for_check(turn: Turn) -> bool:
    """The bare word never waits for the model, which may be the very thing that is broken.

    With a number, as in «افحص 1024», it is a question about something else.
    """
    commands = {words.STAFF_COMMANDS.get(normalise(message.words)) for message in turn.messages}
    return turn.context.is_staff and commands == {"check"}


async def check_setup(turn: Turn, tools: Toolbox) -> Response:
    """The tool announces its own findings, so there is something to say only if it failed."""
    failures = await _look_up(turn, tools, [tool_call("check_setup")])
    return Response([Outgoing(text) for text in failures])


def _staff_calls(text: str, mobiles: list[str]) -> list[Json]:
    """Staff need the switches most when the model can't answer."""
    said = " ".join(word for word in normalise(text).split() if not word.isdecimal())
    match words.STAFF_COMMANDS.get(said), mobiles:
        case ("pause" | "resume") as command, []:
            return [tool_call("pause_model", paused=command == "pause")]
        case ("mute" | "unmute") as command, [phone]:
            return [tool_call("mute_customer", phone=phone, muted=command == "mute")]
    return [tool_call("find_orders", query=phone) for phone in mobiles]


async def _look_up(turn: Turn, tools: Toolbox, calls: list[Json]) -> list[str]:
    if not calls:
        return []
    results = await tools.run_all(calls, turn.context)
    await turn.save_step(Author.CODE, calls, results)
    staff = turn.context.is_staff
    lines = (_in_words(call, result, staff) for call, result in zip(calls, results, strict=True))
    return [line for line in lines if line]


def _in_words(call: Json, result: ToolResult, staff: bool) -> str:
    if result.is_error:
        no_order = words.NO_SUCH_ORDER_FOR_STAFF if staff else words.NO_SUCH_ORDER
        known_errors = {
            orders.UNVERIFIED: "",  # the tool has asked for their phone
            orders.NOT_FOUND: no_order,
            orders.NOT_THEIRS: no_order,
            shipping.NO_RATE: words.NO_FEE,
        }
        return known_errors.get(result.content, words.LOOKUP_FAILED).format_map(call["input"])
    facts = json.loads(result.content)
    match call["name"]:
        case "get_order_status":
            return describe(facts)
        case "shipping_cost":
            return _fee(facts)
        case "list_my_orders" | "find_orders":
            return "\n\n".join(map(describe, facts["orders"])) or words.NO_ORDERS
    return ""  # the tool has made a confirmation or an announcement


def _fee(facts: Json) -> str:
    sentences = [words.FEE if facts["fee"] else words.FREE]
    if facts["fee"] and "free_from" in facts:
        sentences.append(words.FREE_FROM)
    fee = " ".join(sentences).format_map(facts)
    return f"{fee} {words.delivery_time(facts['days'])}" if "days" in facts else fee
