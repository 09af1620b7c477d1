"""Photos, and news of stock. The Arabic here is model-written."""

import asyncio
from dataclasses import replace
from datetime import date
from decimal import Decimal
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from adapters import photo_hosts
from adapters.stores import sheets
from bot import importing
from core.privacy import retention
from core.store import stock
from core.store.catalogue import captions, photos, products, waits
from core.store.catalogue.products import Product
from core.store.order import Item
from core.store.sync.merge_lists import merge_products
from core.turn import product_photos
from tests.core import steps
from tests.standins.anthropic import call, say, use
from tests.standins.photo_host import FakePhotoHost
from tests.standins.server import eventually

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
HOODIE = "هودي رمادي\n540 جنيه\nالمتاح: L، XL\nخلص: M"


def picture(colour, form="JPEG"):
    Image.new("RGB", (40, 40), colour).save(data := BytesIO(), form)
    return data.getvalue()


def colour_of(message):
    if message.file:
        image = Image.open(BytesIO(message.file), formats=["JPEG"])
        pixel = image.getpixel((5, 5))
        return ("red", "green", "blue")[pixel.index(max(pixel))]
    return None


def text_of(message):
    return message.text.translate(dict.fromkeys(map(ord, "\u200e\u200f")))


async def shown(customer, *skus):
    _, *photos = (await customer.uses("show_products", skus=skus)).sent
    return photos


async def set_stock(world, sku, pieces):
    def save(tx):
        products.save(tx, [replace(products.by_sku(tx, sku), stock=pieces)])

    await world.program.db.write(save)
    await world.idle()


@pytest.fixture
async def own_world(stopped_world):
    await stopped_world.start(sample=False)
    return stopped_world


def test_a_caption_gives_each_price_where_they_differ():
    sale = {"sale_price": Decimal(400), "sale_until": date(2027, 1, 1)}
    single = Product("ملاية", Decimal(450), "مفرد", stock=2, **sale)
    double = Product("ملاية", Decimal("620.5"), "دبل", stock=0)

    both = captions.caption(single, [single, double], date(2027, 1, 1))

    assert both == "ملاية\n• مفرد: 400 جنيه بدل 450، متاح\n• دبل: 620.5 جنيه، خلص دلوقتي"
    assert captions.caption(single, [single], date(2027, 1, 2)) == "ملاية - مفرد\n450 جنيه\nمتاح"


@given(st.integers(1, 400), st.lists(st.integers(2, 10**7), min_size=1, max_size=30))
def test_a_caption_fits_a_chat_and_names_the_variant_asked_for(length, prices):
    variants = [
        Product("م" * length, Decimal(p), f"<{n}>" + "ل" * length, stock=0, sale_price=Decimal(1))
        for n, p in enumerate(prices)
    ]
    caption = captions.caption(variants[-1], variants, date.min)
    assert len(caption) <= 1_000
    assert len(variants) == 1 or f"<{len(variants) - 1}>" in caption


@on_sqlite
async def test_photos_follow_the_reply_and_one_that_fails_leaves_its_caption(world):
    customer = await world.customer()
    for query, has_photo in (("هودي", True), ("حزام", None)):
        found = await customer.uses("search_products", query=query)
        assert found.data["products"][0].get("has_photo") is has_photo

    hoodie, belt = await shown(customer, "NW-110-L", "NW-129", "NW-110-M")
    assert (text_of(hoodie), bool(hoodie.file)) == (HOODIE, True)
    assert (text_of(belt), belt.file) == ("حزام جلد بني\n240 جنيه\nمتاح", None)

    for faults in ([400], [500, 500], [504]):
        world.telegram.fail("sendPhoto", *faults)
        hoodie, scarf = await shown(customer, "NW-110-L", "NW-123")
        assert (text_of(hoodie), hoodie.file, bool(scarf.file)) == (HOODIE, None, True)
    assert "NW-9" in (await customer.uses("show_products", skus=["NW-9"])).error


async def test_an_address_is_fetched_once_and_a_slow_one_is_not_waited_for(world, monkeypatch):
    customer, db = await world.customer(), world.program.db
    async with FakePhotoHost() as host:
        fetcher = world.program.worker.services.fetch_photos.__self__
        assert fetcher.download.func is photo_hosts.download
        monkeypatch.setitem(fetcher.download.keywords, "store_url", host.url)
        host.files = {"طرحة.webp": picture("red", "WEBP"), "back": picture("green"), "bad": b"?"}
        host.files["slow"], host.held["slow"] = picture("blue"), asyncio.Event()
        for sku, names in {"A": ("bad", "طرحة.webp", "back"), "B": ("slow",)}.items():
            images = tuple(f"{host.url}/{name}" for name in names)
            await db.write(products.save, [Product(sku, Decimal(9), sku=sku, images=images)])

        for _ in range(2):
            assert list(map(colour_of, await shown(customer, "A"))) == ["red", "green"]
        assert sorted(host.asked) == ["back", "bad", "طرحة.webp"]
        (alert,) = world.cards
        assert "صورة «A»" in alert.visible

        with monkeypatch.context() as hurried:
            hurried.setattr(product_photos, "PATIENCE_SECONDS", 0.01)
            assert list(map(colour_of, await shown(customer, "B"))) == [None]
        host.held["slow"].set()
        await eventually(lambda: db.read(photos.stored, [f"{host.url}/slow"]))
        assert list(map(colour_of, await shown(customer, "B"))) == ["blue"]

        host.files = {"back": picture("blue")}  # the other is gone, and its copy still serves
        await world.wait(days=8)
        assert list(map(colour_of, await shown(customer, "A"))) == ["red", "blue"]

        monkeypatch.setattr(photos, "MOST_FETCHED_MEGABYTES", 1 / 2**10)
        await db.write(photos.keep_fetched, "x://new", bytes(1_000), world.now.replace(year=2030))
        assert await world.rows("select key from photos where source = 'address'") == [("x://new",)]


async def test_photos_come_from_the_folder_and_staffs_outlasts_imports(
    own_world, tmp_path, capsys, monkeypatch
):
    world, folder = own_world, tmp_path / "store"
    (folder / "photos").mkdir(parents=True)
    (folder / "photos" / "ا\u0654بيض.PNG").write_bytes(picture("red", "PNG"))
    (folder / "photos" / "broken.jpg").write_bytes(b"no photo")
    (folder / "photos" / "spare.jpg").write_bytes(picture("red"))

    async def load(sku, **options):
        rows = f"ملاية,450,{sku},أبيض.png\nمخدة,90,P,broken.jpg\nلحاف,900,Q,lost.jpg"
        (folder / "products.csv").write_text(f"product,price,sku,image\n{rows}")
        assert await importing.load_into(world.program.db, [folder], **options)
        return capsys.readouterr().out

    assert "Photos: 2 added" in await load("", dry_run=True)
    assert await world.rows("select key from photos") == []
    report = await load("")
    assert "«broken.jpg» in photos/ can't be read" in report
    assert "row 4: «lost.jpg» is not in" in report
    customer = await world.customer()
    sku = (await customer.uses("search_products", query="ملاية")).data["products"][0]["sku"]
    assert list(map(colour_of, await shown(customer, sku, "P", "Q"))) == ["red", None, None]

    assert "no usable photo" in (await world.staff_use("set_product_photo", skus=[sku])).error
    world.model.script(use(call("set_product_photo", skus=[sku], number=2)), say("تمام"))
    sent = [(f"{name}.jpg", "image/jpeg", picture(name)) for name in ("green", "blue")]
    *_, confirmation = await world.in_slack(world.slack.mention("دي صورة الملاية", files=sent))
    assert list(map(colour_of, await shown(customer, sku))) == ["red"]
    await steps.press(world, confirmation, "confirm")

    (folder / "photos" / "spare.jpg").unlink()
    (folder / "photos" / "more.jpg").write_bytes(picture("red"))
    monkeypatch.setattr(photos, "MOST_OWN_MEGABYTES", 0)
    report = await load("SHEET-1")
    assert "Photos: 1 removed, 1 unchanged" in report
    assert "«more.jpg» was left out" in report
    await retention.sweep(world.program.db, world.now.replace(year=2030), 30)
    customer = await world.customer()
    assert list(map(colour_of, await shown(customer, "SHEET-1"))) == ["blue"]

    used = await world.staff_use("set_product_photo", skus=["SHEET-1"], remove=True)
    await steps.press(world, used.sent[-1], "confirm")
    assert list(map(colour_of, await shown(customer, "SHEET-1"))) == ["red"]


async def test_she_hears_once_from_every_source_of_stock(own_world):
    world, db = own_world, own_world.program.db

    async def load(pieces):
        sheet = f"product,price,sku,stock\nشال,260,S,{pieces}".encode()
        await sheets.import_files(db, [("products.csv", sheet)], world.now, dry_run=False)

    async def sync():
        shawl = Product("شال", Decimal(260), sku="S", stock=2)
        await db.write(merge_products, {shawl.key: shawl}, source=None)

    async def edit():
        used = await world.staff_use("update_product", sku="S", stock=3)
        await steps.press(world, used.sent[-1], "confirm")

    await load(0)
    customer = await world.customer()
    for restock in (
        lambda: load(5),
        sync,
        edit,
        lambda: db.write(stock.move, give_back=[Item("شال", 1, sku="S")]),
    ):
        for _ in range(2):
            assert (await customer.uses("notify_when_in_stock", sku="S")).error is None
        (wanted,) = (await world.staff_use("low_stock")).data["waited_for"]
        assert (wanted["sku"], wanted["waiting"]) == ("S", 1)
        before = len(customer.messages)
        await restock()
        await world.idle()
        for pieces in (0, 9, 0):
            await set_stock(world, "S", pieces)
        (news,) = customer.messages[before:]
        assert "«شال» رجع تاني، وسعره 260 جنيه" in news.text


async def test_the_news_waits_for_morning_and_is_checked_then(world):
    keen, stopped, muted, erased = everyone = [await world.customer() for _ in range(4)]
    for customer in everyone:
        await customer.uses("notify_when_in_stock", sku="NW-124")
    await keen.uses("notify_when_in_stock", sku="NW-110-M")
    await stopped.says("/stop")
    assert "/start" in (await stopped.uses("notify_when_in_stock", sku="NW-124")).error
    await world.execute(f"update accounts set muted = true where user_id = '{muted.id}'")
    await erased.presses((await erased.says("/forget"))[0], "confirm")
    assert await world.program.db.read(waits.counts, 9) == {"NW-124": 3, "NW-110-M": 1}
    before = [len(customer.messages) for customer in everyone]

    def heard():
        return [len(each.messages) - had for each, had in zip(everyone, before, strict=True)]

    await world.wait(hours=9)
    for sku, pieces in (("NW-124", 1), ("NW-110-M", 1), ("NW-110-M", 0)):
        await set_stock(world, sku, pieces)
    assert heard() == [0, 0, 0, 0]
    await world.wait(hours=10)
    assert heard() == [1, 0, 0, 0]
    assert ("شال" in keen.messages[-1].text, "هودي" in keen.messages[-1].text) == (True, False)
    await set_stock(world, "NW-110-M", 1)
    assert "هودي" in keen.messages[-1].text
    assert await world.rows("select * from stock_waits") == []
    assert await world.rows("select distinct priority from outbox where body like '%🎉%'") == [(2,)]


@on_sqlite
async def test_waits_are_for_what_is_sold_out_and_are_few_and_expire(world, monkeypatch):
    monkeypatch.setattr(waits, "MOST_A_CUSTOMER", 1)
    customer = await world.customer()
    errors = [
        (await customer.uses("notify_when_in_stock", sku=sku)).error
        for sku in ("NW-123", "nothing", "NW-124", "NW-110-M")
    ]
    assert "not sold out" in errors[0]
    assert "No product" in errors[1]
    assert errors[2] is None
    assert "most allowed" in errors[3]

    for left in (1, 0):
        await world.wait(days=20)
        await customer.says("/help")
        await retention.sweep(world.program.db, world.now, 30)
        assert len(await world.rows("select * from stock_waits")) == left
