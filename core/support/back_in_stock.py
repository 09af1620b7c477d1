"""Telling a customer, once, that what she was waiting for is on sale again."""

from sqlalchemy import Connection

from core.context import Context, Response, ignored, reply
from core.egypt.money import as_number
from core.mailbox import inbox
from core.store.catalogue import products, waits
from core.store.catalogue.waits import BackInStock
from core.wording import showing as words


def tell(tx: Connection, context: Context, news: BackInStock) -> Response:
    """Everything is checked now, since the news may have waited all night."""
    here = context.conversation
    if morning := context.store.quiet_until(context.now):
        inbox.post(tx, here.id, news, context.now, due_at=morning)
        return ignored("night")
    lines = {}
    for sku in waits.due(tx, here.id):
        product = products.by_sku(tx, sku)  # locked, so that stock arriving now wakes her again
        if product and product.available is not False:
            price = as_number(product.price_on(context.today))
            lines[sku] = words.BACK_IN_STOCK.format(product=product.label, price=price)
        waits.settle(tx, here.id, sku, is_over=sku in lines)
    if not lines:
        return ignored("old_news")
    if here.muted or here.stopped_news:
        return ignored("not_wanted")
    note = f"They had asked to hear when these skus were back in stock: {', '.join(lines)}."
    return reply("\n".join([*lines.values(), words.AS_PROMISED]), note)
