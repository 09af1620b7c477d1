"""The words that stores use for statuses, payment and stock."""

from collections.abc import Mapping
from typing import TypeVar

from adapters.stores.tidy import word_key
from core.store.order import Setback, Status

T = TypeVar("T")


def _index(words: Mapping[T, str]) -> dict[str, T]:
    return {word_key(word): value for value, listed in words.items() for word in listed.split(", ")}


# Words such as "completed" and "on hold" mean different things in different stores.
STATUSES: dict[str, Status | Setback] = _index(
    {
        Status.NEW: "new, pending, placed, unfulfilled, جديد, جديدة, طلب جديد, أوردر جديد, "
        "قيد الانتظار, قيد المراجعة, في انتظار التأكيد, بانتظار التأكيد, تحت المراجعة, "
        "قيد التأكيد, pending payment, في انتظار الدفع, بانتظار الدفع",
        Status.CONFIRMED: "confirmed, processing, preparing, packed, ready to ship, مؤكد, مؤكدة, "
        "متأكد, اتأكد, تم التأكيد, قيد التجهيز, جاري التجهيز, تحت التجهيز, بيتجهز, تم التجهيز, "
        "قيد التنفيذ, جاري التحضير, قيد التحضير, جاهز للشحن, قيد التجهيز للشحن, "
        "waiting for pickup, في انتظار الشحن, بانتظار الشحن",
        Status.SHIPPED: "shipped, fulfilled, dispatched, in transit, تم الشحن, اتشحن, مشحون, "
        "قيد الشحن, في الشحن, في الطريق, مع شركة الشحن, in delivery",
        Status.OUT_FOR_DELIVERY: "out for delivery, with courier, مع المندوب, خرج للتوصيل, "
        "خارج للتوصيل, خرج مع المندوب, جاري التوصيل, قيد التوصيل, خرج للتسليم, جاري التسليم",
        Status.DELIVERY_FAILED: "delivery failed, failed delivery, failed attempt, فشل التوصيل, "
        "فشل التسليم, تعذر التسليم, تعذر التوصيل, محاولة فاشلة",
        Status.DELIVERED: "delivered, تم التسليم, تم التوصيل, تم الاستلام, اتسلم, مستلم, وصل",
        Status.CANCELLED: "cancelled, canceled, ملغي, ملغى, ملغية, ملغاة, لاغي, اتلغى, تم الإلغاء, "
        "إلغاء, كنسل, اتكنسل, تم إلغاء الطلب, تم إلغاء الأوردر",
        Status.RETURNED: "returned, مرتجع, مرتجعة, مسترجع, تم الإرجاع, تم الاسترجاع, رجع, "
        "مرتجع من الشحن, returning from delivery",
        Status.UNKNOWN: "لم تعرف الحالة",  # as an export writes it
        Setback.POSTPONED: "postponed, rescheduled, مؤجل, مؤجلة, مأجل, متأجل, اتأجل, تأجيل, "
        "تم التأجيل",
        Setback.REFUSED: "refused, refused delivery, رفض الاستلام, رفضت الاستلام, رفض استلام, "
        "مرفوض الاستلام, العميل رفض الاستلام, تم رفض الاستلام",
        Setback.NO_ANSWER: "no answer, not answering, unreachable, لم يرد, لم ترد, لا يرد, لا ترد, "
        "مبيردش, مبتردش, مش بيرد, مش بترد, مردش, مردتش, لم يتم الرد, عدم الرد, العميل لا يرد",
    }
)

# A way of paying in advance doesn't say that the money arrived.
PAID = _index(
    {
        True: "paid, prepaid, paid online, مدفوع, مدفوعة, تم الدفع, اتدفع, مدفوع مقدما, "
        "مدفوع مسبقا, مدفوع أونلاين, خالص",
        False: "cash, cod, cash on delivery, cash on delivery cod, unpaid, not paid, كاش, نقدي, "
        "نقدا, عند الاستلام, الدفع عند الاستلام, كاش عند الاستلام, نقدا عند الاستلام, غير مدفوع",
        None: "instapay, vodafone cash, visa, card, credit card, online, fawry, wallet, انستاباي, "
        "فودافون كاش, فيزا, بطاقة, أونلاين, فوري, محفظة, تحويل, تحويل بنكي, غير معروف",
    }
)

# Shopify's financial statuses under which an unsent order may well be dead.
MONEY_GONE = ("REFUNDED", "VOIDED", "EXPIRED")

IN_STOCK = _index(
    {
        True: "in stock, available, yes, true, متوفر, متوفرة, متاح, متاحة, موجود, نعم",
        False: "out of stock, sold out, unavailable, not available, no, false, غير متوفر, "
        "غير متوفرة, غير متاح, مش متاح, مش متوفر, نفد, نفذ, نفدت الكمية, نفذت الكمية, "
        "خلص, خلصان, لا",
    }
)

TOTALS = frozenset(map(word_key, ("total", "totals", "grand total", "sum", "الإجمالي", "المجموع")))


def is_cash(method: str) -> bool:
    return PAID.get(word_key(method)) is False


NO_CATEGORY = ("Uncategorized", "غير مصنف")  # what WooCommerce calls having none
