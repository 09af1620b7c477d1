"""What customers hear about their orders without asking."""

NEWS = {
    "shipped": "📦 أوردر {order} اتشحن وفي الطريق ليك.",
    "out_for_delivery": "🚚 أوردر {order} خرج مع المندوب. خلّي موبايلك جنبك.",
    "delivery_failed": "معلش، المندوب مقدرش يسلّم أوردر {order}. اكتبلي لو حابب نرتّب ميعاد تاني.",
    "delivered": "✅ أوردر {order} اتسلّم، ويارب يعجبك. لو في أي مشكلة اكتبلي.",
}
SETBACKS = {
    "postponed": "تسليم أوردر {order} اتأجّل. لو الميعاد محتاج ترتيب، رسالة هنا وهنتابعه.",
    "no_answer": "المندوب اتصل عشان يسلّم أوردر {order} ومحدش رد. نرتّب ميعاد تاني؟",
    "refused": "متسجّل عندنا إن استلام أوردر {order} اترفض. لو ده مش مظبوط، رسالة هنا وهنراجعه.",
}
TRACKING = "رقم التتبع: {tracking}"
CASH_DUE = "المطلوب عند الاستلام: {cash_due} جنيه"
HOW_TO_STOP = "لو مش عايز التنبيهات دي ابعت /stop"
STOPPED = "تمام، مش هبعتلك تنبيهات عن أوردراتك. لو حبيت ترجّعها ابعت /start"

PLEASE_CONFIRM = "وصلنا أوردرك، والدفع عند الاستلام. تحب تأكّده؟"
KEEP_BUTTON = "✅ أكّد الأوردر"
MOVE_BUTTON = "📍 غيّر العنوان"
DROP_BUTTON = "الغي الأوردر"
CONFIRMED = "شكراً، أوردر {order} اتأكد ✅"
NO_LONGER_NEW = "أوردر {order} {status}، فمبقاش محتاج تأكيد."
WHICH_ADDRESS = "تمام، اكتبلي المحافظة والعنوان الجديد بالتفصيل لأوردر {order}."
NOTHING_TO_CONFIRM = "مفيش أوردرات على رقمك مستنية تأكيد. تحب أساعدك في إيه؟"

# For staff, and on the order itself.
CONFIRMED_BY_CUSTOMER = "✅ العميل أكّد أوردر {order} (دفع عند الاستلام) من البوت."
NOTE_FAILED = "مقدرتش أكتب على أوردر {order} في المتجر إن العميل أكّده: {why}"
CALL_LINE = "{order} · {phone} · {link}"
INVITATION = "أهلاً، معاك {store}. أكّد أوردر {order} وتابعه من هنا: {link}"
INVITATION_WITHOUT_BOT = "أهلاً، معاك {store}. ممكن تأكّدلنا أوردر {order}؟"
