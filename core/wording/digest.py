"""The morning's digest, for staff."""

TITLE = "☀️ ملخص يوم {weekday} {day.day}/{day.month}"
SALES = "🛍️ الأوردرات: {orders}، والمبيعات: {total} جنيه"
THROUGH_THE_CHAT = "من الشات: {orders}، بإجمالي {total} جنيه"
CONVERSATIONS = "💬 المحادثات: {count}"
COUNTED = "{what}: {count}"
WAITING = "⏳ مستنيكم دلوقتي"
NOTHING_WAITS = "⏳ مفيش حاجة مستنياكم."
WAITS = {
    "cases": "حالات محتاجة رد",
    "to_approve": "طلبات محتاجة موافقة",
    "to_do": "طلبات لسه متنفّذتش",
    "orders": "أوردرات لسه متشحنتش",
    "parcels": "شحنات محتاجة متابعة",
    "suggestions": "اقتراحات إجابات",
}

WORTH_READING = "👀 محادثات تستاهل تتقري"
CHAT = "• {chat}، {hour}: {why}"
FLAGS = {
    "thumb_down": "تقييم سلبي",
    "stopped_reply": "رد اتوقف قبل ما يتبعت",
    "handover": "اتحوّلت للفريق",
}
MORE = "وكمان {count} غيرهم. اعملولي منشن واسألوني عن محادثات اليوم ده."
OPEN_BUTTON = "عرض {chat}"
READING = "آخر رسايل {chat} لحد يوم {day.day}/{day.month}:"
GONE = "المحادثة دي اتمسحت."
