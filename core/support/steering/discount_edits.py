"""Starting, changing or ending a discount, on an approver's word."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox.messages import Outgoing
from core.store import edits
from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.pricing.discount_text import terms
from core.wording import discounts as words


@dataclass(frozen=True)
class SetDiscount(Proposal, tag="set_discount"):
    new: Discount
    old: Discount | None = None

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        new, old, today = self.new, self.old, context.today
        if old and new.has_ended(today):
            lines = [words.ASK_TO_END.format(name=old.name), terms(tx, old)]
        else:
            lines = [words.ASK.format(name=new.name), terms(tx, new)]
            lines += [words.INSTEAD_OF.format(terms=terms(tx, old))] if old else []
            if others := [d.name for d in discounts.automatic(tx, today) if d.key != new.key]:
                rule = words.ON_TOP_OF if new.code else words.BESIDE
                lines.append(rule.format(names="، ".join(others)))
        return confirmations.draft(tx, context, f"discount:{new.key}", "\n".join(lines), self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        edits.lock_lists(tx)
        if discounts.by_key(tx, self.new.key) != self.old:
            return reply(words.CHANGED_MEANWHILE)
        facts = [f for f, value in vars(self.new).items() if value != getattr(self.old, f, ...)]
        edit = edits.Edit(self.old, self.new, facts, is_new=self.old is None)
        edits.make(tx, edit, context.person, context.now)
        done = words.STOPPED if self.new.has_ended(context.today) else words.SAVED
        return reply(done.format(name=self.new.name))
