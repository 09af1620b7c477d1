"""Setting the store's details and rules, for staff."""

from core.wording.time import WEEKDAYS

ASK = "أحفظ بيانات المتجر كده؟"
CHANGE = "• {what}: {new} (بدل: {old})"
VALUE = "• {what}: {new}"
DETAILS = {
    "name": "الاسم",
    "phone": "التليفون",
    "hours": "مواعيد الشغل",
    "days_off": "الإجازات",
    "quiet_hours": "الساعات اللي مبنبعتش فيها إشعارات للعملاء",
    "learn_from_staff": "اقتراح إجابات من ردود الفريق والأسئلة المتكررة",
    "morning_digest": "ملخص الصبح",
    "days": "مدة الاسترجاع بالأيام",
    "defect_days": "مدة استرجاع المنتج اللي فيه عيب بالأيام",
    "instructions": "تعليمات المرتجع",
    "exchange_fee": "شحن الاستبدال",
    "first_exchange_free": "أول استبدال في الأوردر ببلاش",
    "staff_approve_every_change": "موافقة الفريق على الإلغاء وتغيير العنوان والمنتجات",
    "enabled": "الطلب من الشات",
    "deposit": "العربون",
    "deposit_from": "الحد الأدنى للأوردر اللي عليه عربون",
    "payment_instructions": "طريقة دفع العربون",
    "most_open_orders": "أقصى عدد أوردرات مفتوحة من الشات للرقم الواحد",
    "staff_approve_above": "أكبر أوردر يتسجّل من غير موافقة الفريق",
}
SELLING = {True: "شغال", False: "واقف"}
APPROVAL = {
    True: "لازمة في كل أوردر",
    False: "مش لازمة لو الأوردر لسه متشحنش ومتدفعش",
    None: "لازمة في كل أوردرات الشيت",
}
HOURS = "من {:%H:%M} لحد {:%H:%M}"
YES_OR_NO = {True: "أيوه", False: "لأ"}
FEE = "{fee} جنيه"
FEE_UNSET = "الفريق بيحدّده"
NONE = "مفيش"
_ENGLISH_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = dict(zip(_ENGLISH_DAYS, WEEKDAYS, strict=True))

SAVED = "تمام، حفظت بيانات المتجر وهمشي عليها من دلوقتي ✅"
APPROVERS_ONLY = "تعديل بيانات المتجر للمسؤولين عن الموافقات بس، فمغيّرتش حاجة."
