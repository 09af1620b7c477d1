"""Asking the support channel what a live store's own status means."""

import hashlib
from datetime import datetime

from sqlalchemy import Connection

from core.context import Context, Desk, Response, reply
from core.mailbox.inbox import Received
from core.mailbox.messages import Button
from core.store import profile
from core.store.profile import Profile
from core.store.sync import not_understood
from core.support import support_channel
from core.wording import sources as words
from core.wording.import_questions import STATUSES

ACTIONS = {f"means_{meaning}": meaning for meaning in STATUSES}
_MOST_AT_ONCE = 5


def ask(tx: Connection, desk: Desk, now: datetime) -> None:
    """Any approver may answer, at any time, so this is no confirmation."""
    for word in not_understood.take_untold(tx, "unknown status", _MOST_AT_ONCE):
        buttons = tuple(Button(STATUSES[m], action, _token(word)) for action, m in ACTIONS.items())
        text = words.WHAT_STATUS_IS.format(word=word)
        support_channel.alert(tx, desk, text, now, buttons)


def answer(tx: Connection, context: Context, pressed: Received) -> Response:
    """The buttons stay, so that another press mends a slip."""
    if not context.is_approver:
        return reply(words.STATUS_IS_FOR_APPROVERS)
    asked = {_token(word): word for word in not_understood.noted(tx, "unknown status")}
    if not (word := asked.get(pressed.value)):
        return reply(words.STATUS_GONE)
    meaning = ACTIONS[pressed.action]
    told = Profile.model_validate({"statuses": {word: meaning}})
    profile.save(tx, profile.load(tx).updated_by(told))
    return reply(words.STATUS_LEARNT.format(word=word, meaning=STATUSES[meaning]))


def _token(word: str) -> str:
    """A button's value is short and ASCII, and her word may be neither."""
    return hashlib.sha256(word.encode()).hexdigest()[:16]
