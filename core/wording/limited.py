"""What the limited mode says."""

import re

from core.wording.time import in_days

NOTICE = "معلش، أنا شغال دلوقتي بوضع محدود، وبفهم أرقام الأوردرات وأسامي المحافظات بس."
WHAT_TO_TRY = "ممكن رقم الأوردر أو اسم محافظتك؟ والزراير اللي تحت شغالة كمان."
WHAT_STAFF_CAN_TRY = "اكتبوا رقم أوردر أو موبايل عميل أو اسم محافظة، أو «فحص» عشان تعرفوا السبب."
FOR_ANYTHING_ELSE = "ولأي حاجة تانية، {call_us}"

NO_SUCH_ORDER = "مش لاقي أوردر {order_id} على رقم حضرتك."
NO_SUCH_ORDER_FOR_STAFF = "مفيش أوردر بالرقم {order_id}."
NO_ORDERS = "مش لاقي أوردرات على الرقم ده."
WHICH_PLACE = "الشحن هيبقى لفين؟ ممكن اسم المحافظة؟"
WHICH_OF = "في أكتر من مكان بالاسم ده: {places}. ممكن اسم المحافظة؟"
NO_FEE = "معنديش سعر شحن متسجّل للمكان ده: {governorate}."
PHOTO_NOT_SEEN = "مش قادر أشوف الصور دلوقتي. لو ده إيصال أو مشكلة، زرار «أكلّم حد» هيوصّلك بالفريق."
LOOKUP_FAILED = "معلش، مقدرتش أوصل للبيانات دلوقتي."

FEE = "الشحن لحد {place} بـ {fee} جنيه."
FREE = "الشحن لحد {place} مجاني."
FREE_FROM = "وبيبقى مجاني للأوردر من أول {free_from} جنيه."
_SPAN = re.compile(
    r"(?:من )?(?:(\d{1,3}) ?(?:[-–]|لـ?|[إا]لى|to) ?)?(\d{1,3})(?: (?:يوم|[أا]يام|days?))?"
)

# A staff message's words, normalised.
STAFF_COMMANDS = {
    **dict.fromkeys(("فحص", "افحص", "doctor"), "check"),
    **dict.fromkeys(("وقف الموديل", "pause"), "pause"),
    **dict.fromkeys(("شغل الموديل", "resume"), "resume"),
    **dict.fromkeys(("اكتم", "mute"), "mute"),
    **dict.fromkeys(("فك الكتم", "unmute"), "unmute"),
}


def delivery_time(days: str) -> str:
    """`days` is the shop's own cell: a number, a span such as 3-5, or any words."""
    if not (span := _SPAN.fullmatch(days)):
        return f"مدة التوصيل: {days}."
    least, most = int(span[1] or span[2]), int(span[2])
    if most == 0:
        return "والتوصيل في نفس اليوم."
    if not 0 < least < most:
        return f"والتوصيل خلال {in_days(max(least, most))}."
    if most == 2:
        return "والتوصيل بياخد يوم أو يومين."
    return f"والتوصيل بياخد من {in_days(least) if least <= 2 else least} لـ {in_days(most)}."
