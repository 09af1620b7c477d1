"""Setting the store's details and rules, on an approver's word."""

from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import Connection

from core import Json, confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.egypt.money import as_number
from core.mailbox.messages import Outgoing
from core.store import profile
from core.store.profile import Profile, Returns, Selling
from core.wording import store_details as words


@dataclass(frozen=True)
class SetDetails(Proposal, tag="set_store_details"):
    changes: Json  # some of a `Profile`'s keys

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        before, after = context.store, Profile.model_validate(self.changes)
        given = {*self.changes, *self.changes.get("returns", ()), *self.changes.get("selling", ())}
        lines = [_line(key, before, after) for key in words.DETAILS if key in given]
        text = "\n".join([words.ASK, *lines])
        return confirmations.draft(tx, context, "store_details", text, self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        profile.save(tx, profile.load(tx).updated_by(Profile.model_validate(self.changes)))
        return reply(words.SAVED)


def _line(key: str, before: Profile, after: Profile) -> str:
    old, new = _shown(before, key), _shown(after, key)
    line = words.VALUE if old in (words.NONE, new) else words.CHANGE
    return line.format(what=words.DETAILS[key], old=old, new=new)


def _shown(store: Profile, key: str) -> str:
    if key == "days_off":
        return "، ".join(words.DAYS.get(str(day), str(day)) for day in store.days_off) or words.NONE
    if key == "hours":
        return words.HOURS.format(*store.opening_times())
    if key == "quiet_hours" and (quiet := store.quiet_times()):
        return words.HOURS.format(*quiet)
    if key == "staff_approve_every_change":
        return words.APPROVAL[store.staff_approve_every_change]
    if key == "exchange_fee":
        fee = store.returns.exchange_fee
        return words.FEE_UNSET if fee is None else words.FEE.format(fee=as_number(fee))
    if key == "first_exchange_free":
        return words.YES_OR_NO[store.returns.first_exchange_free]
    if key in ("learn_from_staff", "morning_digest"):
        return words.YES_OR_NO[getattr(store, key)]
    if key == "enabled":
        return words.SELLING[store.selling.enabled]
    if key in Selling.model_fields:
        value = getattr(store.selling, key) or words.NONE
        return words.FEE.format(fee=as_number(value)) if isinstance(value, Decimal) else str(value)
    return str(getattr(store.returns if key in Returns.model_fields else store, key) or words.NONE)
