"""Handing a conversation to staff, and back."""

# To the customer.
HANDED_OVER = "وصّلت كلامك لفريق خدمة العملاء، {when} وكمان {call_us}"
ALREADY_WITH_STAFF = "طلبك عند فريق خدمة العملاء فعلاً، {when} وكمان {call_us}"
SOON = "وهيردّوا عليك هنا النهارده."
WHEN_OPEN = "وهيردّوا عليك هنا أول ما الشغل يبدأ {day} {hour}."
NO_STAFF = "مش قادر أوصّلك بحد من الفريق من هنا. {call_us}"
STAFF_JOINED = "معاك دلوقتي حد من فريق خدمة العملاء."
BOT_IS_BACK = "رجعت معاك أنا «حاضر»، المساعد الآلي. لو محتاج أي حاجة اكتبلي."
STAFF_ARE_BUSY = (
    "آسفين على التأخير، الفريق مشغول شوية وطلبك لسه عندهم. "
    "لحد ما يردّوا أنا «حاضر»، المساعد الآلي، معاك: اكتبلي محتاج إيه. وكمان {call_us}"
)

# The case's card.
TITLE = {
    "waiting": "🔴 حالة {case}: عميل مستني حد من الفريق",
    "held": "🟢 حالة {case}: مع {name}",
    "given_back": "🔵 حالة {case}: رجعت للبوت",
    "closed": "⚪ حالة {case}: اتقفلت",
}
BUTTONS = {"take_over": "استلام", "give_back": "رجّعها للبوت", "close": "قفل الحالة"}
CLOSED_BUTTONS = {"reopen": "فتح الحالة تاني"}
WHO = "العميل"
VERIFIED = "{name}، رقمه متأكَّد منه: {phone}"
UNVERIFIED = "{name}، رقمه مش متأكَّد منه"
NO_NAME = "من غير اسم"
WHY = "السبب"
ORDERS = "أوردراته"
ABOUT_LABELS = {WHY, ORDERS, "السبب", "أوردراته"}  # with those on cards that are already stored
AUTHORS = {"person": "العميل", "model": "حاضر", "code": "حاضر", "staff": "الفريق"}

ASKED_FOR_PERSON = "العميل طلب يكلّم حد."
BOT_FAILED = "البوت مقدرش يرد على رسالة العميل. {why}"
WHY_FAILED = {
    "step_cap": "الطلب أخد خطوات كتير من غير نتيجة.",
    "refused": "خدمة الذكاء الاصطناعي رفضت ترد عليها.",
    "garbled": "الرد اللي اتكتب مكانش مفهوم.",
    "crashed": "حصل عطل أكتر من مرة وقت الرد.",
}
OPENED_BY_STAFF = "فتحها {name}."

# In the case's thread.
COPY = "من المحادثة:"
UNREADABLE = "(بعت رسالة من نوع البوت مش بيعرف يقراه)"
SHARED_PHONE = "(أكّد رقم موبايله: {phone})"
EDITED = "(عدّل رسالته)"
PRESSED = "(دوسة على زرار «{label}»)"
PRESSED_OLD = "(دوسة على زرار قديم)"
TAKEN = (
    "الحالة دلوقتي مع {name}، والبوت ساكت. أي رد من {name} في الثريد ده بيروح للعميل زي ما هو، "
    "إلا لو فيه منشن للبوت."
)
LET_GO = {
    "given_back": "🔵 الحالة رجعت للبوت ({name})، والردود هنا مبقتش بتوصل للعميل.",
    "closed": "⚪ الحالة اتقفلت ({name})، والبوت هو اللي بيرد على العميل.",
}
NOT_TAKEN_YET = "محدش استلم الحالة لسه: البوت بيرد، والعميل مستني حد منكم."
NEWER_CASE = "في حالة أحدث مفتوحة مع نفس العميل، رقم {case}. كمّلوا هناك."
IN_FULL = "الكلام اللي اتقصّ في الكارت، كامل:"
OTHER_CARD = "الكارت ده مكرر. دوس «استلام» على آخر كارت لحالة {case}."
ALREADY_CLOSED = "الحالة دي اتقفلت خلاص."
STILL_WAITING = "⏰ حالة {case} لسه مستنية حد يستلمها."
ASKED_AGAIN = "🔔 حالة {case}: العميل طلب يكلّم حد تاني."
WENT_UNANSWERED = "⏰ حالة {case}: العميل مجالوش رد من نص ساعة، فالبوت رجع يرد عليه. لسه مفتوحة."
