"""Reaching a person."""

from functools import partial
from typing import Annotated

from core.agent.toolbox import WithEffect
from core.context import Context
from core.support import handoff
from core.tools.arguments import Line


async def hand_over_to_staff(
    context: Context,
    reason: Annotated[Line, "What the customer needs, in one line of Arabic for staff."],
) -> WithEffect:
    """Ask the store's staff to join this chat. Call it when the customer asks for a person, is
    angry, says they paid or that a delivered order never came, mentions a formal complaint, or
    needs what your tools can't do. A system message after your reply says what happens next."""
    reachable = context.desk.support_channel is not None
    told = (
        "that staff have the request, and when to expect them"
        if reachable
        else "that staff can't be reached, and the phone"
    )
    result = {
        "staff_notified": reachable,
        "next": f"A message after yours tells them {told}. Leave that to it, and ask no question. "
        "Answer whatever else you can, or else say in one line what you understood that they need.",
    }
    return WithEffect(result, partial(handoff.hand_over, reason=reason), for_staff=True)
