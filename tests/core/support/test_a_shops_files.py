"""An owner sends her own files in Slack, and her customers then hear the right amounts."""

import json
from dataclasses import replace
from decimal import Decimal

import openpyxl
import pytest

from core.context import Context
from core.tools import orders, policies, products, shipping
from core.wording import placing, staff
from tests.core.steps import TO_ASWAN, press, proposed
from tests.standins.anthropic import call, say, text_of, use

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

# By the first word of each of her shipping rows, places that it covers.
PLACES = {
    "القاهرة": ["القاهرة", "الجيزة", "المعادي", "فيصل، الجيزة"],
    "التجمع": ["التجمع", "الشروق", "مدينتي", "6 أكتوبر", "زايد"],
    "إسكندرية": ["إسكندرية", "سموحة"],
    "الدلتا": ["طنطا", "المنصورة", "الزقازيق", "دمياط", "السويس", "بورسعيد", "الإسماعيلية"],
    "الصعيد": ["المنيا", "أسيوط", "سوهاج", "قنا", "الأقصر", "أسوان"],
    "باقي": ["مطروح", "الغردقة", "شرم الشيخ", "الوادي الجديد"],
}
FROM_CELLS = {
    "name": "اسم المنتج", "sku": "الكود", "variant": "الدرجة / الحجم", "category": "القسم",
    "description": "الوصف", "details": "طريقة الاستخدام",
}  # fmt: skip
FREE_FROM = 1500  # says her tab of offers


class Shop:
    def __init__(self, world, folder):
        self.world, self.context = world, None
        self._book = openpyxl.load_workbook(folder / "store.xlsx", data_only=True)

    def rows(self, tab):
        headers, *rows = self._book[tab].values
        return [dict(zip(headers, row, strict=True)) for row in rows]

    def customer(self, phone):
        """A real turn's context with another phone, since a turn for each row would be slow."""
        conversation = replace(self.context.conversation, phone=f"+20{phone}")
        return replace(self.context, conversation=conversation)


async def test_every_price_fee_and_amount_due_is_her_workbooks(stopped_world, outside_data):
    world, folder = stopped_world, outside_data / "samples" / "nour"
    shop = Shop(world, folder)

    async def remember(context: Context) -> dict:
        """Keep the context of this turn."""
        shop.context = context
        return {}

    await world.start(sample=False, tools=[remember])
    files = [(p.name, "application/octet-stream", p.read_bytes()) for p in folder.iterdir()]
    preview, confirmation = await world.in_slack(world.slack.dm("", files=files))
    (loaded,) = await world.in_slack(world.slack.press(confirmation, "confirm"))
    assert all(offer in loaded.visible for offer in ("3 روج", "خصم أول أوردر", "طرق الدفع"))
    assert "تصليح" not in preview.visible and "تنبيهات" not in preview.visible
    assert str(FREE_FROM) in preview.visible and not world.model.requests

    customer = await world.customer("01010003140")
    assert (await customer.uses("get_order_status", order_id="3140")).data["cash_due"] == 964
    await customer.uses("remember")
    await check_products(shop)
    await check_orders(shop)
    await check_fees(shop)
    await check_policies(shop, (folder / "policies.txt").read_text("utf-8"))
    await check_offers(shop, loaded)


async def check_products(shop):
    for row in shop.rows("المنتجات"):
        found = (await products.search_products(shop.context, row["اسم المنتج"]))["products"]
        (product,) = (each for each in found if each["name"] == row["اسم المنتج"])
        variants = (product | each for each in product.get("variants", [{}]))
        (told,) = (each for each in variants if each["sku"] == row["الكود"])
        price, sale = row["السعر"], row["السعر بعد الخصم"]
        assert (told["price"], told.get("was")) == (sale or price, sale and price)
        assert told["in_stock"] == (row["الكمية"] > 0)
        # Nothing is left over that could hold the wholesale price.
        assert told.pop("has_photo", False) == bool(row["لينك الصورة"])
        assert told.keys() <= {*FROM_CELLS, "price", "was", "in_stock", "stock", "variants"}
        assert told.get("stock", 0) == row["الكمية"]
        for name, header in FROM_CELLS.items():
            assert told.get(name, "").removeprefix(f"{header}: ") == str(row[header] or "")


async def check_orders(shop):
    for row in shop.rows("الأوردرات"):
        context = shop.customer(row["الموبايل"])
        told = await orders.get_order_status(context, str(row["رقم الأوردر"]))
        amounts = [told.get(name) for name in ("total", "shipping", "discount", "deposit")]
        assert amounts == [row[name] for name in ("الإجمالي", "الشحن", "الخصم", "العربون")]
        if row["الحالة"] in ("تم التسليم", "ملغي", "مرتجع"):
            assert told["cash_due"] == 0
        elif row["الحالة"] == "رفض الاستلام" or row["طريقة الدفع"] != "كاش":
            assert "cash_due" not in told  # the sheet doesn't say whether a transfer arrived
        else:
            assert told["cash_due"] == row["المتبقي"]
        listed = await orders.list_my_orders(context)
        everything = json.dumps([told, listed], ensure_ascii=False)
        assert not any(row[name] and row[name] in everything for name in ("ملاحظات", "المصدر"))


async def check_fees(shop):
    for row in shop.rows("الشحن"):
        for place in PLACES[row["المحافظة"].split()[0]]:
            told = await shipping.shipping_cost(shop.context, place, Decimal(FREE_FROM - 1))
            assert (told["fee"], told["days"]) == (row["سعر الشحن"], row["مدة التوصيل"])
            told = await shipping.shipping_cost(shop.context, place, Decimal(FREE_FROM + 1))
            assert told["fee"] == 0


async def check_policies(shop, written):
    async def first(query):
        return (await policies.search_policies(shop.context, query))["passages"][0]["text"]

    for paragraph in written.split("\n\n"):
        title, text = paragraph.splitlines()
        assert await first(title) == text
    assert "375" in await first("عرض الروج")
    assert "25" not in await first("البلاك فرايداي")  # it has ended


async def check_offers(shop, loaded):
    world, customer = shop.world, await shop.world.customer("01099999999")
    as_written = "السيروم بـ 350، وبكود NOUR10 يبقى 315 جنيه"
    searches = (
        call("search_products", query="سيروم فيتامين سي"),
        call("search_policies", query="خصم"),
    )
    world.model.script(use(*searches), say(as_written))
    assert (await customer.says("السيروم بكام بالخصم؟"))[0].text == as_written

    rouge = {"items": [{"sku": "N13-1", "quantity": 3}], "name": "منى", **TO_ASWAN}
    left_out = placing.OFFER_LEFT_OUT.format(names="3 روج")
    assert left_out in (await proposed(customer, "place_order", **rouge)).text

    offers = (
        call("set_discount", code="NOUR10", percent=10, first_order_only=True),
        call("set_discount", skus=["روج مات"], quantity=3, bundle_price=375),
        call("set_store_details", deposit=200, deposit_from=1000),
    )
    world.model.script(use(*offers), say("دي العروض"))
    for confirmation in await press(world, loaded, "say"):
        if confirmation.buttons:
            await press(world, confirmation, "confirm")
    assert staff.ACTIVATE_OFFERS in text_of(world.model.requests[-1])
    assert left_out not in (await proposed(customer, "place_order", **rouge)).text
    lipstick = next(row for row in shop.rows("المنتجات") if row["اسم المنتج"] == "روج مات")
    items = [{"sku": lipstick["الكود"], "quantity": 3}]
    asked = {"items": items, "governorate": "الجيزة", "discount_code": "nour10"}
    told = (await customer.uses("price_basket", **asked)).data
    assert told["total"] == 375 * 0.9 + 65 and "left_out" not in told
