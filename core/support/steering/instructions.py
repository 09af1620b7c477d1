"""Setting the assistant's name and standing instructions, on an approver's word."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox.messages import Outgoing
from core.store import profile
from core.store.profile import Assistant, Profile
from core.wording import instructions as words


@dataclass(frozen=True)
class SetInstructions(Proposal, tag="set_instructions"):
    new: Assistant
    old: Assistant

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        text, before = self.new.instructions, self.old.instructions
        parts = [words.ASK, words.NAME.format(name=self.new.name)]
        parts.append(words.NEW.format(text=text) if text else words.NONE)
        if before and before != text:
            parts.append(words.OLD.format(text=before))
        question = "\n\n".join([*parts, words.WHAT_STAYS])
        return confirmations.draft(tx, context, "instructions", question, self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        store = profile.load(tx)
        if store.assistant.model_dump() != self.old.model_dump():
            return reply(words.CHANGED_MEANWHILE)
        # Dumped whole, so that a key which goes back to its default counts as given.
        told = Profile.model_validate({"assistant": self.new.model_dump()})
        profile.save(tx, store.updated_by(told))
        return reply(words.SAVED)
