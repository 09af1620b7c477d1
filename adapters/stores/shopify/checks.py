"""Checking the Shopify set-up, for `hader doctor`."""

import asyncio

from adapters.finding import Finding
from adapters.stores.checks import FIX_CURRENCY, PATIENCE_SECONDS, judge_phones
from adapters.stores.shopify import documents
from adapters.stores.shopify.api import Denied, ShopifyApi, Unavailable
from adapters.stores.shopify.orders import phone_of
from core import Json
from core.store.sync.live import StoreError
from core.wording.importing import Text

_SCOPES = ("read_orders", "write_orders", "read_products", "read_fulfillments")

_SHOPIFY = Text("Shopify", "شوبيفاي")
_ACCESS = Text("Shopify access", "صلاحيات شوبيفاي")
_HISTORY = Text("Shopify history", "الأوردرات القديمة في شوبيفاي")
_PHONES = Text("Shopify phones", "أرقام العملاء في شوبيفاي")

_SCOPE_FIX = Text(
    "Add {scopes} to the app in the Dev Dashboard, release it and approve it in the store",
    "ضيفوا {scopes} للتطبيق من Dev Dashboard، ودوسوا Release، وبعدين وافقوا عليه من المتجر.",
)
_NETWORK_FIX = Text(
    "Check the network, and that SHOPIFY_URL is the store's myshopify.com address",
    "اتأكدوا إن خانة SHOPIFY_URL فيها عنوان المتجر اللي آخره myshopify.com. لو هو صح، جرّبوا "
    "«فحص» كمان شوية.",
)
_APP_FIX = Text(
    "Install the app in the store, and check SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET",
    "اتأكدوا إن التطبيق متسطّب على المتجر، وراجعوا خانة SHOPIFY_CLIENT_ID وخانة "
    "SHOPIFY_CLIENT_SECRET.",
)
_UNAVAILABLE_FIX = Text(
    "See the store's admin and shopifystatus.com. Hader catches up once it is back",
    "شوفوا لو في فاتورة أو تنبيه في لوحة المتجر، أو عطل على shopifystatus.com. البوت هيجيب اللي "
    "فاته أول ما المتجر يرجع.",
)
_PHONE_FIX = Text(
    "Require a phone at checkout, and let the app read customer data, which some plans forbid. "
    "Otherwise import Shopify's order export instead",
    "خلّوا رقم الموبايل إجباري في صفحة الدفع، واسمحوا للتطبيق يقرا بيانات العملاء. لو باقتكم "
    "مش بتسمح، نزّلوا الأوردرات من شوبيفاي في شيت وابعتوه لي.",
)


async def check(api: ShopifyApi) -> list[Finding]:
    findings = []
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            access = await api.query(documents.ACCESS)
            scopes = {each["handle"] for each in access["currentAppInstallation"]["accessScopes"]}
            scopes |= {scope.replace("write_", "read_") for scope in scopes}
            findings += [_shop(access["shop"]), _access(scopes), _history(scopes)]
            if "read_orders" in scopes:
                findings.append(await _phones(api))
    except (TimeoutError, StoreError) as error:
        findings.append(_failure(error))
    return findings


def _failure(error: TimeoutError | StoreError) -> Finding:
    match error:
        case TimeoutError():
            detail, fix = Text("No answer in time", "المتجر مردّش."), _NETWORK_FIX
        case Unavailable():
            detail, fix = Text(str(error), "الخدمة واقعة، أو المتجر متوقّف."), _UNAVAILABLE_FIX
        case Denied():
            detail, fix = Text(str(error), "المتجر رافض يدخّل البوت."), _APP_FIX
        case _:
            detail, fix = Text(str(error), "مش قادر أوصل للمتجر."), _NETWORK_FIX
    return Finding(_SHOPIFY, "failed", detail, fix)


def _shop(shop: Json) -> Finding:
    name, currency = shop["name"], shop["currencyCode"]
    if currency != "EGP":
        detail = Text(f"{name} sells in {currency}", f"متجر {name} بيبيع بعملة {currency}.")
        return Finding(_SHOPIFY, "failed", detail, FIX_CURRENCY)
    return Finding(_SHOPIFY, "ok", Text(f"Connected to {name}", f"مربوط بمتجر {name}."))


def _access(scopes: set[str]) -> Finding:
    if missing := ", ".join(scope for scope in _SCOPES if scope not in scopes):
        detail = Text(f"Lacks {missing}", f"ناقص منها {missing}.")
        return Finding(_ACCESS, "failed", detail, _SCOPE_FIX.filled(scopes=missing))
    return Finding(_ACCESS, "ok", Text("Can read products, and read and change orders", "كاملة."))


def _history(scopes: set[str]) -> Finding:
    if "read_all_orders" in scopes:
        return Finding(_HISTORY, "ok", Text("Orders of any age can be read", "البوت شايفها كلها."))
    detail = Text("Only the last 60 days of orders can be read", "البوت شايف آخر 60 يوم بس.")
    return Finding(_HISTORY, "warning", detail, _SCOPE_FIX.filled(scopes="read_all_orders"))


async def _phones(api: ShopifyApi) -> Finding:
    try:
        newest = (await api.query(documents.PHONES))["orders"]["nodes"]
    except Denied as error:
        return Finding(_PHONES, "failed", Text(str(error), "مخفية عن البوت."), _PHONE_FIX)
    return judge_phones(_PHONES, list(map(phone_of, newest)), _PHONE_FIX)
