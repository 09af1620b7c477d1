"""Adding or replacing one policy answer, on an approver's word."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox.messages import Outgoing
from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.store.pricing import written_offers
from core.support.learning import suggestions
from core.wording import policies as words

LONGEST_ANSWER = 2_000
_MOST_QUOTED = 2_000  # characters of the answer that is being replaced


def propose(
    tx: Connection, context: Context, passage: Passage, similar: Sequence[str]
) -> list[Outgoing]:
    """`similar` are the titles of other answers, which this one might contradict."""
    old = policies.text_under(tx, passage.title_key)
    quoted = old if len(old) <= _MOST_QUOTED else f"{old[:_MOST_QUOTED]}…"
    lines = [(words.REPLACE if old else words.ADD).format(old=quoted, **vars(passage))]
    if similar:
        lines.append(words.SIMILAR.format(titles="، ".join(similar)))
    if promises_more(tx, context, passage):
        lines.append(words.HOLDS_AN_OFFER)
    text = "\n\n".join([*lines, words.WORDS_ONLY])
    proposal = SetPolicy(passage.title, passage.text, old)
    return confirmations.draft(tx, context, f"policy:{passage.title_key}", text, proposal)


def promises_more(tx: Connection, context: Context, passage: Passage) -> bool:
    """Than Hader's own prices give. A live store's are not known."""
    if context.services.sync or not written_offers.is_offer(passage):
        return False
    return not written_offers.charged(tx, context.today).keeps(passage)


@dataclass(frozen=True)
class SetPolicy(Proposal, tag="set_policy"):
    title: str
    text: str
    old: str

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        passage = Passage(self.title, self.text)
        if policies.text_under(tx, passage.title_key) != self.old:
            return reply(words.CHANGED_MEANWHILE)
        policies.set_answer(tx, passage, context.person, context.now)
        suggestions.settle_as(tx, context, passage)
        return reply(words.SAVED.format(title=passage.title))
