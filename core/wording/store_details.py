"""Setting the store's name, phone and hours, for staff."""

from core.wording.time import WEEKDAYS

ASK = "أحفظ بيانات المتجر كده؟"
CHANGE = "• {what}: {new} (بدل: {old})"
DETAILS = {"name": "الاسم", "phone": "التليفون", "hours": "مواعيد الشغل", "days_off": "الإجازات"}
HOURS = "من {opens} لحد {closes}"
NONE = "مفيش"
_ENGLISH_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = dict(zip(_ENGLISH_DAYS, WEEKDAYS, strict=True))

SAVED = "تمام، حفظت بيانات المتجر وهقولها للعملاء من دلوقتي ✅"
APPROVERS_ONLY = "تعديل بيانات المتجر للمسؤولين عن الموافقات بس، فمغيّرتش حاجة."
