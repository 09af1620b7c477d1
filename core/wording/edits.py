"""Staff's edits to orders, products and shipping."""

ASK = "أسجّل التعديلات دي؟"
ASK_MONEY = "💰 دي تعديلات في الحسابات أو الأسعار. أسجّلها؟"
SAVED = "تمام، التعديلات اتسجّلت ✅"
RECORD = "📝 تعديلات من {name}"

ORDER = "أوردر {order}"
ORDER_OF = "أوردر {order} ({name})"
NEW_PRODUCT = "منتج جديد: {name}"
SHIPPING_TO = "الشحن: {places}"
CHANGE = "• {what}: «{new}» بدل «{old}»"
FIRST_VALUE = "• {what}: «{new}»"
REMOVED = "• {what}: مسح «{old}»"
FACTS = {
    "status": "الحالة",
    "courier": "شركة الشحن",
    "tracking": "رقم البوليصة",
    "expected_at": "ميعاد الوصول",
    "paid": "المدفوع",
    "notes": "الملاحظات",
    "sku": "الكود",
    "price": "السعر",
    "sale_price": "سعر العرض",
    "sale_until": "آخر يوم في العرض",
    "stock": "المخزون",
    "category": "القسم",
    "details": "التفاصيل",
    "fee": "السعر",
    "free_from": "حد الشحن المجاني",
}
NOT_KNOWN = "مش معروف"
NOT_SERVED = "مفيش شحن"
IN_STOCK = {True: "متوفر", False: "غير متوفر", None: "مش متسجّل"}
POUNDS = "{amount} جنيه"
PAID_OF = "{paid} من {total} جنيه"
DAY = "{day.day}/{day.month}/{day.year}"
LEFT_TO_COLLECT = "• الباقي للتحصيل: {amount} جنيه"
NOTHING_LEFT = "• كده الحساب خالص، ومفيش حاجة تتحصّل."
NEWLY_FREE = "• خلّوا بالكم: الشحن هنا ماكانش بيبقى مجاني قبل كده."
MONEY_IS_YOURS = "• رد الفلوس أو تحصيلها على الفريق."
COUNT_THE_RETURN = "• أصنافه مش بترجع المخزون لوحدها: راجعوها، وقولولي العدد الجديد."
CANCELLING_WAITS = "الإلغاء ده هيروح لقناة الدعم عشان الموافقة."

# How staff name these two.
EVERYWHERE = ("everywhere", "الكل", "كل المحافظات", "جميع المحافظات", "كل مصر", "كل مكان")
ELSEWHERE = ("elsewhere", "باقي المحافظات", "بقية المحافظات")

# Why nothing was changed.
CANNOT = "مغيّرتش حاجة. {why}"
ABOUT = "{what}: {why}"
STALE = "البيانات اتغيّرت بعد ما التأكيد ده اتبعت. اطلبوا التعديل تاني وهعرض الجديد."
APPROVERS_ONLY = "التعديل ده للمسؤولين عن الموافقات بس."
NO_SUCH_ORDER = "مفيش أوردر بالرقم ده."
NO_SUCH_PRODUCT = "مفيش منتج بالكود ده."
IN_THE_STORE = "ده بيتعدّل من لوحة تحكم المتجر نفسه، وأنا باخد التعديل من هناك. {link}"
STAYS_CANCELLED = "الأوردر ده اتلغى. عشان يرجع لازم يتسجّل برقم جديد."
COURIER_KNOWS = "حالته جاية من شركة الشحن، وآخر تحديث منها: «{state}». التصحيح بيتعمل من عندهم."
DAY_IS_PAST = "التاريخ ده عدّى."
DAY_IS_FAR = "التاريخ ده بعد أكتر من سنة."
MORE_THAN_TOTAL = "المبلغ أكبر من إجمالي الأوردر، وهو {total} جنيه."
FIGURES_DISAGREE = "أرقام الأوردر مش مظبوطة مع بعض، ولازم تتظبط في الشيت الأول."
NEEDS_NAME_AND_PRICE = "المنتج الجديد محتاج اسم وسعر."
PRODUCT_EXISTS = "في منتج بنفس الكود، أو بنفس الاسم والنوع."
NO_REDUCTION = "سعر العرض لازم يبقى أقل من السعر العادي، وهو {price} جنيه."
NO_SALE = "مفيش سعر عرض عشان يبقى له آخر يوم."
NO_FEE_YET = "مفيش سعر شحن متسجّل للمكان ده، فمحتاج السعر الأول."

# Under a customer's photo or file, in her case.
RECEIPT = (
    "💰 لو ده إيصال دفع، اتأكدوا إن الفلوس وصلت الحساب فعلاً قبل ما تسجّلوه. "
    "لو المدفوع جزء من المبلغ بس، اعملولي منشن بالمبلغ."
)
RECEIPT_LINE = "• أوردر {order}: الإجمالي {total} جنيه، وفاضل منه {left} جنيه."
RECEIPT_IN_THE_STORE = "• أوردر {order}: دفعه بيتسجّل من المتجر نفسه. {link}"
RECEIPT_BUTTON = "وصل {left} جنيه لأوردر {order}"
RECEIPT_STALE = "الأوردر ده اتدفع أو اتغيّر بعد الرسالة دي، فمسجّلتش حاجة."
DEPOSIT_SAVED = "تمام، عربون أوردر {order} اتسجّل ✅ ({name})"
PAYMENT_SAVED = "تمام، أوردر {order} اتسجّل مدفوع بالكامل ✅ ({name})"
