"""Telling a customer, once, that what she was waiting for is on sale again."""

from functools import partial

from sqlalchemy import Connection

from core.context import Context, Response, ignored
from core.egypt.money import as_number
from core.mailbox.messages import FilledForm, Outgoing
from core.orders import telling
from core.store.catalogue import products, waits
from core.store.catalogue.waits import BackInStock
from core.wording import showing as words


def tell(tx: Connection, context: Context, news: BackInStock) -> Response:
    response = telling.tell(tx, context, news, partial(_end_waits, tx, context))
    if response.cause == "not_wanted":  # she hears nothing, now or later
        _end_waits(tx, context)
    return response


def _end_waits(tx: Connection, context: Context) -> Response:
    """The news may have waited all night. For what has sold out again, she goes on waiting."""
    here, lines, labels = context.conversation.id, {}, []
    for sku in waits.due(tx, here):
        product = products.by_sku(tx, sku)  # locked, so that stock arriving now wakes her again
        if product and product.available is not False:
            price = as_number(product.price_on(context.today))
            lines[sku] = words.BACK_IN_STOCK.format(product=product.label, price=price)
            labels.append(product.label)
        waits.settle(tx, here, sku, is_over=sku in lines)
    if not lines:
        return ignored("old_news")
    note = f"They had asked to hear when these skus were back in stock: {', '.join(lines)}."
    form = FilledForm("back_in_stock", {"products": "، ".join(labels)})
    return Response([Outgoing("\n".join([*lines.values(), words.AS_PROMISED]), form=form)], note)
