"""Pictures, crowds with photos, large sheets, and more files than the database has room for."""

import asyncio
import csv
import random
from collections.abc import Awaitable
from contextlib import suppress
from io import BytesIO, StringIO
from typing import Any

from PIL import Image
from pillow_heif import register_heif_opener
from sqlalchemy import Table, func, select

from benchmarks import import_orders
from benchmarks.stress.shop import Shop, seconds_until
from core.db.tables.catalogue import products
from core.db.tables.mailbox import files
from core.db.tables.store import orders
from core.support.storage import MEGABYTES_IF_UNVERIFIED
from core.wording import importing as words
from core.wording.customer import ATTACHMENT
from tests.standins.anthropic import call, say, tool_results, use
from tests.standins.server import eventually

_QUICK_SECONDS = 3
_INDEX_SECONDS = 60  # for the first search, which waits for the index to be built
_KEPT_MEGABYTES = 30  # more than before a job, which still counts as given back


async def pictures(shop: Shop) -> None:
    """Small files with vast pictures, and then phones' photos of 12 to 50 megapixels"""
    register_heif_opener()
    heic = {"enc_params": {"preset": "ultrafast"}, "tile_size": 512}
    vast = [
        _saved(Image.new("RGBA", (5000, 5000)), "WEBP", lossless=True, method=0),
        _saved(Image.new("RGB", (12_000, 9000)), "JPEG", progressive=True),
        _saved(Image.new("RGBA", (5000, 5000)), "PNG"),
        _saved(Image.new("P", (5000, 5000)), "GIF"),
        _saved(Image.new("RGBA", (5000, 5000)), "HEIF", **heic),
    ]
    ordinary = [
        _saved(_scene(4032, 3024), "JPEG", progressive=True),
        _saved(_scene(8160, 6120), "JPEG"),
        _saved(_scene(4032, 3024), "HEIF", **heic),
        _saved(_scene(5712, 4284), "HEIF", **heic),
    ]
    await shop.open()
    telegram = shop.world.telegram

    async def answer(picture: bytes) -> str:
        user = shop.stranger()
        await shop.answer_to(telegram.document(picture, "a", "image/jpeg", user=user), user)
        return str(telegram.messages[user][0].text)

    answers = await asyncio.gather(*map(answer, vast))
    refused, decoded = answers.count(ATTACHMENT["unseen"]), answers.count("تمام")
    finding = f"Of {len(vast)} vast ones, {refused} were refused and {decoded} decoded"
    shop.judge(finding, met=refused + decoded == len(vast))
    seen = (await asyncio.gather(*map(answer, ordinary))).count("تمام")
    shop.judge(f"Of {len(ordinary)} photos, {seen} were seen", met=seen == len(ordinary))


async def albums(shop: Shop) -> None:
    """100 customers send 10 photos each, and those of the first 12 don't compress"""
    await shop.open()
    telegram, users = shop.world.telegram, [shop.stranger() for _ in range(100)]
    photos = zip(users, [_noise()] * 12 + [_saved(_scene(1280, 960), "JPEG")] * 88, strict=True)
    await shop.deliver_all([telegram.photo(p, u, album=u) for u, p in photos for _ in range(10)])
    seconds = await _while_others_ask(
        shop, eventually(lambda: all(telegram.messages[user] for user in users), patience=800)
    )
    seen = sum(telegram.messages[user][0].text == "تمام" for user in users)
    shop.judge(f"{seen} albums were answered in {seconds:.0f} s", met=seen == len(users))


async def orders_as_csv(shop: Shop) -> None:
    """100,000 orders are sent through Slack, as 29 MB of CSV"""
    await _orders(shop, "orders.csv")


async def orders_as_xlsx(shop: Shop) -> None:
    """The same orders as a workbook of 13 MB"""
    await _orders(shop, "orders.xlsx")


async def catalogue(shop: Shop) -> None:
    """50,000 products (25 MB) are sent through Slack and searched, then sent with new prices"""
    await shop.open(sample=False)
    await _load(shop, "products.csv", _products(price=100), products, 50_000)
    model, found = shop.world.model, list[Any]()
    usual = model.responder

    def search(request: Any) -> Any:
        found.extend(results := tool_results(request))
        return say("تمام") if results else use(call("search_products", query="X49999"))

    async def ask_until_found() -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_INDEX_SECONDS):
                while "X49999" not in str(found):
                    await shop.question_of(shop.stranger())

    model.responder = search
    seconds = await seconds_until(ask_until_found(), lambda: True)
    finding = f"Search for the last one: {seconds:.0f} s (at most {_INDEX_SECONDS})"
    shop.judge(finding, met="X49999" in str(found))
    model.responder = usual
    await _load(shop, "products.csv", _products(price=120), products, 50_000)


async def hoard(shop: Shop) -> None:
    """One unverified account sends 10 PDFs of 10 MB and 210 photos, past its daily limit"""
    await shop.open(HADER_MESSAGES_PER_MINUTE="1000")
    telegram, user = shop.world.telegram, shop.stranger()
    photo, pdf = _saved(_scene(1280, 960), "JPEG"), bytes(10_000_000)
    for _ in range(10):
        await shop.deliver(telegram.document(pdf, "a.pdf", "application/pdf", user=user))
    for _ in range(21):
        await shop.caught_up()
        await shop.deliver_all([telegram.photo(photo, user) for _ in range(10)])
    await shop.caught_up()
    size = select(func.sum(func.length(files.c.data)))
    stored = (await shop.db.read(lambda tx: tx.scalar(size)) or 0) / 2**20
    shop.judge(f"{stored:.1f} MB of files are stored", met=stored <= MEGABYTES_IF_UNVERIFIED)
    fetched, warnings = len(telegram.calls_to("getFile")), len(shop.world.slack.posted)
    shop.judge(f"{fetched} files were downloaded", met=fetched <= 190)
    shop.judge(f"Warnings to staff: {warnings}", met=warnings == 1)


async def _orders(shop: Shop, name: str) -> None:
    await asyncio.to_thread(import_orders.write, shop.folder / name, 100_000)
    await shop.open(sample=False)
    await _load(shop, name, (shop.folder / name).read_bytes(), orders, 100_000)


async def _load(shop: Shop, name: str, data: bytes, table: Table, rows: int) -> None:
    slack = shop.world.slack
    await shop.question_of(shop.stranger())
    before = shop.megabytes()

    async def preview_and_confirm() -> None:
        earlier = len(slack.posted)
        await slack.deliver(slack.dm("", files=[(name, "application/octet-stream", data)]))
        await eventually(lambda: slack.posted[earlier:], patience=600)
        await shop.caught_up()
        assert "confirm" in slack.posted[-1].actions, slack.posted[-1].visible
        await slack.deliver(slack.press(slack.posted[-1], "confirm"))
        await shop.caught_up()
        assert words.SAVED.arabic in slack.posted[-1].visible, slack.posted[-1].visible

    seconds = await _while_others_ask(shop, preview_and_confirm())
    count = await shop.db.read(lambda tx: tx.scalar(select(func.count()).select_from(table)))
    shop.judge(f"{count:,} were previewed and loaded in {seconds:.0f} s", met=count == rows)
    after = shop.megabytes()
    shop.judge(f"{before:.0f} MB before, {after:.0f} after", met=after <= before + _KEPT_MEGABYTES)


async def _while_others_ask(shop: Shop, work: Awaitable[object]) -> float:
    """The seconds that the work took."""
    working, waits = asyncio.ensure_future(seconds_until(work, lambda: True)), []
    while not working.done():
        waits.append(await shop.question_of(shop.stranger()))
        await asyncio.wait([working], timeout=2)
    shop.judge_wait("The slowest text meanwhile", max(waits), most=_QUICK_SECONDS)
    return working.result()


def _saved(image: Image.Image, kind: str, **options: Any) -> bytes:
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def _scene(width: int, height: int) -> Image.Image:
    return Image.effect_noise((400, 300), 60).convert("RGB").resize((width, height))


def _noise() -> bytes:
    pixels = random.Random(1).randbytes(1280 * 1280 * 3)
    return _saved(Image.frombytes("RGB", (1280, 1280), pixels), "JPEG", quality=87)


def _products(price: int) -> bytes:
    """Each has a name and a code of its own, and a description of 40 words."""
    chance, letters = random.Random(1), "ابتثجحخدرزسشصطعفقكلمنهوي"
    known = ["".join(chance.choices(letters, k=chance.randint(3, 7))) for _ in range(5000)]
    sheet = csv.writer(text := StringIO())
    sheet.writerow(["product", "sku", "price", "stock", "category", "description"])
    for number in range(50_000):
        name, about = (" ".join(chance.choices(known, k=count)) for count in (3, 40))
        sheet.writerow([f"{name} {number}", f"X{number}", price, 5, known[number % 30], about])
    return text.getvalue().encode()


SCENARIOS = (pictures, albums, orders_as_csv, orders_as_xlsx, catalogue, hoard)
