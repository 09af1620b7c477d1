"""What customers hear about their orders without asking."""

NEWS = {
    "shipped": "📦 أوردر {order} اتشحن وفي الطريق لحضرتك.",
    "out_for_delivery": "🚚 أوردر {order} خرج مع المندوب. يا ريت موبايلك يفضل جنبك.",
    "delivery_failed": "معلش، المندوب مقدرش يسلّم أوردر {order}. نرتّب ميعاد تاني؟",
    "delivered": "✅ أوردر {order} اتسلّم، ويارب يعجبك. ولو في أي مشكلة، أنا تحت أمرك.",
}
SETBACKS = {
    "postponed": "تسليم أوردر {order} اتأجّل. لو في ميعاد أنسب لحضرتك، إحنا تحت أمرك هنا.",
    "no_answer": "المندوب اتصل عشان يسلّم أوردر {order} ومحدش رد. نرتّب ميعاد تاني؟",
    "refused": "متسجّل عندنا إن استلام أوردر {order} اترفض. الكلام ده مظبوط، ولا نراجعه؟",
}
TRACKING = "رقم التتبع: {tracking}"
CASH_DUE = "المطلوب عند الاستلام: {cash_due} جنيه"
HOW_TO_STOP = "وينفع نوقّف التنبيهات دي في أي وقت بكتابة {stop}"
STOPPED = "تمام، مش هبعتلك تنبيهات عن أوردراتك. وينفع ترجع في أي وقت بكتابة {start}"

PLEASE_CONFIRM = "وصلنا أوردرك، والدفع عند الاستلام. نأكّده؟"
KEEP_BUTTON = "✅ تأكيد الأوردر"
MOVE_BUTTON = "📍 تغيير العنوان"
DROP_BUTTON = "إلغاء الأوردر"
CONFIRMED = "شكراً، أوردر {order} اتأكد ✅"
NO_LONGER_NEW = "أوردر {order} {status}، فمبقاش محتاج تأكيد."
WHICH_ADDRESS = "تمام، ممكن المحافظة والعنوان الجديد بالتفصيل لأوردر {order}؟"
NOTHING_TO_CONFIRM = "مفيش أوردرات على رقمك مستنية تأكيد. أقدر أساعدك في إيه؟"
ON_DELIVERY = "والدفع عند الاستلام"
TO_PAY = "وإجماليه {total} جنيه، " + ON_DELIVERY
SORRY_TO_BOTHER = "آسفين على الإزعاج، وشكراً على التنبيه. مش هتوصلك رسايل تانية عن الأوردر ده."

# For staff, and on the order itself.
CONFIRMED_BY_CUSTOMER = "✅ أوردر {order} (دفع عند الاستلام) اتأكد من العميل على البوت."
CONFIRM_BY_PHONE = "أسجّل إن أوردر {order} اتأكد بالتليفون، وأشيله من قايمة المكالمات؟"
CONFIRMED_BY_PHONE = "✅ أوردر {order} (دفع عند الاستلام) اتأكد بالتليفون ({name})."
OFF_THE_CALL_LIST = "تمام، أوردر {order} اتأكد واتشال من قايمة المكالمات ✅"
NOTE_FAILED = "مقدرتش أكتب على أوردر {order} في المتجر إنه اتأكد من العميل، فاكتبوها إنتو."
DISOWNED = (
    "⚠️ الرقم اللي على أوردر {order} رد إن الأوردر مش بتاعه، فغالباً مكتوب غلط. "
    "راجعوه قبل الشحن. والرقم ده مش هيشوف الأوردر ولا هتوصله رسايل عنه."
)
HOW_ASKING_WENT = {
    "not_asked": "رسالة التأكيد متبعتتش",
    "no_answer": "رسالة التأكيد اتبعتت، ومفيش تأكيد لسه",
    "may_not_have_arrived": "مش أكيد إن رسالة التأكيد وصلت",
    "unreachable": "رسالة التأكيد موصلتش",
    "waits_until_she_writes": "رسالة التأكيد مستنية لحد ما العميل يكتب لنا",
    "over_the_daily_limit": "رسالة التأكيد متبعتتش، عشان حد الرسايل اليومي خلص",
    "wrong_phone": "⚠️ صاحب الرقم قال إن الأوردر مش بتاعه",
}
INVITATION = "أهلاً، مع حضرتك {store}. تأكيد أوردر {order} ومتابعته من هنا: {link}"
INVITATION_WITHOUT_BOT = "أهلاً، مع حضرتك {store}. ممكن نأكّد أوردر {order}؟"
# Opens a chat on the staff member's own phone, whichever channels the bot has.
INVITE_BY_HAND = "https://wa.me/{digits}?text={text}"
