"""What staff read beside a workbook."""

LIST_FILE = "list-{day}.xlsx"
STORE_FILE = "store-{day}.xlsx"

LIST = "القايمة كاملة في الملف ده، والعدد {count}."
PART_OF_LIST = "العدد كله {count}، والملف ده فيه أول {most} بس. للباقي، حدّدوا الطلب أكتر."
EMPTY_LIST = "القايمة فضيت قبل ما أجهّز الملف، فمفيش حاجة أبعتها."
STORE = "دي نسخة من الأوردرات والمنتجات والشحن والخصومات. فيها بيانات العملاء، فخلّوها في مكان أمين."
KEPT_A_DAY = "الملف بيتمسح من هنا بعد يوم، فنزّلوه لو محتاجينه."
EXPORTED = "📤 اتعملت نسخة من بيانات المتجر، بطلب من {name} على الخاص."
TOO_HEAVY = (
    "معلش، البيانات أكبر من إني أجهّزها هنا. اللي مشغّل حاضر يقدر يطلّع النسخة بأمر `hader export`."
)
NOT_SENT = "معلش، مقدرتش أبعت الملف هنا."

# In a workbook. An import knows each of these words.
TABS = {"orders": "الأوردرات", "products": "المنتجات", "shipping": "الشحن", "discounts": "الخصومات"}
POUNDS = "{} جنيه"  # with its unit, since an import reads 0.5 as 50%
YES = "نعم"
STATUS_CELLS = {
    "new": "جديد",
    "confirmed": "مؤكد",
    "shipped": "تم الشحن",
    "out_for_delivery": "مع المندوب",
    "delivery_failed": "فشل التوصيل",
    "delivered": "تم التسليم",
    "cancelled": "ملغي",
    "returned": "مرتجع",
    "unknown": "لم تُعرف الحالة",
    "postponed": "مؤجل",
    "refused": "رفض الاستلام",
    "no_answer": "لم يتم الرد",
}
PAYMENT_CELLS = {True: "مدفوع", False: "عند الاستلام", None: "غير معروف"}
IN_STOCK_CELLS = {True: "متوفر", False: "غير متوفر", None: ""}
NOT_SERVED = "غير متاح"
