"""An order, as people read it."""

from collections.abc import Mapping
from typing import Any

from core.wording import parcels
from core.wording.to_do import PROGRESS, REFUND_PROGRESS

STATUS = {
    "new": "اتسجّل ولسه متشحنش",
    "confirmed": "اتأكد وبيتجهّز",
    "shipped": "اتشحن",
    "out_for_delivery": "خرج مع المندوب للتوصيل",
    "delivery_failed": "المندوب مقدرش يسلّمه",
    "delivered": "اتسلّم",
    "cancelled": "اتلغى",
    "returned": "رجع للمتجر",
    "unknown": "حالته محتاجة مراجعة من الفريق",
}
# By status and setback. One that doesn't go with the status is out of date, and is left unsaid.
SETBACK = {
    ("new", "postponed"): "متأجّل ولسه متشحنش",
    ("new", "no_answer"): "لسه متشحنش، عشان اتصلنا نأكّده ومحدش رد",
    ("delivery_failed", "postponed"): "مع شركة الشحن، وتسليمه اتأجّل",
    ("delivery_failed", "no_answer"): "لسه متسلّمش، عشان المندوب اتصل ومحدش رد",
    ("delivery_failed", "refused"): "متسجّل عندنا إن استلامه اترفض",
}
REQUEST_KIND = {
    "cancel": "إلغاء",
    "address": "تغيير عنوان",
    "items": "تعديل منتجات",
    "exchange": "استبدال",
    "return": "مرتجع",
    "other": "تعديل",
    "purchase": "شراء",
}
REQUEST_STATE = {"waiting": "مستني رد الفريق", "approved": "اتوافق عليه", "declined": "اترفض"}

HEADLINE = "أوردر {order_id}: {status_text}"
_ITEM = "• {quantity} × {product}"
_REQUEST = "طلب {kind}: {state}"
_LINES = {
    "expected_text": "ميعاد الوصول المتوقع: {}",
    "discount": "الخصم: {} جنيه",
    "total": "الإجمالي: {} جنيه",
    "deposit": "اتدفع منه: {} جنيه",
    "amounts": "حساب الأوردر محتاج مراجعة من الفريق.",
    "cash_due": "المطلوب عند الاستلام: {} جنيه",
    "unpaid_deposit": "ومنهم عربون {} جنيه مطلوب قبل الشحن، ولسه متسجّلش إنه اتدفع.",
    "courier": "شركة الشحن: {}",
    "tracking": "رقم التتبع: {}",
    **parcels.LINES,
    "last_updated": "آخر تحديث عندي كان {}",
}


def describe(order: Mapping[str, Any]) -> str:
    """`order` is what the order tools return."""
    lines = [HEADLINE.format_map(order)]
    lines += [_ITEM.format_map(item) for item in order.get("items", [])]
    lines += [line.format(order[fact]) for fact, line in _LINES.items() if order.get(fact)]
    lines += [
        _REQUEST.format(kind=REQUEST_KIND[request["kind"]], state=_progress(request))
        for request in order.get("requests", [])
    ]
    return "\n".join(lines)


def _progress(request: Mapping[str, Any]) -> str:
    if "refunded" in request:
        return REFUND_PROGRESS[request["refunded"]]
    if "carried_out" in request:
        return PROGRESS[request["carried_out"]]
    return REQUEST_STATE[request["state"]]
