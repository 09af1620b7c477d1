"""Handing a conversation to staff, and back."""

# To the customer.
HANDED_OVER = "وصّلت كلامك لفريق خدمة العملاء، {when} ولو الموضوع مستعجل، {call_us}"
ALREADY_WITH_STAFF = "طلبك وصل لفريق خدمة العملاء خلاص، {when} ولو الموضوع مستعجل، {call_us}"
SOON = "وهيردّوا على حضرتك هنا النهارده."
WHEN_OPEN = "وهيردّوا على حضرتك هنا أول ما الشغل يبدأ {day} {hour}."
NO_STAFF = "معلش، مش قادر أوصّلك بحد من الفريق من هنا. {call_us}"
STAFF_JOINED = "مع حضرتك دلوقتي حد من فريق خدمة العملاء."
BOT_IS_BACK = "أنا «{bot}»، المساعد الآلي، رجعت مع حضرتك وتحت أمرك في أي حاجة."
STAFF_ARE_BUSY = (
    "آسفين على التأخير، الفريق مشغول شوية وطلبك لسه عندهم. "
    "لحد ما يردّوا أنا «{bot}»، المساعد الآلي، مع حضرتك لو في حاجة أساعد فيها. "
    "ولو الموضوع مستعجل، {call_us}"
)

# The case's card.
TITLE = {
    "waiting": "🔴 حالة {case}: مستنية حد من الفريق",
    "held": "🟢 حالة {case}: مع {name}",
    "given_back": "🔵 حالة {case}: رجعت للبوت",
    "closed": "⚪ حالة {case}: اتقفلت",
}
BUTTONS = {"take_over": "استلام", "give_back": "تحويل للبوت", "close": "قفل الحالة"}
CLOSED_BUTTONS = {"reopen": "فتح الحالة تاني"}
WHO = "العميل"
VERIFIED = "{name}، الرقم متأكَّد منه: {phone}"
ON_CHANNEL = "{customer} (على {channel})"
UNVERIFIED = "{name}، الرقم لسه مش متأكَّد منه"
NO_NAME = "من غير اسم"
WHY = "السبب"
ORDERS = "الأوردرات"
ABOUT_LABELS = {WHY, ORDERS, "السبب", "أوردراته"}  # with those on cards that are already stored
AUTHORS = {"person": "العميل", "model": "حاضر", "code": "حاضر", "staff": "الفريق"}

ASKED_FOR_PERSON = "طلب كلام مع حد من الفريق."
BOT_FAILED = "البوت مقدرش يرد على رسالة العميل. {why}"
WHY_FAILED = {
    "step_cap": "الطلب أخد خطوات كتير من غير نتيجة.",
    "refused": "خدمة الذكاء الاصطناعي رفضت ترد عليها.",
    "garbled": "الرد اللي اتكتب مكانش مفهوم.",
    "crashed": "حصل عطل أكتر من مرة وقت الرد.",
}
OPENED_BY_STAFF = "اتفتحت بطلب من {name}."

# In the case's thread.
COPY = "من المحادثة:"
UNREADABLE = "(رسالة من نوع البوت مش بيعرف يقراه)"
SHARED_PHONE = "(رقم الموبايل اتأكد: {phone})"
EDITED = "(الرسالة اتعدّلت)"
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
NOT_TAKEN_YET = "محدش استلم الحالة لسه: البوت بيرد، والحالة مستنية حد منكم."
NEWER_CASE = "في حالة أحدث مفتوحة مع نفس العميل، رقم {case}. كمّلوا هناك."
IN_FULL = "الكلام اللي اتقصّ في الكارت، كامل:"
OTHER_CARD = "الكارت ده مكرر. دوسوا «استلام» على آخر كارت لحالة {case}."
ALREADY_CLOSED = "الحالة دي اتقفلت خلاص."
STILL_WAITING = "⏰ حالة {case} لسه مستنية حد يستلمها."
ASKED_AGAIN = "🔔 حالة {case}: جه طلب تاني للكلام مع حد من الفريق."
WENT_UNANSWERED = (
    "⏰ حالة {case}: محدش رد على العميل من نص ساعة، فالبوت رجع يرد. الحالة لسه مفتوحة."
)
