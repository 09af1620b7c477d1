"""Checking what the model wrote for a customer against what is known."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from core.agent.model import Reply
from core.agent.toolbox import ToolResult
from core.agent.transcript import Entry, Transcript, note
from core.context import Context
from core.store.profile import Profile
from core.turn.factcheck import figures
from core.turn.factcheck.figures import Figure, Sort
from core.turn.factcheck.known import Known

# The arguments whose text a customer is shown later, in a reminder or on a confirmation.
_SHOWN_LATER = ("text", "reason", "details", "address", "items")
_FOR_STAFF_ONLY = ("hand_over_to_staff",)
_RULE = (
    "Use only figures and links from tool results or the customer's own words. "
    "Look it up or leave it out, and give a sum's parts beside it."
)


def invented(text: str, transcript: Transcript, store: Profile) -> list[str]:
    """The figures and links in `text`, as written, that no source supports."""
    doubtful = [figure for figure in figures.find(text) if figure.sort != Sort.COUNT]
    stated = [figure.value for figure in doubtful if isinstance(figure.value, Decimal)]
    # Most replies rest on their own turn, which spares reading the earlier ones.
    for entries in (transcript.entries, [*transcript.earlier, *transcript.entries]):
        if doubtful:
            known = Known()
            known.read_figures(_figures_in(store.name, store.phone, store.returns.instructions))
            known.read(entries)
            known.amounts.talk.append(text)
            doubtful = [figure for figure in doubtful if not known.supports(figure, stated)]
    return list(dict.fromkeys(figure.written for figure in doubtful))


def of_answer(reply: Reply, transcript: Transcript, context: Context) -> Entry | None:
    """What to tell the model, if a customer must not be sent this reply."""
    if context.is_staff or not (made_up := invented(reply.text, transcript, context.store)):
        return None
    return note(f"Your reply was not sent: nothing supports {_listed(made_up)}. {_RULE}")


def of_step(
    reply: Reply, results: list[ToolResult], transcript: Transcript, context: Context
) -> list[ToolResult]:
    """The results, with an error in place of each that would show a customer an invented figure."""
    if context.is_staff:
        return results
    checked = []
    for call, result in zip(reply.tool_calls, results, strict=True):
        if result.effect and not result.is_error and call["name"] not in _FOR_STAFF_ONLY:
            shown = "\n¦".join(str(call["input"].get(name, "")) for name in _SHOWN_LATER)
            if made_up := invented(shown, transcript, context.store):
                refusal = f"Not done: nothing supports {_listed(made_up)}. {_RULE}"
                result = ToolResult(result.call_id, refusal, is_error=True)
        checked.append(result)
    return checked


@lru_cache(maxsize=4)
def _figures_in(*store_texts: str) -> tuple[Figure, ...]:
    return tuple(figures.find("\n¦".join(store_texts)))


def _listed(made_up: Sequence[str]) -> str:
    return ", ".join(each[:80] for each in made_up[:10])
