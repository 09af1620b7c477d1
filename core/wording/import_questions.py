"""What an import asks the owner in chat, and the labels of her answers."""

LAST = "قبل المعاينة، عندي سؤال:"
MORE_TO_COME = "قبل المعاينة، عندي سؤال (وبعده {count} كمان):"
SKIP = "نعدّي السؤال ده"
SKIP_ALL = "نعدّي باقي الأسئلة"
ASK_AGAIN = "اسألني تاني"  # written with a file

WHICH_KIND = "شيت «{sheet}» فيه إيه؟ عناوينه: {headers}"
KINDS = {
    "products": "منتجات للبيع",
    "orders": "أوردرات",
    "shipping": "أسعار شحن",
    "questions": "أسئلة وإجاباتها",
    "offers": "عروض",
    "discounts": "خصومات وأكواد",
}
NOT_READ = "نسيب الشيت ده"

WHICH_HEADER = "في «{sheet}»، أنهي عمود هو «{column}»؟"
WHAT_HEADER_IS = (
    "عمود «{header}» في «{sheet}»{example} ده إيه؟\n"
    "أي عمود من غير إجابة بيفضل للفريق بس، والعملاء مش بيشوفوه."
)
SUCH_AS = " (فيه مثلاً «{value}»)"
FOR_STAFF = "للفريق بس"
FOR_CUSTOMERS = "معلومة تتقال للعملاء"
# The other columns go by their likeliest Arabic header.
COLUMNS = {
    "product": "اسم المنتج",
    "total": "الإجمالي",
    "variant": "النوع أو الدرجة",
    "details": "تفاصيل المنتج",
    "phone2": "موبايل تاني",
    "deposit": "العربون أو المدفوع",
    "until": "آخر يوم في العرض",
}

WHAT_STATUS_IS = "حالة «{word}» معناها إيه عندكم؟ (عدد أوردراتها: {count})"
STATUSES = {
    "new": "جديد",
    "confirmed": "اتأكد وبيتجهّز",
    "shipped": "اتشحن",
    "out_for_delivery": "مع المندوب",
    "delivered": "اتسلّم",
    "postponed": "مؤجل",
    "no_answer": "محدش بيرد",
    "refused": "الاستلام اترفض",
    "delivery_failed": "فشل التوصيل",
    "cancelled": "ملغي",
    "returned": "مرتجع",
}

LEFT_OUT = (
    "الأنواع دي متسجّلة عندي، ومش موجودة في الملف مع باقي أنواع منتجها:\n{names}\nأعمل فيها إيه؟"
)
AND_MORE = "و{count:,} كمان"
KEEP_VARIANTS = "تفضل زي ما هي"
REMOVE_VARIANTS = "تتمسح من المتجر"
