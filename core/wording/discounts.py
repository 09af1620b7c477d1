"""What is said about discounts."""

from datetime import date

UNKNOWN_CODE = "الكود ده مش موجود عندنا."
TOO_MANY_TRIES = "اتجرّبت أكواد كتير مش صح، فمش هقدر أراجع أي كود غير بعد ساعة."
ENDED = "الكود ده انتهى، وآخر يوم ليه كان {day}."
USED_UP = "الكود ده خلص عدد مرات استخدامه."
FIRST_ORDER_ONLY = "الكود ده لأول أوردر بس، والرقم ده عليه أوردر قبل كده."
BELOW_MINIMUM = "الكود ده بيشتغل لما المنتجات توصل {minimum} جنيه، وناقص {missing} جنيه."
OTHER_PRODUCTS = "الكود ده على منتجات معيّنة، ومفيش منها حاجة في الطلب."
TOO_FEW_PIECES = "الكود ده محتاج {pieces} على الأقل من المنتجات اللي عليها العرض."
ADDS_NOTHING = "الطلب واخد سعر زي سعر الكود ده أو أحسن، فالكود مش هيفرق."
NEEDS_STAFF = "الكود ده مكتوب في عروضنا، بس محتاج حد من الفريق يطبّقه على الأوردر."

# A discount's terms
PERCENT = "خصم {percent}%"
AMOUNT = "خصم {amount} جنيه"
BUNDLE = "أي {pieces} بـ {price} جنيه"
FREE_SHIPPING = "شحن مجاني"
ON_ALL = "على كل المنتجات"
ON = "على «{products}»"
AND_MORE = "و{count} كمان"
FROM_PIECES = "من أول {pieces}"
FROM_MINIMUM = "لما المنتجات توصل {minimum} جنيه"
FOR_FIRST_ORDER = "لأول أوردر بس"
MOST_USES = "لأول {count} أوردر"
UNTIL = "لحد {day}"
WITH_CODE = "بكود {code}"
WITHOUT_CODE = "وبيتحسب لوحده من غير كود"

# For staff
ASK = "أشغّل «{name}» كده؟"
ASK_TO_END = "أوقّف «{name}» من دلوقتي؟"
INSTEAD_OF = "بدل: {terms}"
ON_TOP_OF = "الكود بيتحسب على الباقي بعد العروض الشغالة: {names}."
BESIDE = "شغال معاه: {names}. القطعة بتاخد عرض واحد بس، والأوفر بيتحسب الأول."
SAVED = "تمام، حفظت «{name}» وهحسبه في الأوردرات من دلوقتي ✅"
STOPPED = "تمام، وقّفت «{name}». الأوردرات اللي خدته قبل كده هتفضل زي ما هي."
APPROVERS_ONLY = "تعديل الخصومات للمسؤولين عن الموافقات بس، فمغيّرتش حاجة."
CHANGED_MEANWHILE = "الخصم ده اتعدّل بعد ما سألت، فمغيّرتش حاجة. اطلبوا التعديل تاني."


def pieces(count: int) -> str:
    noun = "قطع" if 3 <= count % 100 <= 10 else "قطعة"
    return {1: "قطعة", 2: "قطعتين"}.get(count, f"{count} {noun}")


def day(when: date) -> str:
    return f"{when.day}/{when.month}/{when.year}"
