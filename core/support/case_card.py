"""What a case's card tells staff. It must fit in one message, since it is rewritten."""

from collections.abc import Sequence

from sqlalchemy import Connection

from core.agent import history
from core.context import Context, send
from core.egypt.money import as_number
from core.mailbox.conversations import Conversation
from core.mailbox.messages import Outgoing, Quote
from core.store import orders
from core.store.order import Order
from core.store.orders import Viewer
from core.support import support_channel
from core.wording import cases as words
from core.wording.changes import PIECES, TOTAL

_LONGEST_QUOTE = 400
_MOST_MESSAGES = 6
_MOST_ORDERS = 5


def about(tx: Connection, context: Context, customer: Conversation, reason: str) -> list[Quote]:
    """The customer as things stand now."""
    theirs = orders.owned_by(tx, Viewer(False, customer.phone, customer.account_id), _MOST_ORDERS)
    quotes = [
        Quote(words.WHO, support_channel.introduce(context, customer)),
        Quote(words.WHY, _shortened(reason)),
        Quote(words.ORDERS, "\n".join(_shortened(_described(order)) for order in theirs)),
    ]
    return [quote for quote in quotes if quote.text]


def last_said(tx: Connection, customer: Conversation) -> list[Quote]:
    said = history.last_said(tx, customer.id, _MOST_MESSAGES)
    return [Quote(words.AUTHORS[author], text) for author, text in said if text]


def said_in(card: Sequence[Quote]) -> list[Quote]:
    """A card's quotes without those of `about`, whose first has the customer's label too."""
    return [quote for quote in card[1:] if quote.author not in words.ABOUT_LABELS]


def fitted(said: Sequence[Quote]) -> list[Quote]:
    return [Quote(quote.author, _shortened(quote.text)) for quote in said]


def show_what_was_cut(
    tx: Connection, context: Context, thread_id: int, said: Sequence[Quote]
) -> None:
    """The customer's long messages follow the card, whole."""
    theirs = (quote for quote in said if quote.author == words.AUTHORS["person"])
    if long := tuple(quote for quote in theirs if len(quote.text) > _LONGEST_QUOTE):
        send(tx, context, thread_id, Outgoing(words.IN_FULL, quotes=long))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _described(order: Order) -> str:
    total = "" if order.sure_total is None else TOTAL.format(total=as_number(order.sure_total))
    items = "\n".join(PIECES.format_map(vars(item)) for item in order.items)
    return "\n".join(filter(None, (f"• {order.headline}. {total}".strip(), items)))
