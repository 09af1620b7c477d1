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


def pieces(count: int) -> str:
    noun = "قطع" if 3 <= count % 100 <= 10 else "قطعة"
    return {1: "قطعة", 2: "قطعتين"}.get(count, f"{count} {noun}")


def day(when: date) -> str:
    return f"{when.day}/{when.month}/{when.year}"
