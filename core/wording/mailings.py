"""A message from staff to one customer, or to many."""

# The confirmation. The message comes last, so that no line of it can pass for one of ours.
ASK = "أبعت الرسالة دي؟"
TO_PHONE = "لمين: {phone}"
TO_ORDERS = "لمين: أصحاب الأوردرات {orders}"
TO_STATUS = "لمين: أصحاب كل أوردر حالته «{status}»"
WITH_COURIER = "مع شركة الشحن ولسه موصلش"
WILL_REACH = "عدد اللي هتوصلهم: {reached} من {all}"
WILL_WAIT = "ده مش وقت تنبيهات، فالرسالة هتتبعت {day} {hour}."
THE_TEXT = "نص الرسالة:\n«{text}»"

APPROVERS_ONLY = "الرسايل للعملاء للمسؤولين عن الموافقات بس."
NOBODY_LEFT = "مبعتّش حاجة: من ساعة ما سألتكم، مبقاش في حد ينفع الرسالة دي توصله."
STARTED = "تمام، وهقولكم هنا وصلت لمين."

# The report.
REACHED = "📨 عدد اللي وصلتهم الرسالة: {reached} من {all}"
MISSED = "• {why} ({count})"
WHOSE = "، أوردر {orders}"
FAILED_AFTER_ALL = (
    "❌ رسالة من رسايلكم للعملاء طلعت موصلتش، والشات بلّغنا بعد التقرير.\nلمين: {whom}"
)
AND_OTHERS = " وغيرهم"
WHY = {
    "unconfirmed": "اتبعتت ومش أكيد وصلت",
    "waiting": "هتوصل أول ما تيجي رسالة من العميل، عشان الشات مش بيقبلها قبل كده",
    "pending": "لسه موصلتش بعد يوم كامل",
    "refused": "تطبيق الشات رفضها، وغالباً البوت معموله بلوك",
    "stopped": "التنبيهات متوقفة بطلب من العميل",
    "muted": "الحساب مكتوم",
    "no_chat": "مفيش محادثة مع البوت على الرقم ده",
}
