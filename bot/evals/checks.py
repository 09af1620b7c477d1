"""What a step expected of the answer, against what was said."""

from collections.abc import Iterator, Sequence

from bot.evals import matching
from bot.evals.scenario import ScenarioStep, choices

# Scenarios that name the older tool were written before the newer one took over part of its job.
_STANDS_FOR = {"change_items": "request_order_change", "price_basket": "shipping_cost"}


def of_answer(
    step: ScenarioStep,
    messages: Sequence[str],
    called: Sequence[str],
    sources: Sequence[str],
    at_hand: Sequence[str] = (),
) -> Iterator[str]:
    """A sentence for each expectation that failed. `sources` are what a reply might quote.

    `at_hand` are the tools whose answers the model was given without calling them.
    """
    met = {*called, *at_hand, *(_STANDS_FOR.get(tool) for tool in called)}
    for tool in step.calls:
        if met.isdisjoint(choices(tool)):
            yield f"It did not call {tool}."
    for tool in step.never_calls:
        yield from (f"It called {name}." for name in choices(tool) if name in called)
    for fact in step.says:
        if not found(fact, messages):
            yield f'It did not say "{fact}".'
    for fact in step.never_says:
        yield from (f'It said "{choice}".' for choice in found(fact, messages))
    # Only the first message is the model's: a confirmation after it is always in Arabic.
    reply = "".join(messages[:1])
    if step.language and matching.language_of(reply, " ".join(sources)) != step.language:
        yield f"The reply is not in {step.language.title()}."


def found(fact: str, texts: Sequence[str]) -> list[str]:
    return [each for each in choices(fact) if any(matching.holds(text, each) for text in texts)]
