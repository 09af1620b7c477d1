"""The fixed forms that a notice takes in a chat that can no longer be answered freely.

A platform approves each beforehand, and keeps it as it was approved. So a form whose words or
buttons change needs a new name.
"""

from collections.abc import Mapping
from typing import NamedTuple

SHOW_BUTTON = "عرض الرسالة"
HOW_TO_STOP = "وينفع نوقّف الرسايل دي بكتابة «إيقاف»."
_STOP = {"stop": "إيقاف التنبيهات"}


class Form(NamedTuple):
    body: str  # neither begins nor ends with a value
    samples: Mapping[str, str]  # for the platform's reviewers
    buttons: Mapping[str, str]  # labels by action, with no emoji
    goes_stale: bool = False  # if it has to wait: "out for delivery" is false a week later
    for_strangers: bool = False  # so it goes once and soon, or not at all
    can_be_stopped: bool = True


FORMS = {
    "order_news": Form(
        "أهلاً بحضرتك، في جديد بخصوص أوردرك رقم {order} عندنا:\n\n{news}\n\n"
        "ولو في أي سؤال عن الأوردر، إحنا تحت أمرك هنا.",
        {"order": "1024", "news": "أوردر 1024 اتشحن وفي الطريق لحضرتك. رقم التتبع: 73015542"},
        _STOP,
        goes_stale=True,
    ),
    "confirm_order": Form(
        "أهلاً بحضرتك، وصلنا أوردرك رقم {order}، والدفع عند الاستلام.\n\n{summary}\n\n"
        "نأكّده ونجهّزه للشحن؟",
        {"order": "1024", "summary": "القاهرة، 12 شارع التحرير · الإجمالي: 685 جنيه"},
        {
            "keep_order": "تأكيد الأوردر",
            "move_order": "تغيير العنوان",
            "drop_order": "إلغاء الأوردر",
        },
        goes_stale=True,
    ),
    # Its phone may be mistyped, so it names no buyer, address or product.
    "first_word": Form(
        "أهلاً بحضرتك، دي رسالة آلية من {store}. وصلنا أوردر رقم {order} على رقم الموبايل ده، "
        "{payment}.\n\nنأكّده ونجهّزه للشحن؟\n\n"
        "لو الأوردر مش بتاع حضرتك، يا ريت دوسة على «مش أوردري». " + HOW_TO_STOP,
        {"store": "دولاب", "order": "1024", "payment": "وإجماليه 685 جنيه، والدفع عند الاستلام"},
        {"keep_order": "تأكيد الأوردر", "drop_order": "إلغاء الأوردر", "not_mine": "مش أوردري"},
        for_strangers=True,
    ),
    "request_news": Form(
        "أهلاً بحضرتك، دي رسالة من المتجر بخصوص طلبك عندنا:\n\n{news}\n\n"
        "ولو في أي سؤال عن الطلب، إحنا تحت أمرك هنا.",
        {"news": "الفريق وافق على طلب المرتجع لأوردر 1024."},
        _STOP,
    ),
    # A form of its own, and with no price, since a platform may well count it as advertising.
    "back_in_stock": Form(
        "أهلاً بحضرتك، ده التنبيه اللي اتفقنا عليه في المحادثة: {products} بقى متاح تاني. "
        "ولو في أي سؤال، إحنا تحت أمرك هنا.",
        {"products": "فستان قطن أسود مقاس M"},
        _STOP,
        goes_stale=True,
    ),
    "reminder": Form(
        "أهلاً بحضرتك، ده التذكير اللي اتفقنا عليه في المحادثة:\n\n{text}\n\n"
        "ولو في أي سؤال، إحنا تحت أمرك هنا.",
        {"text": "ميعاد استلام أوردر 1024 النهارده"},
        {},
        can_be_stopped=False,
    ),
    "waiting": Form(
        "أهلاً بحضرتك، عندنا رسالة بخصوص طلبك، وآسفين لو اتأخرنا. "
        "دوسة على الزرار أو أي رد هنا، وهتوصلك على طول.",
        {},
        {"show_waiting": SHOW_BUTTON},
    ),
}
