"""What a request's card tells staff."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row

from core.context import Context
from core.mailbox.messages import Button, Outgoing, Quote
from core.mailbox.outbox import Rewrite
from core.orders import change_text
from core.store.changes import Change, Return
from core.store.order import Order
from core.support import case_card
from core.wording import changes as words
from core.wording.cases import AUTHORS

_REQUEST, _ASKER, _ORDER = 0, 1, 2  # their places among the quotes, in every release


def drawn(tx: Connection, context: Context, order: Order, change: Change, asker: Quote) -> Outgoing:
    quotes = [
        Quote(words.THE_REQUEST, change_text.asked(order, change)),
        asker,
        _details(order),
    ]
    if isinstance(change, Return) and (pieces := change_text.returned(order, change)):
        quotes.append(Quote(words.THE_RETURN, pieces))
    lines = [words.APPROVAL_TITLE, change_text.advice(order, change, context.store)]
    if not context.is_staff:
        said = case_card.last_said(tx, context.conversation)
        quotes += case_card.fitted([each for each in said if each.author == AUTHORS["person"]])
        lines.append(words.HOW_TO_ASK)
    return Outgoing("\n".join(lines), quotes=tuple(quotes), card="approval")


def with_buttons(card: Outgoing, approval_id: int) -> Outgoing:
    approve = Button(words.APPROVE_BUTTON, "approve", str(approval_id))
    decline = Button(words.DECLINE_BUTTON, "decline", str(approval_id))
    return replace(card, buttons=(approve, decline))


def retitled(approval: Row[Any], title: str) -> Rewrite:
    """Its stored card, which has no buttons, under what became of the request."""
    return Rewrite(replace(Outgoing.decode(approval.card), text=title))


def request_on(card: Outgoing) -> str:
    return card.quotes[_REQUEST].text


def asker_on(card: Outgoing) -> str:
    return card.quotes[_ASKER].text


def updated(card: Outgoing, asker: Quote, order: Order | None) -> Outgoing:
    quotes = list(card.quotes)
    quotes[_ASKER] = asker
    if order:
        quotes[_ORDER] = _details(order)
    return replace(card, quotes=tuple(quotes))


def _details(order: Order) -> Quote:
    return Quote(words.THE_ORDER, change_text.details(order))
