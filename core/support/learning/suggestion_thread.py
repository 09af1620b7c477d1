"""A suggestion, from its thread: an approver keeps it, rewords it or dismisses it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from core import confirmations
from core.context import Context, Response, ignored, reply
from core.egypt.arabic import normalise, visible
from core.mailbox.inbox import Received
from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.support.learning import suggestions
from core.support.learning.suggestions import State, Suggestion
from core.support.steering import policy_edits
from core.wording import suggestions as words
from core.wording.policies import APPROVERS_ONLY

ACTIONS = ("keep_answer", "edit_answer", "drop_answer")


def decide(tx: Connection, context: Context, pressed: Received) -> Response:
    if not context.is_approver:
        return reply(APPROVERS_ONLY)
    suggestions.lock(tx)
    suggestion = suggestions.open_one(tx, id=pressed.number)
    if not suggestion:
        return reply(words.ALREADY_SETTLED)
    if pressed.action == "drop_answer":
        return _settle(tx, context, suggestion, State.DISMISSED)
    if pressed.action == "edit_answer" or not suggestion.answer:
        return reply(words.WRITE_IT)
    passage = Passage(suggestion.question, suggestion.answer)
    # The card shows neither what this would replace, nor that prices wouldn't follow it.
    replaced = policies.text_under(tx, passage.title_key)
    if replaced or policy_edits.promises_more(tx, context, passage):
        return _offer(tx, context, suggestion, passage)
    policies.set_answer(tx, passage, context.person, context.now)
    return _settle(tx, context, suggestion, State.KEPT)


def reword(tx: Connection, context: Context, written: Sequence[Received]) -> Response:
    """An approver's reply that doesn't mention the bot is offered, as it stands, as the answer."""
    suggestion = suggestions.open_one(tx, thread_id=context.conversation.id)
    if not suggestion:
        return ignored("not_for_the_bot")
    if not context.is_approver:
        return ignored("not_approver", APPROVERS_ONLY)
    versions = {each.message_id: each.text for each in written}  # an edit replaces its message
    text, most = visible("\n".join(versions.values())).strip(), policy_edits.LONGEST_ANSWER
    if confirmations.is_yes(text) and (again := confirmations.show_again(tx, context)):
        return Response(again)
    if not normalise(text) or len(text) > most:
        return reply(words.NOT_AN_ANSWER.format(most=most))
    return _offer(tx, context, suggestion, Passage(suggestion.question, text))


def _settle(tx: Connection, context: Context, suggestion: Suggestion, state: State) -> Response:
    """A rewording that she left unconfirmed goes with it."""
    suggestions.change(tx, context, suggestion, state=state)
    confirmations.withdraw(tx, context, confirmations.unpressed(tx, context))
    return Response()


def _offer(tx: Connection, context: Context, suggestion: Suggestion, passage: Passage) -> Response:
    similar = [suggestion.differs_from] if suggestion.differs_from else []
    return Response(policy_edits.propose(tx, context, passage, similar))
