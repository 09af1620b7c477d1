"""Checking the Shopify set-up, for `hader doctor`."""

import asyncio

from adapters.finding import Finding
from adapters.stores.shopify import documents
from adapters.stores.shopify.api import Denied, ShopifyApi, Unavailable
from adapters.stores.shopify.orders import phone_of
from core import Json
from core.store.sync.live import StoreError

PATIENCE_SECONDS = 7

_SCOPES = ("read_orders", "write_orders", "read_products", "read_fulfillments")
_SCOPE_FIX = "Add {} to the app in the Dev Dashboard, release it and approve it in the store"
_NETWORK_FIX = "Check the network, and that SHOPIFY_URL is the store's myshopify.com address"
_APP_FIX = "Install the app in the store, and check SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET"
_UNAVAILABLE_FIX = "See the store's admin and shopifystatus.com. Hader catches up once it is back"
_PHONE_FIX = (
    "Require a phone at checkout, and let the app read customer data, which some plans forbid. "
    "Otherwise import Shopify's order export instead"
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
    except TimeoutError:
        findings.append(Finding("Shopify", "failed", "No answer in time", _NETWORK_FIX))
    except Unavailable as error:
        findings.append(Finding("Shopify", "failed", str(error), _UNAVAILABLE_FIX))
    except StoreError as error:
        fix = _APP_FIX if isinstance(error, Denied) else _NETWORK_FIX
        findings.append(Finding("Shopify", "failed", str(error), fix))
    return findings


def _shop(shop: Json) -> Finding:
    if shop["currencyCode"] != "EGP":
        detail = f"{shop['name']} sells in {shop['currencyCode']}"
        return Finding("Shopify", "failed", detail, "Connect a store whose currency is EGP")
    return Finding("Shopify", "ok", f"Connected to {shop['name']}")


def _access(scopes: set[str]) -> Finding:
    if missing := ", ".join(scope for scope in _SCOPES if scope not in scopes):
        return Finding("Shopify access", "failed", f"Lacks {missing}", _SCOPE_FIX.format(missing))
    return Finding("Shopify access", "ok", "Can read products, and read and change orders")


def _history(scopes: set[str]) -> Finding:
    if "read_all_orders" in scopes:
        return Finding("Shopify history", "ok", "Orders of any age can be read")
    detail = "Only the last 60 days of orders can be read"
    return Finding("Shopify history", "warning", detail, _SCOPE_FIX.format("read_all_orders"))


async def _phones(api: ShopifyApi) -> Finding:
    try:
        newest = (await api.query(documents.PHONES))["orders"]["nodes"]
    except Denied as error:
        return Finding("Shopify phones", "failed", str(error), _PHONE_FIX)
    if not newest:
        fix = "Place an order, then check again"
        return Finding("Shopify phones", "warning", "There is no order to try", fix)
    readable = sum(phone_of(node) is not None for node in newest)
    detail = f"{readable} of the newest {len(newest)} orders show a mobile number"
    if not readable:
        return Finding("Shopify phones", "failed", detail, _PHONE_FIX)
    return Finding("Shopify phones", "ok", detail)
