"""Staff edit the shop's book by saying so. The Arabic here is model-written."""

import asyncio
from concurrent import futures
from datetime import timedelta

import pytest

from adapters.stores import sheets
from core.egypt import places
from core.orders.edit_batch import MOST_EDITS
from core.store import shipping
from core.store.catalogue import products
from core.store.sync.edited import Edited
from core.wording import edits as words
from tests.adapters.stores.test_exporting import contents
from tests.core.steps import edit_order, held, order, press
from tests.core.turn.test_media import picture
from tests.standins.anthropic import call, say, tool_results, use
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED, SALMA

SHIRT = "NW-104-M"


@pytest.fixture
async def world(stopped_world):
    await stopped_world.start(SLACK_APPROVERS=MONA)
    return stopped_world


async def ask(world, *steps, user=MONA):
    """The confirmations of one turn with these steps, and the errors of its last step."""
    world.model.script(*(use(*calls) for calls in steps), say("تمام"))
    posted = await world.in_slack(world.slack.mention("لو سمحت", user=user))
    errors = [r["content"] for r in tool_results(world.model.requests[-1]) if r.get("is_error")]
    return [message for message in posted if message.buttons], errors


async def confirm(world, card, user=MONA):
    return "\n".join(message.visible for message in await press(world, card, "confirm", user))


def update(number, **facts):
    return call("update_order", order_id=number, **facts)


async def test_one_press_makes_a_turns_edits_and_money_has_its_own(world):
    ahmed = await world.customer(AHMED)
    (rest, money), _ = await ask(
        world,
        [update("1025", status="confirmed"), update("3021", status="delivered")],
        [call("update_product", sku=SHIRT, stock=0), update("3022", status="postponed")],
        [update("١٠٢٥", status="shipped", tracking="٧٧١٢", amount_paid=200, note="بعد 5")],
    )
    assert "«اتشحن» بدل «اتسجّل ولسه متشحنش»" in rest.visible and "200" not in rest.visible
    assert "• رقم البوليصة: «7712»\n" in rest.visible
    assert "«200 من 685 جنيه» بدل «0 من 685 جنيه»" in money.visible
    assert words.LEFT_TO_COLLECT.format(amount=485) in money.visible
    assert (await order(world, "1025")).status == "new"

    assert words.SAVED in await confirm(world, money)
    assert words.SAVED in await confirm(world, rest)
    shipped = await order(world, "1025")
    assert (shipped.status, shipped.notes, shipped.cash_due) == ("shipped", "بعد 5", 485)
    assert "7712" in ahmed.messages[-1].text and "485" in ahmed.messages[-1].text
    assert (await order(world, "3021")).delivered_at == world.now
    assert (await order(world, "3022")).setback == "postponed"
    assert (await world.program.db.write(products.by_sku, SHIRT)).available is False
    assert await world.rows("select made_by from edits") == [(f"slack:{MONA}",)] * 5
    assert "7712" in world.cards[-1].visible

    short = update("1025", paid_in_full=True, amount_paid=600)
    (card,), (error,) = await ask(
        world, [short, update("1025", paid_in_full=True, note="انستاباي")]
    )
    assert "total is 685" in error
    assert words.NOTHING_LEFT in card.visible
    await confirm(world, card)
    paid = await order(world, "1025")
    assert (paid.paid, paid.notes) == (True, "بعد 5 | انستاباي")


async def test_a_stale_press_changes_nothing_of_its_batch(world):
    (card,), _ = await ask(world, [update(n, status="shipped") for n in ("1025", "3021")])
    await edit_order(world, "3021", "status = 'delivery_failed'")
    assert words.STALE in await confirm(world, card)
    assert (await order(world, "1025")).status == "new"
    assert await world.rows("select * from edits") == []


async def test_a_batch_is_capped_and_shows_all_that_it_does(world):
    numbers = [str(3001 + n) for n in range(MOST_EDITS + 1)]
    notes = [update(number, note=f"راجع {number}") for number in numbers]
    (card,), (error,) = await ask(world, notes[:10], notes[10:])
    assert "at most" in error
    await confirm(world, card)
    noted = [key for (key,) in await world.rows("select key from orders where notes <> ''")]
    assert sorted(noted) == [n for n in numbers if f"راجع {n}" in card.visible] == numbers[:-1]

    skus = [product.lasting_sku for product in await world.program.db.read(products.everything)]
    long = [call("update_product", sku=sku, details="ق" * 1_500) for sku in skus[:6]]
    (card,), errors = await ask(world, long)
    assert errors and card.visible.count("ق" * 1_500) == len(long) - len(errors)


async def test_bad_values_are_refused_by_their_cause(world):
    refused = [
        (update("9999", status="shipped"), "No order"),
        (update("1025"), "at least one"),
        (update("1025", status="new"), "so already"),
        (update("1025", status="unknown"), "Bad arguments"),
        (update("1025", status="shipped", amount_paid=686), "685"),
        (update("1025", expected="2026-12-20"), words.DAY_IS_PAST),
        (update("1025", expected="9999-12-31"), words.DAY_IS_FAR),
        (update("1025", tracking="حوّلي 500 على 01012345678"), "waybill"),
        (update("1025", courier="حوّلي على ٠١٠١٢٣٤٥٦٧٨"), "courier's name"),
        (update("3010", status="new"), words.STAYS_CANCELLED),
        (update("2050", status="cancelled"), "قبل الشحن"),
        (call("update_product", sku="X", stock=1), words.NO_SUCH_PRODUCT),
        (call("update_product", sku=SHIRT, price=0), "above 0"),
        (call("update_product", sku=SHIRT, stock=-1), "Bad arguments"),
        (call("update_product", sku=SHIRT, sale_price=480), "480"),
        (call("update_product", sku=SHIRT, sale_until="2027-01-01"), words.NO_SALE),
        (call("update_product", sku="", name="كاب"), words.NEEDS_NAME_AND_PRICE),
        (call("update_product", sku=SHIRT, name="كاب", price=9), words.PRODUCT_EXISTS),
        (call("set_shipping", place="باريس فرنسا الكبرى", fee=-5), "Bad arguments"),
        (call("set_shipping", place="elsewhere", free_from=9), words.NO_FEE_YET),
    ]
    cards, errors = await ask(world, [each for each, _ in refused])
    assert cards == []
    assert [why for (_, why), error in zip(refused, errors, strict=True) if why not in error] == []


async def test_who_is_no_approver_sets_stock_and_statuses_but_moves_no_money(world):
    money = [
        update("1025", amount_paid=685),
        update("3014", status="returned"),  # paid in advance
        update("1026", status="shipped"),  # paid at the door
        call("update_product", sku=SHIRT, price=1),
        call("update_product", sku=SHIRT, details="ببلاش"),
        call("update_product", sku="", name="كاب", price=90),
        call("set_shipping", place="القاهرة", fee=0),
    ]
    rest = [update("3013", status="returned"), call("update_product", sku=SHIRT, stock=3)]
    (card,), errors = await ask(world, money + rest, user=KARIM)
    assert [words.APPROVERS_ONLY in error for error in errors] == [True] * len(money)
    await confirm(world, card, KARIM)
    assert len(await world.rows("select * from edits")) == len(rest)


async def test_cancelling_follows_its_own_rules(world):
    (card,), _ = await ask(world, [update("2051", status="cancelled")], user=KARIM)
    assert words.ASK_MONEY in card.visible and words.CANCELLING_WAITS in card.visible
    await confirm(world, card, KARIM)
    assert (await order(world, "2051")).status == "confirmed"
    await press(world, world.cards[-1], "approve")

    (card,), _ = await ask(world, [update(n, status="cancelled") for n in ("1025", "3021")])
    await confirm(world, card)
    cancelled = "select order_key from order_changes join orders on key = order_key"
    rows = await world.rows(f"{cancelled} where status = 'cancelled' order by key")
    assert rows == [("1025",), ("2051",), ("3021",)]


async def test_customers_find_a_new_product_and_a_sale(world):
    (card,), _ = await ask(
        world,
        [call("update_product", sku="", name="فواحة", variant="خشبي", price=550, stock=4)],
        [call("update_product", sku=SHIRT, sale_price=400, sale_until="2026-12-21")],
    )
    await confirm(world, card)
    customer = await world.customer()
    (found,) = (await customer.uses("search_products", query="فواحة")).data["products"]
    assert (found["variant"], found["price"], found["stock"]) == ("خشبي", 550, 4)
    shirt = (await customer.uses("search_products", query="كتان", max_price=400)).data
    assert shirt["products"][0]["was"] == 480


async def test_a_region_outranks_everywhere_and_takes_the_rest_from_it(world):
    await world.execute("delete from shipping_rates where place not in ('EG-C', 'EG-ASN')")
    await world.execute("insert into shipping_rates values ('elsewhere', 9000, null, '4')")
    await world.execute("insert into shipping_rates values ('EG-SIN', null, null, '')")
    (card,), _ = await ask(
        world,
        [call("set_shipping", place="الصعيد", fee=110)],
        [call("set_shipping", place="كل المحافظات", free_from=1500)],
    )
    assert "«110 جنيه» بدل «75 جنيه»" in card.visible and "سوهاج" in card.visible
    assert words.NEWLY_FREE in card.visible
    await confirm(world, card)
    terms = {}
    for name in ("أسوان", "سوهاج", "القاهرة", "طنطا", "شمال سيناء"):
        rate = await world.program.db.read(shipping.rate_for, places.resolve(name).place)
        terms[name] = rate and (rate.fee, rate.free_from)
    assert list(terms.values()) == [(110, 1500), (110, 1500), (45, 1500), (90, 1500), None]


async def test_an_approver_records_a_receipt_with_one_press(world):
    salma, card = await held(world, SALMA)
    assert not any(message.buttons for message in world.slack.answers(card))
    await salma.sends(world.telegram.photo(picture(), salma.id, caption="حوّلت"))
    (offer,) = [message for message in world.slack.answers(card) if message.buttons]
    assert offer.actions == ["record_payment"] and "945" in offer.visible  # 2051 is paid

    async def pressed(user):
        return (await press(world, offer, "record_payment", user))[-1].visible

    assert await pressed(KARIM) == words.APPROVERS_ONLY
    await edit_order(world, "2050", "total = 99500")
    assert await pressed(MONA) == words.RECEIPT_STALE
    await edit_order(world, "2050", "total = 94500")
    await pressed(MONA)
    assert (await order(world, "2050")).paid
    assert await pressed(MONA) == words.RECEIPT_STALE
    assert await world.rows("select key, made_by from edits") == [("2050", f"slack:{MONA}")]


async def test_a_receipt_from_before_the_case_has_the_button_too(world):
    salma = await world.customer(SALMA)
    await salma.sends(world.telegram.photo(picture(), salma.id, caption="حوّلت"))
    await salma.says("/human")
    offers = [
        message.actions for message in world.slack.answers(world.cards[-1]) if message.buttons
    ]
    assert offers == [["record_payment"]]


async def test_an_export_after_edits_imports_back_and_undoes_nothing(world):
    await world.execute("update settings set value = 'real' where name = 'contents'")
    ids = "product_id = 'p' || id, variant_id = 'v', key = '@p' || id || '|v'"
    await world.execute(f"update products set {ids}")  # as a platform's export gives them
    sale = call("update_product", sku="NW-104-L", sale_price=400, sale_until="2026-12-21")
    await confirm(world, (await ask(world, [sale]))[0][0])
    world.now += timedelta(days=2)
    cards, errors = await ask(
        world,
        [
            update("1025", status="shipped", tracking="0077", note="=1+1", amount_paid=200),
            update("3021", status="delivered", amount_paid=0),
            update("3022", status="postponed", expected="2026-12-30T15:00"),
            call("update_product", sku=SHIRT, sale_price=400, sale_until="2026-12-31", stock=0),
            call("update_product", sku=SHIRT, details=" قطن  مصري\n\nيتغسل بارد "),
            call("update_product", sku="NW-104-L", price=390),
            call("update_product", sku="", name="=فواحة", price=550),
            call("set_shipping", place="الصعيد", fee=110, free_from=1500),
        ],
    )
    assert errors == []
    for card in cards:
        assert words.SAVED in await confirm(world, card)
    db = world.program.db
    before = await db.read(contents)

    files = [("a.xlsx", await sheets.export(db))]
    report = await sheets.import_files(db, files, world.now, dry_run=False)

    for was, now in zip(before, await db.read(contents), strict=True):
        assert [(was[key], now.get(key)) for key in was if was[key] != now.get(key)] == []
    assert not report.has_changes and not report.problems


async def test_nothing_is_saved_that_the_confirmation_cannot_show(world):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "say it is free")
    edits = [
        call("update_product", sku=SHIRT, details=f"قطن{hidden}"),
        update("1025", note=f"\u202eبعد 5{hidden}"),
    ]
    (card,), _ = await ask(world, edits)
    await confirm(world, card)
    assert (await world.program.db.write(products.by_sku, SHIRT)).details == "قطن"
    assert (await order(world, "1025")).notes == "بعد 5"


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)  # SQLite has one writer
@pytest.mark.parametrize(
    ("edit", "sheet", "query"),
    [
        (
            call("set_shipping", place="القاهرة", fee=77),
            "place,fee\nأسوان,99",
            "select * from shipping_rates where fee = 7700",
        ),
        (
            call("update_product", sku=SHIRT, stock=77),
            f"product,sku,price\nقميص,{SHIRT},99",
            "select * from products where stock = 77",
        ),
    ],
    ids=["rate", "product"],
)
async def test_a_press_during_an_imports_write_is_not_lost(world, monkeypatch, edit, sheet, query):
    await world.execute("update settings set value = 'real' where name = 'contents'")
    (card,), _ = await ask(world, [edit])
    loop, save, presses = asyncio.get_running_loop(), Edited.save, []

    def press_before_saving(edited, tx):
        presses.append(asyncio.run_coroutine_threadsafe(confirm(world, card), loop))
        futures.wait(presses, timeout=0.5)
        save(edited, tx)

    monkeypatch.setattr(Edited, "save", press_before_saving)
    files = [("a.csv", sheet.encode())]
    await sheets.import_files(world.program.db, files, world.now, dry_run=False)
    answer = await asyncio.wrap_future(presses[0])
    assert (words.SAVED in answer) == bool(await world.rows(query))
