"""Checking the key and the model."""

from typing import TYPE_CHECKING

from adapters.finding import Finding
from core.agent import loop, prices
from core.agent.model import ModelError
from core.agent.toolbox import Toolbox
from core.tools import sets
from core.wording.faults import fault_of
from core.wording.importing import Text

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

PART = Text("Model", "الموديل (Claude)")

_RECORD_SECONDS = 5

_NO_KEY = Finding(
    PART,
    "warning",
    Text(
        "There is no key, so the limited mode answers.",
        "مفيش مفتاح، فالبوت بيرد بالوضع المحدود بس.",
    ),
    Text(
        "Make a key at platform.claude.com and set ANTHROPIC_API_KEY.", fault_of("key").fix.arabic
    ),
)
_FIX_OLD = Text(
    "Set HADER_MODEL to a newer model.",
    "اكتبوا في خانة HADER_MODEL اسم موديل أحدث من platform.claude.com.",
)
_FIX_PRICE = Text(
    "Update Hader, or allow for it in HADER_DAILY_BUDGET_USD.",
    "لو الميزانية بتخلص بدري، زوّدوها من خانة HADER_DAILY_BUDGET_USD.",
)


async def check(client: "AsyncAnthropic | None", name: str, *, test_call: bool) -> list[Finding]:
    if client is None:
        return [_NO_KEY]
    from core.agent.claude import Claude

    claude = Claude(client, name)
    async with client:
        try:
            if test_call:
                # With every tool, since a model may reject a request over one tool's schema.
                tools = Toolbox([*sets.CUSTOMER, *sets.STAFF])
                await loop.make_test_call(loop.Agent(claude, "Answer in one word.", tools))
            else:
                await claude.look_up(_RECORD_SECONDS)
        except ModelError as error:
            facts = {"cause": error, "model": name, "models": ", ".join(prices.PRICES)}
            detail, fix = fault_of(str(error))
            return [Finding(PART, "failed", detail.filled(**facts), fix.filled(**facts))]
    lifecycle = claude.record.lifecycle if claude.record else None
    return [_standing(name, lifecycle, was_called=test_call), *_price(name)]


def _standing(name: str, lifecycle: str | None, *, was_called: bool) -> Finding:
    if lifecycle == "retired":
        detail = Text(f"{name} is retired.", f"موديل {name} اتوقّف.")
        return Finding(PART, "failed", detail, _FIX_OLD)
    if lifecycle == "deprecated":
        detail = Text(f"{name} is deprecated.", f"موديل {name} لسه شغال، بس هيتوقّف قريب.")
        return Finding(PART, "warning", detail, _FIX_OLD)
    proof = "بعتّ له رسالة تجربة ورد" if was_called else "المفتاح شغال"
    detail = Text(f"The key works, and {name} is available.", f"{proof}، والموديل هو {name}.")
    return Finding(PART, "ok", detail)


def _price(name: str) -> list[Finding]:
    if prices.price_of(name):
        return []
    detail = Text(
        f"{name} has no listed price, so the budget counts it as the dearest model.",
        f"معرفش سعر {name}، فبحسبه في الميزانية بسعر أغلى موديل.",
    )
    return [Finding(PART, "warning", detail, _FIX_PRICE)]
