"""What the playground's server says to the person trying the bot."""

NO_SUCH_PERSON = "الشخص ده مش موجود. الصفحة محتاجة تتحمّل من جديد."
NO_SUCH_THREAD = "الثريد ده مش موجود. الصفحة محتاجة تتحمّل من جديد."
NO_SUCH_FILE = "الملف ده مبقاش موجود، ومحتاج يترفع تاني."
NOTHING_WRITTEN = "الرسالة فاضية."
TOO_LONG = "الرسالة أطول من {most} حرف، فمتبعتتش."
ONLY_CUSTOMERS_SHARE = "رقم الموبايل بيتبعت من شات العميل بس."
NOT_A_MOBILE = "ده مش رقم موبايل. الرقم بيتكتب كده: 01000000001"
EMPTY_FILE = "الملف «{name}» فاضي، فمينفعش يتبعت."
FILE_TOO_LARGE = "الملف «{name}» أكبر من {most} ميجا، فمينفعش يتبعت."

MARKS = {True: "✓ وصلت للعميل", False: "✕ موصلتش"}

# Under a reply: how its turn ended, and why.
OUTCOMES = {
    "answered": "رد من Claude",
    "limited": "رد من الوضع المحدود",
    "stopped": "رد جاهز بدل رد Claude",
    "handled": "رد جاهز من البرنامج",
    "handed_over": "تحويل للفريق",
    "relayed": "رسالة من الفريق",
    "rated": "التقييم اتسجّل",
    "ignored": "الرسالة متنفذتش",
    "failed": "البوت مقدرش يكمّل",
}
OTHER_OUTCOME = OUTCOMES["handled"]
CAUSES = {
    "no_key": "مفيش مفتاح لـ Claude.",
    "paused": "الفريق موقّف Claude مؤقتاً.",
    "budget_spent": "ميزانية Claude بتاعة النهارده خلصت.",
    "budget_reserved": "الباقي من ميزانية النهارده محجوز للفريق وللعملاء اللي ليهم أوردرات.",
    "cost_cap": "الحساب ده وصل لحد الصرف المسموح بيه في اليوم.",
    "daily_cap": "الحساب ده عدّى عدد الرسايل المسموح بيه في اليوم.",
    "unavailable": "الاتصال بـ Claude منفعش: يا النت فاصل، يا الخدمة واقعة أو عليها ضغط.",
    "account": (
        "فيه مشكلة في حساب Anthropic، زي المفتاح أو الرصيد. "
        "كلمة «فحص» في قناة الفريق بتقول التفاصيل."
    ),
    "rejected": "خدمة Claude رفضت الطلب اللي البرنامج بعته.",
    "stale_thinking": "إعدادات البوت اتغيّرت وهو في نص الرد.",
    "too_long": "الكلام أطول من اللي البوت يقدر يقراه مرة واحدة.",
    "cut": "رد Claude طوّل واتقطع قبل ما يكمل.",
    "empty": "رد Claude جه فاضي.",
    "garbled": "رد Claude جه متلخبط وميتفهمش.",
    "refused": "Claude رفض يرد على الرسالة دي.",
    "unknown_stop": "Claude وقف في نص الرد من غير سبب واضح.",
    "step_cap": "Claude خد خطوات كتير ومقدرش يوصل لرد.",
    "deadline": "Claude اتأخر في الرد أكتر من المسموح.",
    "invented": "Claude رد مرتين بمعلومة ملهاش مصدر في بيانات المتجر، فالمراجعة وقّفت رده.",
    "store": "التعديل متسجّلش على موقع المتجر.",
    "crashed": "حصل عطل في البرنامج مع الرسالة دي.",
    "too_fast": "الرسايل جت كتير ورا بعض.",
    "too_many": "الحساب ده كتب النهارده أكتر من الحد الأقصى.",
    "muted": "الفريق كاتم الحساب ده.",
    "public": "الرسالة اتكتبت في جروب، والرد بيبقى على الخاص بس.",
    "not_staff": "الحساب ده مش من الفريق.",
    "not_approver": "الخطوة دي للي معاهم صلاحية الموافقة بس.",
    "not_for_the_bot": "الكلام مش موجّه للبوت.",
    "internal": "الرسالة دي بين الفريق وبعضه.",
    **dict.fromkeys(
        ("already_pressed", "already_holding", "already_decided", "already_confirmed"),
        "الخطوة دي اتعملت قبل كده.",
    ),
    **dict.fromkeys(("already_rated", "asked_today"), "التقييم اتطلب قبل كده."),
    **dict.fromkeys(("answered_in_time", "no_longer_waiting"), "الحالة مبقتش مستنية رد."),
    "not_finished": "لسه فيه طلب مفتوح، فمش وقت تقييم.",
    "old_news": "حالة الأوردر اتغيّرت تاني قبل ما التنبيه يتبعت.",
    "not_wanted": "التنبيهات دي مقفولة.",
    "night": "التنبيه مستني الصبح.",
    "reminder_cancelled": "التذكير اتلغى.",
}
OTHER_CAUSE = "حصلت حاجة منعت الرد المعتاد، وتفاصيلها في الشاشة اللي البرنامج شغّال منها."
MENDED = "أول رد كان فيه معلومة ملهاش مصدر، فالمراجعة وقّفته وClaude كتب غيره."
