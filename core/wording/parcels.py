"""Parcels, as the courier reports them."""

# In place of an order's status, where the courier's state says more.
STATES = {
    "collected": "اتشحن، وشركة الشحن استلمته من المتجر",
    "at_warehouse": "اتشحن، ووصل مخزن شركة الشحن",
    "between_hubs": "اتشحن، وفي الطريق بين فروع شركة الشحن",
    "returning": "متسلّمش، وراجع للمتجر",
    "called_off": "شحنته اتلغت عند شركة الشحن، ومحتاج مراجعة من الفريق",
    "lost": "شركة الشحن مسجّلة إن شحنته اتفقدت، ومحتاج مراجعة من الفريق",
    "damaged": "شركة الشحن مسجّلة إن شحنته حصل فيها تلف، ومحتاج مراجعة من الفريق",
    "held": "واقف مؤقتاً عند شركة الشحن",
}
NOT_COLLECTED = "بوليصة الشحن اتعملت، وشركة الشحن لسه مستلمتش الأوردر"
REASONS = {
    "postponed": "التسليم اتأجّل",
    "refused": "الاستلام اترفض",
    "no_answer": "المندوب اتصل ومحدش رد",
    "absent": "مكانش في حد في العنوان",
    "address_changed": "العنوان اتغيّر",
    "wants_to_open": "كان مطلوب فتح الشحنة قبل الاستلام",
    "unclear_address": "العنوان مش واضح",
    "unclear_details": "العنوان أو رقم الموبايل مش واضح",
    "wrong_phone": "رقم الموبايل مش مظبوط",
    "not_covered": "العنوان برّه مناطق التوصيل",
    "shop_cancelled": "المتجر لغى الشحنة",
    "weather": "حالة الجو",
}
# By the names that the order tools give these facts.
LINES = {
    "courier_note": "{}",
    "last_visit_failed_because": "سبب إن آخر محاولة متمّتش، حسب شركة الشحن: {}",
    "next_attempt_text": "المحاولة الجاية: {}",
    "tracking_link": "لينك التتبع: {}",
}
WILL_TRY_AGAIN = "معلش، المندوب مقدرش يسلّم أوردر {order}."

# For staff.
NEED_STAFF = "📦 في شحنات مع {courier} محتاجة متابعة منكم:"
TROUBLED = "• أوردر {order} (بوليصة {tracking}): {why}"
AND_MORE = "وفي شحنات تانية، عددها {count}."
TROUBLES = {
    "late": "الشحنة متأخرة",
    "lost": "الشحنة اتفقدت",
    "damaged": "الشحنة حصل فيها تلف",
    "waits_for_shop": "شركة الشحن مستنية ردكم",
    "held": "الشحنة واقفة عند شركة الشحن",
    "called_off": "الشحنة اتلغت، والأوردر لسه مفتوح",
    "returning": "الشحنة راجعة لكم، ولما توصل راجعوا عدد أصنافها في المخزون",
    "unclear": "حالة الشحنة مش واضحة عندي، فراجعوها مع الشركة",
    "not_found": "شركة الشحن متعرفش الرقم ده، فراجعوه",
    "not_theirs": "البوليصة دي عليها موبايل تاني ومش عليها رقم الأوردر، فراجعوا رقمها",
}
