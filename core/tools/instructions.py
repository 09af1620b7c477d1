"""The owner's say in how the assistant talks to customers."""

import re
from typing import Annotated

from pydantic import ValidationError

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt.arabic import visible
from core.store.profile import LONGEST_INSTRUCTIONS, Assistant
from core.support.steering.instructions import SetInstructions
from core.tools.arguments import Line
from core.tools.changes import AWAITS_A_PRESS
from core.wording.replies import OUR_NAME

# Code's own greeting has to know a name that was left among the instructions.
# Only a clause that begins so gives one: «متقولش اسمك للعملاء» doesn't.
_NAMING = re.compile(
    r"(?:^|[،,.:\n-]|ورايح|دلوقتي|النهارد[هة]|خلّ?ي|\b[اإأ]نتي?|\bو) *"
    r"اسمك (?:بقى |هيبقى |يبقى |هو )?«?(?![إا]يه)([^\W\d]+(?: ال[^\W\d]+)?)»?(?=[،,.\n]| و|$)"
)


async def set_instructions(
    context: Context,
    text: Annotated[
        str | None,
        f"In place of all the old instructions, in at most {LONGEST_INSTRUCTIONS} characters. "
        "Empty clears them.",
    ] = None,
    name: Annotated[Line | None, "What customers know you as. Empty restores the usual."] = None,
    add: Annotated[str, "All that is new, in their words. The old instructions stay."] = "",
) -> Json | WithEffect:
    """Read, or offer to change, your name, tone and standing instructions with customers. With no
    arguments it returns the current ones, which you need only to reword or drop one with text.
    Prices, offers, links and other facts don't work here, and belong in the tools for them. It
    changes nothing itself: an approver is shown the whole text with two buttons."""
    old = context.store.assistant
    if text is None and name is None and not add:
        return old.model_dump() | {"most_characters": LONGEST_INSTRUCTIONS}
    if not context.is_approver:
        raise ToolError("Only an approver may change the instructions. Nothing was offered.")
    text = visible(f"{old.instructions if text is None else text}\n{add}").strip()
    named = _NAMING.findall(text)
    if name is None:
        name = named[-1] if named else old.name
    if others := [each for each in named if each not in (name or OUR_NAME)]:
        raise ToolError(f"The instructions name you {others[0]}. Take that out of text: {text}")
    try:
        new = Assistant(name=name or OUR_NAME, instructions=text)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ToolError(f"{fault['loc'][0]}: {fault['msg']}. Nothing was offered.") from None
    result = {"replaces": old.model_dump(), "next": AWAITS_A_PRESS}
    return WithEffect(result, SetInstructions(new, old).propose)
