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

# Where there are no commands, a whole message of these words is one. The first is the one to teach.
PLAIN_WORDS = {
    "start": ("تشغيل", "ابدأ", "تشغيل التنبيهات", "شغل التنبيهات", "start"),
    "help": ("مساعدة", "القائمة", "help", "menu"),
    "human": (
        "موظف",
        "خدمة العملاء",
        "أكلم حد",
        "أكلم موظف",
        "أكلم خدمة العملاء",
        "human",
        "agent",
    ),
    "stop": (
        *("إيقاف", "توقف", "وقف", "ستوب", "إيقاف التنبيهات", "وقف التنبيهات", "إيقاف الرسائل"),
        *("وقف الرسايل", "إلغاء الاشتراك", "stop", "unsubscribe"),
        *("متبعتليش تاني", "ماتبعتليش تاني", "متبعتوليش تاني", "ماتبعتوليش تاني", "كفاية رسايل"),
        *("متبعتوش تاني", "بطلوا رسايل", "وقفوا الرسايل"),
    ),
    "forget": ("مسح بياناتي", "امسح بياناتي", "احذف بياناتي", "حذف بياناتي", "delete my data"),
}
POLITENESS = "لو سمحت سمحتي سمحتوا من فضلك ممكن محتاج محتاجة أنا please"
WITH_A_SLASH = {name: f"/{name}" for name in PLAIN_WORDS}
IN_PLAIN_WORDS = {name: f"«{phrases[0]}»" for name, phrases in PLAIN_WORDS.items()}
CHOOSE = "الاختيارات"  # opens a list
