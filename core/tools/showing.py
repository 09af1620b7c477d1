"""Products' photos, and news of what is back in stock."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import chain
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import Connection

from core import confirmations
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.mailbox import inbox
from core.mailbox.messages import Outgoing
from core.store.catalogue import captions, photos, products, waits
from core.store.catalogue.products import Product
from core.support import support_channel
from core.support.steering.photo_edits import SetPhoto
from core.tools.arguments import Line
from core.wording import showing as words

_MOST_PHOTOS = 6
_MOST_OF_ONE_PRODUCT = 3

_SHOWN = (
    "The system sends these after your reply. Lead into them in a few words, without repeating a "
    "caption, and say so if one has no photo."
)


class _Look(NamedTuple):
    name: str
    caption: str
    photos: list[str]


async def show_products(
    context: Context,
    skus: Annotated[
        list[Line], Field(min_length=1, max_length=_MOST_PHOTOS), "One for each product or colour."
    ],
) -> WithEffect:
    """Send the customer products' photos, each with a caption that gives its name, today's price
    and what is in stock. Call it once in a turn, with skus from search_products, when they ask to
    see something or are choosing between a few. One with no photo gets only its caption."""
    looks = await context.db.read(_looks, skus, context.today)
    each_gets = min(_MOST_OF_ONE_PRODUCT, _MOST_PHOTOS // len(looks))
    wanted = [key for at in range(each_gets) for look in looks for key in look.photos[at : at + 1]]
    if addresses := list(filter(photos.is_address, wanted)):
        await context.services.fetch_photos(addresses)
    ready = await context.db.read(photos.stored, wanted)

    messages, shown = [], []
    for name, caption, keys in looks:
        first, *others = [key for key in keys[:each_gets] if ready.get(key)] or [""]
        messages.append(Outgoing(caption, photo=first or None))
        messages += [Outgoing(name, photo=key) for key in others]
        shown.append({"caption": caption, "has_photo": bool(first)})
    broken = [look.name for look in looks if any(ready.get(key) is False for key in look.photos)]

    def send(tx: Connection, context: Context) -> list[Outgoing]:
        # One alert a day, since a host that is down breaks every product's.
        if broken and support_channel.is_first_today(tx, context, words.BROKEN_PHOTOS):
            text = words.BROKEN_PHOTOS.format(products="، ".join(f"«{name}»" for name in broken))
            support_channel.alert(tx, context.desk, text, context.now)
        return messages

    return WithEffect({"shown": shown, "next": _SHOWN}, send, for_staff=True)


async def notify_when_in_stock(context: Context, sku: Line) -> WithEffect:
    """Have the customer told, once, in this chat, when a sold-out variant is back in stock. Call it
    with that variant's sku when they ask for this or accept your offer. It needs no confirmation,
    reserves nothing, and doesn't mean that the product will return."""
    here = context.conversation
    if here.stopped_news:
        start = context.commands["start"]
        raise ToolError(f"They have stopped notices. They must send {start}, and then ask again.")

    def wait(tx: Connection, context: Context) -> list[Outgoing]:
        product = products.by_sku(tx, sku)  # locked, so that stock arriving now finds her waiting
        if not product:
            raise _unknown(sku)
        if product.available is not False:
            raise ToolError("It is not sold out, so there is nothing to wait for.")
        hers = waits.of_account(tx, here.account_id)
        if sku in hers:
            waits.renew(tx, here.account_id, sku, context.now)
        elif len(hers) < waits.MOST_A_CUSTOMER:
            waits.add(tx, here.id, sku, context.now)
        else:
            raise ToolError(f"They are waiting for {len(hers)} products, the most allowed.")
        return []

    result = {"will_be_told_if_back_within_days": context.desk.retention_days}
    return WithEffect(result, wait, for_staff=True)


async def set_product_photo(
    context: Context,
    skus: Annotated[
        list[Line], Field(min_length=1, max_length=40), "Every variant that looks like the photo."
    ],
    number: Annotated[int | None, "Which photo, from 1, if their message has several."] = None,
    remove: Annotated[bool, "Take off the photo that staff gave these."] = False,
) -> WithEffect:
    """Offer to make the photo that staff last sent here the one that customers get for a product.
    Search for the product first. It changes nothing itself: an approver confirms, and the photo
    then stands in for the store's own."""
    if not context.is_approver:
        raise ToolError("Only an approver may change a product's photo. Nothing was changed.")

    def propose(tx: Connection, context: Context) -> list[Outgoing]:
        found = _by_skus(tx, skus)
        listed = "\n".join(f"• {captions.title(each.label)}" for each in found.values())
        if remove:
            file_id, text = None, words.REMOVE_PHOTO.format(products=listed)
        else:
            file_id, which = _sent_photo(tx, context, number)
            text = words.SET_PHOTO.format(which=which, products=listed)
        proposal = SetPhoto(tuple(found), file_id)
        return confirmations.draft(tx, context, f"photo:{min(found)}", text, proposal)

    return WithEffect({"next": "Nothing has changed yet. A confirmation follows."}, propose)


def _looks(tx: Connection, skus: Sequence[str], day: date) -> list[_Look]:
    """Variants of a product that share their main photo are shown together, and once."""
    asked = _by_skus(tx, skus).values()
    variants = list(chain(*products.variants_of(tx, [each.name_key for each in asked])))
    keys = photos.of(tx, [*asked, *variants])

    def look_of(product: Product) -> tuple[str, ...]:
        return product.name_key, *keys[product.lasting_sku][:1]

    looks = []
    for look, product in {look_of(each): each for each in asked}.items():
        caption = captions.caption(product, [v for v in variants if look_of(v) == look], day)
        looks.append(_Look(captions.title(product.name), caption, keys[product.lasting_sku]))
    return looks


def _sent_photo(tx: Connection, context: Context, number: int | None) -> tuple[int, str]:
    """Its file's id, and how the confirmation names it."""
    since = context.now - timedelta(days=1)
    latest = inbox.with_files(tx, context.conversation.id, since, 1)
    sent = [file.file_id for each in latest for file in each.attachments if file.kind == "image"]
    if len(sent) > 1 and not (number and 1 <= number <= len(sent)):
        raise ToolError(f"Their message has {len(sent)} photos. Give the number of one.")
    if not (sent and (file_id := sent[number - 1 if number and sent[1:] else 0])):
        raise ToolError("There is no usable photo here. Ask them to send it in this thread.")
    return file_id, words.NUMBERED_PHOTO.format(number=number) if sent[1:] else words.THE_PHOTO


def _by_skus(tx: Connection, skus: Sequence[str]) -> dict[str, Product]:
    found = products.by_skus(tx, skus)
    if unknown := [sku for sku in skus if sku not in found]:
        raise _unknown(unknown[0])
    return {sku: found[sku] for sku in skus}


def _unknown(sku: str) -> ToolError:
    return ToolError(f"No product has the sku {sku}. Use one from search_products.")
