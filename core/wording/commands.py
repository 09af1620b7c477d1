"""Labels that the chat platforms show by themselves."""

MENU = {
    "start": "نبدأ من هنا",
    "help": "أقدر أساعدك في إيه",
    "human": "الكلام مع حد من خدمة العملاء",
    "stop": "إيقاف تنبيهات الأوردرات",
    "forget": "مسح بياناتي",
}
SHARE_CONTACT = "📱 إرسال رقم موبايلي"
THINKING = "بيراجع البيانات…"
