"""Why a request to WooCommerce failed, and what the owner can do about it."""

import re

import aiohttp

from core.store.sync.live import StoreError
from core.wording.importing import Text

FIX_DOWN = Text(
    "The site is down or overloaded. Open WOOCOMMERCE_URL in a browser, and if it doesn't load, "
    "ask its host.",
    "الموقع واقع أو عليه ضغط. افتحوه من المتصفح، ولو مفتحش كلّموا شركة الاستضافة بتاعته.",
)
FIX_HTTPS = Text(
    "WooCommerce ignores every key until it does. If the site is behind Cloudflare or another "
    "proxy, ask the host to make WordPress see HTTPS (in Cloudflare, SSL mode Full). If it does "
    "already, a security plugin is hiding that, and WOOCOMMERCE_KEY is the thing to check.",
    "ووردبريس مش شايف إن الموقع شغال على HTTPS، فبيرفض أي مفتاح. اطلبوا من استضافة الموقع "
    "تظبطها، ولو عندكم Cloudflare خلّوا وضع SSL على Full. لو ده مظبوط أصلاً، راجعوا خانة "
    "WOOCOMMERCE_KEY.",
)
_FIX_KEY = Text(
    "Check WOOCOMMERCE_KEY and WOOCOMMERCE_SECRET, that the key is Read/Write, "
    "and that the host passes the Authorization header on to WordPress.",
    "الموقع رافض المفتاح. راجعوا خانة WOOCOMMERCE_KEY وخانة WOOCOMMERCE_SECRET، واتأكدوا إن "
    "صلاحية المفتاح Read/Write. لو كله صح، اطلبوا من استضافة الموقع توصّل هيدر Authorization "
    "لووردبريس.",
)
_FIX_URL = Text(
    "Check that WOOCOMMERCE_URL is the site's exact HTTPS address, that its permalinks aren't "
    "Plain, and that no firewall or plugin blocks /wp-json/.",
    "اتأكدوا إن خانة WOOCOMMERCE_URL فيها عنوان الموقع بالظبط، وإن إعداد Permalinks في "
    "ووردبريس مش على Plain، وإن مفيش إضافة حماية قافلة REST API.",
)
_FIX_NAME = Text(
    "Check the spelling of WOOCOMMERCE_URL, and that its domain hasn't expired.",
    "مفيش موقع بالعنوان ده. راجعوا خانة WOOCOMMERCE_URL، واتأكدوا إن اشتراك الدومين مخلصش.",
)
_FIX_CERTIFICATE = Text(
    "The site's HTTPS certificate is expired or wrong. Ask its host to renew it.",
    "شهادة الأمان (SSL) بتاعة الموقع خلصت أو غلط. اطلبوا من استضافة الموقع تجدّدها.",
)
_FIX_LIMIT = Text(
    "The host is limiting requests. If this goes on, ask it to allow Hader's.",
    "استضافة الموقع شايفة إن طلبات البوت كتير. لو ده استمر، اطلبوا منهم يسمحوا بيها.",
)


class WooFailed(StoreError):
    """Holds no text of the answer, which may quote a key or a customer."""

    def __init__(
        self, what: str, status: int = 0, code: str = "", pause: float = 0, fix: Text | None = None
    ) -> None:
        self.status, self.code, self.pause = status, code, pause
        self.what = f"WooCommerce {what}" + (f" ({code})." if code else ".")
        self.fix = fix or _fix_for(status)
        super().__init__(f"{self.what} {self.fix.english}")

    @property
    def is_unknown_id(self) -> bool:
        """Any other 404 comes from a broken site, and must not pass for a deletion."""
        return self.status in (400, 404) and bool(re.match("woo.*_invalid_.*id$", self.code))


class NoAnswer(WooFailed):
    def __init__(self, error: Exception) -> None:
        fix = FIX_DOWN
        if isinstance(error, aiohttp.ClientSSLError):
            fix = _FIX_CERTIFICATE
        elif isinstance(error, aiohttp.ClientConnectorDNSError):
            fix = _FIX_NAME
        super().__init__(f"did not answer ({type(error).__name__})", fix=fix)


def _fix_for(status: int) -> Text:
    return FIX_DOWN if status >= 500 else {401: _FIX_KEY, 429: _FIX_LIMIT}.get(status, _FIX_URL)
