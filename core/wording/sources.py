"""The live store and the linked sheet: writing back, and trouble with either."""

NOT_WRITTEN = "آسفين، مقدرتش أتأكد إن طلبك بخصوص أوردر {order} اتنفّذ."
FEE_WITH_STAFF = "العنوان اتغيّر، والفريق لسه هيعدّل سعر الشحن على الأوردر."
TOTAL_UNTIL_THEN = "لحد ما يتعدّل، الإجمالي المتسجّل على الأوردر {total} جنيه."
NOT_AS_QUOTED = "ده غير الإجمالي اللي قلته لحضرتك ({quoted} جنيه)، لأن المتجر حسب الأوردر من جديد."
DIFFERENCE_WITH_STAFF = "بلّغت الفريق عشان يراجع الفرق."

# For staff, and on the order itself.
WRITE_FAILED = "التعديل ده موصلش للمتجر، أو مش متأكد إنه وصل ({why}): {change}"
SET_THE_FEE = "⚠️ عدّلوا الشحن على أوردر {order} في المتجر لـ {fee} جنيه، ده اللي العميل وافق عليه."
TOTAL_TO_REACH = "الإجمالي في المتجر {total} جنيه، والمفروض يبقى {quoted} جنيه شامل أي ضريبة."
RECALCULATED = (
    "⚠️ المتجر حسب أوردر {order} من جديد، فالإجمالي بقى {total} جنيه بدل {quoted} جنيه اللي العميل "
    "وافق عليه. عدّلوا الأوردر في المتجر لحد ما إجماليه يبقى {quoted} جنيه شامل أي ضريبة، أو اتفقوا "
    "مع العميل على الفرق."
)
FEE_WAS_TAXED = "الشحن اتسجّل {fee} جنيه، وبقى {taxed} جنيه بعد الضريبة."
REFUNDED = "اتعمل استرداد بـ {amount} جنيه من إجمالي {total} جنيه."
TELL_THE_COURIER = "⚠️ الأوردر له بوليصة شحن: راجعوها مع شركة الشحن."
MADE_THROUGH_THE_BOT = "من البوت: {change}"

SOURCE_FAILED = "⚠️ مش قادر أحدّث البيانات من {source}، وبرد من آخر نسخة عندي. السبب: {why}"
BAD_ROWS = "⚠️ في صفوف في {source} محتاجة تصليح:\n{report}"
UNREADABLE_RECORDS = (
    "⚠️ في أوردرات أو منتجات في {source} مش قادر أقراها، فبياناتها عندي ناقصة أو قديمة. "
    "راجعوها في المتجر، والـ ID بتاعها: {names}"
)
UNKNOWN_STATUSES = (
    "⚠️ في أوردرات في {source} حالتها مش معروفة عندي، والعميل مش هيقدر يعدّلها. "
    "عرّفوني معنى الحالات دي في [statuses] جوه store.toml: {names}"
)
