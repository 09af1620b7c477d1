"""Taking back a confirmation that hasn't been pressed."""

import re
from functools import partial
from typing import Annotated

from pydantic import Field

from core import confirmations
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.store.order import key_of
from core.wording.edits import ORDER

_NAMED_ORDER = re.compile(ORDER.format(order=r"(\S+)"))
NONE_LIVE = (
    "No such confirmation is live, so nothing was withdrawn. Only staff can undo or amend what a "
    "press did or sent to them: offer them."
)


async def withdraw_confirmation(
    context: Context,
    order_id: Annotated[str, Field(max_length=40), "Only this order's. Empty for all."] = "",
) -> WithEffect:
    """Take the buttons off their live confirmations. Call it when they say that they no longer want
    what one offers, but not before offering something else, which replaces them anyway. It changes
    no order, and returns what was withdrawn."""
    waiting = await context.db.read(confirmations.unpressed, context)
    chosen = {
        token: text
        for token, text in waiting.items()
        if not order_id or key_of(order_id) in map(key_of, _NAMED_ORDER.findall(text))
    }
    if not chosen:
        raise ToolError(NONE_LIVE)
    result = {"withdrawn": list(confirmations.headlines(chosen.values()).values())}
    return WithEffect(result, partial(confirmations.withdraw, tokens=list(chosen)), for_staff=True)
