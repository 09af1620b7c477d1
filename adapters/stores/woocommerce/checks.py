"""Checking the WooCommerce set-up, for `hader doctor`."""

import asyncio
from collections.abc import Awaitable
from itertools import chain
from urllib.parse import urlsplit

from adapters.finding import Finding
from adapters.stores.checks import FIX_CURRENCY, PATIENCE_SECONDS, judge_phones
from adapters.stores.woocommerce import orders, webhook
from adapters.stores.woocommerce.api import PAGE_SIZE, WooApi
from adapters.stores.woocommerce.cart_records import Gateway, WooCart
from adapters.stores.woocommerce.failures import FIX_DOWN, WooFailed
from adapters.stores.woocommerce.records import WooOrder
from core.store.sync.live import StoreError
from core.wording.importing import Text

TOPICS = [
    f"{kind}.{event}"
    for kind in ("order", "product")
    for event in ("created", "updated", "deleted")
]

_ORDERS_SAMPLED = 20
_CONNECTION = Text("WooCommerce", "ووكومرس")
_PHONES = Text("WooCommerce phones", "أرقام العملاء في ووكومرس")
_CURRENCY = Text("WooCommerce currency", "العملة في ووكومرس")
_WRITING = Text("WooCommerce write access", "تعديل الأوردرات في ووكومرس")
_CASH = Text("WooCommerce cash on delivery", "الدفع عند الاستلام في ووكومرس")
_CART = Text("WooCommerce Store API", "حساب السلة في ووكومرس")
_WEBHOOKS = Text("WooCommerce webhooks", "تحديثات ووكومرس")

_SETTINGS = Text("In WooCommerce > Settings > Advanced", "من إعدادات ووكومرس ادخلوا على Advanced")
_FIX_PLUGIN = Text(
    "Look for a plugin that alters the REST API.",
    "غالباً في إضافة على الموقع بتغيّر ردود REST API، فاطلبوا من حد تقني يشوفها.",
)
_FIX_PHONES = Text(
    "Make the phone a required field at checkout: customers are matched to orders by it.",
    "خلّوا رقم الموبايل إجباري في صفحة الدفع، لأن البوت بيعرف أوردرات العملاء منه.",
)
_FIX_WRITING = Text(
    f"{_SETTINGS.english} > REST API, give the key Read/Write permissions.",
    f"{_SETTINGS.arabic} وبعدها REST API، وخلّوا صلاحية المفتاح Read/Write.",
)
_FIX_CASH = Text(
    "To sell in the chat, enable it in WooCommerce > Settings > Payments.",
    "عشان البوت يبيع، فعّلوا الدفع عند الاستلام من إعدادات ووكومرس، في Payments.",
)
_FIX_CART = Text(
    "To sell in the chat, let visitors reach /wp-json/wc/store/ and its Cart-Token header. A "
    "security plugin or a cache may be in the way.",
    "غالباً في إضافة حماية أو كاش قافلة Store API. اطلبوا من حد تقني يفتحها عشان البوت يبيع.",
)
_FIX_SECRET = Text(
    "Set WOOCOMMERCE_WEBHOOK_SECRET.",
    "اكتبوا كلمة سر طويلة في خانة WOOCOMMERCE_WEBHOOK_SECRET، وحطّوا نفس الكلمة في كل Webhook على "
    "الموقع.",
)
_FIX_WEBHOOKS = Text(
    f"{_SETTINGS.english} > Webhooks, send each to PUBLIC_URL{webhook.PATH} and make it Active.",
    f"{_SETTINGS.arabic} وبعدها Webhooks، وخلّوا كل واحد منهم Active، وعنوانه هو عنوان البرنامج "
    f"وفي آخره:\n{webhook.PATH}",
)


async def check(api: WooApi, has_webhook_secret: bool) -> list[Finding]:
    reading, *others = await asyncio.gather(
        _guarded(_CONNECTION, _reading(api)),
        _guarded(_CURRENCY, _currency(api)),
        _guarded(_WRITING, _writing(api)),
        _guarded(_CASH, _cash(api)),
        _guarded(_CART, _cart(api)),
        _guarded(_WEBHOOKS, _webhooks(api, has_webhook_secret)),
    )
    return reading if reading[0].status == "failed" else list(chain(reading, *others))


async def _guarded(part: Text, findings: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await asyncio.wait_for(findings, PATIENCE_SECONDS)
    except WooFailed as failure:
        detail, fix = Text(failure.what, "طلب البوت للموقع منجحش."), failure.fix
    except StoreError as error:
        detail, fix = Text(str(error), "الموقع رد ببيانات مش مفهومة."), _FIX_PLUGIN
    except TimeoutError:
        detail, fix = Text(f"No answer in {PATIENCE_SECONDS} seconds.", "الموقع مردّش."), FIX_DOWN
    return [Finding(part, "failed", detail, fix)]


async def _reading(api: WooApi) -> list[Finding]:
    page = await api.page("orders", {}, 1, _ORDERS_SAMPLED)
    newest = [WooOrder.read(row) for row in page.rows if orders.is_placed(row)]
    detail = Text("The key can read orders.", "مربوط، والبوت بيقرا الأوردرات.")
    phones = judge_phones(_PHONES, list(map(orders.phone_of, newest)), _FIX_PHONES)
    return [Finding(_CONNECTION, "ok", detail), phones]


async def _currency(api: WooApi) -> list[Finding]:
    if (currency := await api.currency()) != "EGP":
        detail = Text(
            f"Prices are in {currency}, so no product is loaded.",
            f"الأسعار بعملة {currency}، فالبوت مش بيقرا المنتجات.",
        )
        return [Finding(_CURRENCY, "failed", detail, FIX_CURRENCY)]
    return [Finding(_CURRENCY, "ok", Text("Prices are in EGP.", "الأسعار بالجنيه."))]


async def _writing(api: WooApi) -> list[Finding]:
    """No order has the id 0, and the key's rights are checked before the id is."""
    try:
        await api.write("PUT", "orders/0", {})
    except WooFailed as failure:
        if failure.status == 401:
            detail = Text("The key may not change orders.", "المفتاح للقراية بس.")
            return [Finding(_WRITING, "failed", detail, _FIX_WRITING)]
        if not failure.is_unknown_id:
            raise
    return [Finding(_WRITING, "ok", Text("The key may change orders.", "مسموح للبوت."))]


async def _cash(api: WooApi) -> list[Finding]:
    if not Gateway.read(await api.get("payment_gateways/cod")).enabled:
        detail = Text("It is off, so the bot takes no orders.", "مقفول، فالبوت مش بياخد أوردرات.")
        return [Finding(_CASH, "warning", detail, _FIX_CASH)]
    return [Finding(_CASH, "ok", Text("It is enabled.", "متفعّل."))]


async def _cart(api: WooApi) -> list[Finding]:
    """It only looks at an empty cart."""
    try:
        WooCart.read((await api.cart())[0])
    except StoreError:
        detail = Text("No basket can be priced.", "البوت مش عارف يحسب الطلبات من الموقع.")
        return [Finding(_CART, "warning", detail, _FIX_CART)]
    return [Finding(_CART, "ok", Text("It gives a cart.", "شغال."))]


async def _webhooks(api: WooApi, has_secret: bool) -> list[Finding]:
    if not has_secret:
        detail = Text(
            "There is no secret, so changes arrive only with the periodic catch-up.",
            "بتوصل للبوت متأخرة، مش أول بأول.",
        )
        return [Finding(_WEBHOOKS, "warning", detail, _FIX_SECRET)]
    active = {
        hook.get("topic")
        for hook in (await api.page("webhooks", {}, 1, PAGE_SIZE)).rows
        if hook.get("status") == "active"
        and urlsplit(str(hook.get("delivery_url"))).path.endswith(webhook.PATH)
    }
    if missing := ", ".join(topic for topic in TOPICS if topic not in active):
        detail = Text(f"Missing or switched off: {missing}.", f"ناقص أو واقف منها {missing}.")
        return [Finding(_WEBHOOKS, "warning", detail, _FIX_WEBHOOKS)]
    detail = Text("Orders and products have active webhooks.", "متفعّلة للأوردرات والمنتجات.")
    return [Finding(_WEBHOOKS, "ok", detail)]
