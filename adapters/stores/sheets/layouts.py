"""The sheets that an owner keeps herself, with the usual headers of each column.

A header that two columns list is the earlier one's, unless that has a likelier header.
"""

from itertools import permutations

from adapters.stores.sheets.sheet import Layout

# They are kept for staff with no question.
FOR_STAFF_ONLY = (
    "م, مسلسل, no, serial, id, source, المصدر, مصدر الأوردر, مصدر الطلب, المنصة, الصفحة, channel, "
    "email, الإيميل, البريد الإلكتروني, الموظف, الموظفة, المودريتور, moderator, barcode, الباركود"
)
DETAILS = (
    "طريقة الاستخدام, طريقة الاستعمال, الاستخدام, الاستعمال, الاستخدامات, how to use, use, usage, "
    "directions, المكونات, ingredients, الخامة, الخامات, القماش, نوع القماش, material, materials, "
    "fabric, المقاسات, المقاسات المتاحة, جدول المقاسات, القياسات, الأبعاد, sizes, size chart, "
    "measurements, dimensions, الوزن, weight, السعة, المواصفات, specifications, specs, المميزات, "
    "الفوائد, features, benefits, التحذيرات, تحذير, موانع الاستخدام, warnings, العناية, "
    "طريقة الغسيل, تعليمات الغسيل, care, الضمان, warranty, بلد المنشأ, المنشأ, الماركة, البراند, "
    "brand, نوع البشرة, نوع الشعر, skin type, مناسب لـ"
)
_PAIRS = ", ".join(
    f"{first}{between}{second}"
    for kinds, joints in (
        ("الدرجة الحجم اللون المقاس النوع الوزن الرائحة", (" ", " و", " و ", " أو ")),
        ("shade size colour color type", (" ", " and ", " or ")),
    )
    for first, second in permutations(kinds.split(), 2)
    for between in joints
)

ORDERS = Layout(
    "orders",
    {
        "order": "order, رقم الأوردر, order number, order no, order id, رقم الطلب, كود الأوردر, "
        "كود الطلب, رقم الطلبية, رقم الفاتورة, invoice, الأوردر, الطلب",
        "phone": "phone, الموبايل, mobile, phone number, mobile number, phone no, customer phone, "
        "رقم الموبايل, التليفون, رقم التليفون, التلفون, رقم التلفون, الهاتف, رقم الهاتف, المحمول, "
        "رقم المحمول, الجوال, رقم الجوال, موبايل العميل, تليفون العميل, هاتف العميل, phone 1, "
        "موبايل 1, تليفون 1, billing phone, phone billing, telephone, tel, رقم العميل, واتساب, "
        "whatsapp, shipping phone, phone shipping",
        "phone2": "phone2, رقم تاني, رقم ثاني, رقم آخر, رقم بديل, رقم إضافي, رقم احتياطي, رقم 2, "
        "موبايل 2, موبايل تاني, موبايل آخر, موبايل بديل, رقم موبايل تاني, رقم الموبايل 2, "
        "تليفون 2, تليفون تاني, تليفون آخر, هاتف 2, هاتف بديل, رقم الهاتف البديل, رقم هاتف آخر, "
        "mobile 2, second phone, other phone, alt phone, alternative phone, shipping phone, "
        "phone shipping, واتساب, whatsapp",
        "status": "status, الحالة, order status, حالة الأوردر, حالة الطلب, حالة الشحنة, حالة الشحن",
        "date": "date, التاريخ, order date, تاريخ الأوردر, تاريخ الطلب, created at",
        "name": "customer name, اسم العميل, billing name, full name billing, first name billing, "
        "name, الاسم, customer, العميل, اسم الزبون, full name, اسم العميلة, العميلة, اسم الزبونة, "
        "الزبون, الزبونة, shipping name",
        "governorate": "governorate, المحافظة, province, shipping city, city shipping, city, "
        "المدينة, المنطقة",
        "address": "address, العنوان, shipping address, address shipping, shipping address 1, "
        "address 1 2 shipping, عنوان الشحن, عنوان العميل, العنوان بالتفصيل, العنوان التفصيلي",
        "product": "product, المنتج, product name, اسم المنتج, item, item name, الصنف, اسم الصنف, "
        "items, products, المنتجات, name",
        "quantity": "quantity, الكمية, qty, العدد, عدد القطع",
        "price": "unit price, سعر القطعة, سعر الوحدة, price, السعر, سعر المنتج",
        "goods": "goods, سعر المنتجات, قيمة المنتجات, إجمالي المنتجات, ثمن المنتجات, subtotal, "
        "المجموع الفرعي, الإجمالي بدون الشحن, الإجمالي قبل الشحن, الإجمالي من غير الشحن",
        "discount": "discount, الخصم, قيمة الخصم, مبلغ الخصم, التخفيض, discount amount",
        "shipping": "shipping, الشحن, shipping fee, delivery fee, مصاريف الشحن, سعر الشحن, "
        "رسوم الشحن, قيمة الشحن, مصاريف التوصيل, order shipping amount, shipping cost, تكلفة الشحن",
        "total": "الإجمالي بعد الخصم, الإجمالي النهائي, order total, grand total, إجمالي الأوردر, "
        "إجمالي الطلب, order total amount, total, الإجمالي, المبلغ الإجمالي, إجمالي المبلغ, "
        "الإجمالي بالشحن, الإجمالي شامل الشحن, المجموع, المبلغ",
        "deposit": "deposit, العربون, المدفوع, المبلغ المدفوع, المقدم, مدفوع مقدما, دفعة مقدمة, "
        "قيمة العربون, ديبوزيت, المسدد, amount paid, paid amount, paid, down payment, advance",
        "remaining": "remaining, المتبقي, الباقي, المبلغ المتبقي, باقي المبلغ, باقي الحساب, "
        "المستحق, المطلوب تحصيله, مبلغ التحصيل, المطلوب عند الاستلام, balance, balance due, "
        "amount due, outstanding, cod amount",
        "currency": "currency, العملة",
        "payment": "payment status, حالة الدفع, payment, الدفع, payment method, طريقة الدفع, "
        "payment method title",
        "courier": "courier, شركة الشحن, carrier, shipping company, شركة التوصيل",
        "tracking": "tracking, رقم التتبع, tracking number, tracking no, التتبع, كود التتبع, "
        "رقم البوليصة, البوليصة, رقم الشحنة, awb",
        "expected": "expected, expected delivery, expected date, eta, ميعاد الوصول, موعد الوصول, "
        "التسليم المتوقع, الوصول المتوقع, التوصيل المتوقع, تاريخ التسليم المتوقع, "
        "تاريخ الوصول المتوقع, موعد التسليم, ميعاد التسليم, موعد التوصيل, ميعاد التوصيل",
        "delivered": "delivered, delivered at, delivered on, تاريخ التسليم, تاريخ الاستلام, "
        "تاريخ التوصيل, delivery date",
        "notes": "notes, ملاحظات, ملاحظة, ملحوظة, ملحوظات, ملاحظات العميل, ملاحظات الأوردر, "
        "ملاحظات الطلب, تعليق, note, order notes, customer note, comment, comments, remarks",
    },
    required=("order", "phone", "status"),
    joined=("notes",),
)

PRODUCTS = Layout(
    "products",
    {
        "product": "product, المنتج, product name, اسم المنتج, item, item name, الصنف, اسم الصنف, "
        "name, الاسم, title, الموديل",
        "price": "selling price, سعر البيع, retail price, price retail, سعر القطاعي, قطاعي, "
        "سعر التجزئة, سعر المستهلك, price, السعر, unit price, سعر القطعة, سعر المنتج, "
        "السعر بالجنيه, الثمن, السعر الحالي",
        "sale_price": "sale price, السعر بعد الخصم, بعد الخصم, سعر الخصم, سعر العرض, سعر الأوفر, "
        "السعر في العرض, السعر بعد العرض, السعر بعد التخفيض, سعر التخفيض, السعر المخفض, "
        "offer price, discounted price, discount price, price after discount, price sale",
        "regular_price": "regular price, السعر قبل الخصم, قبل الخصم, السعر الأصلي, السعر القديم, "
        "السعر الأساسي, السعر قبل العرض, السعر قبل التخفيض, original price, old price, was, "
        "price before discount, compare at price, price regular",
        "percent_off": "percent off, نسبة الخصم, نسبة التخفيض, discount percentage",
        "sale_until": "sale until, نهاية العرض, العرض لحد, الخصم لحد, نهاية الخصم, sale ends",
        "currency": "currency, العملة",
        "sku": "sku, الكود, code, product code, كود المنتج, كود الصنف",
        "variant": f"variant, النوع, option, الاختيار, {_PAIRS}, الرائحة, الريحة, النكهة, الطعم, "
        "المتغير, variation, scent, flavour, flavor",
        "colour": "colour, color, اللون, colours, colors, الألوان, الدرجة, درجة اللون, shade",
        "size": "size, المقاس, الحجم, sizes, المقاسات, العبوة, حجم العبوة, السعة, الوزن",
        "stock": "stock, المخزون, quantity, qty, الكمية, الكمية المتاحة, inventory, الرصيد, العدد, "
        "المتاح, in stock, availability, التوفر, متوفر",
        "in_stock": "available for sale, متاح للبيع",
        "category": "category, القسم, الفئة, التصنيف, المجموعة, الأقسام, التصنيفات, قسم المنتج, "
        "categories, collection, department",
        "description": "description, الوصف, وصف المنتج, details, التفاصيل",
        "details": f"details, التفاصيل, تفاصيل المنتج, {DETAILS}",
        "image": "image, الصورة, الصور, لينك الصورة, رابط الصورة, لينك الصور, روابط الصور, "
        "صورة المنتج, صورة 1, صورة 2, صورة 3, images, image url, image link, image 1, image 2, "
        "image 3, photo, photos, picture",
        "url": "url, اللينك, link, الرابط, رابط المنتج, لينك المنتج, product url, product link",
        "aliases": "aliases, أسماء أخرى, أسماء تانية, أسماء بديلة, keywords, كلمات البحث, tags",
    },
    required=("product", "price"),
    stand_ins={"regular_price": "price", "sale_price": "price"},
    joined=("variant", "details", "image"),
)

SHIPPING = Layout(
    "shipping",
    {
        "place": "place, المحافظة, المكان, governorate, المحافظات, zone, region, destination",
        "city": "city, المدينة, town, المركز",
        "area": "area, المنطقة, المناطق, district, الحي",
        # Costs come last: beside another fee, they are what the courier charges her.
        "fee": "fee, سعر الشحن, shipping fee, shipping price, shipping, delivery fee, "
        "مصاريف الشحن, رسوم الشحن, قيمة الشحن, الشحن, سعر التوصيل, مصاريف التوصيل, price, السعر, "
        "الرسوم, rate, shipping cost, تكلفة الشحن, cost, التكلفة",
        "free_from": "free from, مجاني من, free shipping from, free over, free above, "
        "شحن مجاني من, مجاني فوق, شحن مجاني فوق, حد الشحن المجاني, الشحن المجاني",
        "days": "days, المدة, delivery days, delivery time, مدة التوصيل, مدة الشحن, أيام التوصيل, "
        "عدد الأيام, الأيام",
        "currency": "currency, العملة",
    },
    required=("place", "fee"),
    stand_ins={"city": "place", "area": "place"},
)

QUESTIONS = Layout(
    "questions",
    {
        "question": "question, السؤال, الأسئلة, سؤال العميل, الموضوع, البند, السياسة, س, "
        "questions, topic, policy, q",
        "answer": "answer, الإجابة, الجواب, الرد, الإجابات, الردود, ج, answers, reply, a, النص, "
        "التفاصيل, text, details",
    },
    required=("question", "answer"),
)

OFFERS = Layout(
    "offers",
    {
        "offer": "offer, العرض, اسم العرض, العروض, offers, offer name, promotion, deal",
        "terms": "terms, التفاصيل, تفاصيل العرض, الوصف, الشروط, الخصم, قيمة الخصم, نسبة الخصم, "
        "كود الخصم, الكود, الكوبون, الحد الأدنى, سعر العرض, يبدأ من, من, تاريخ البداية, "
        "بداية العرض, details, description, conditions, discount, code, coupon, promo code, "
        "minimum, from, starts, start date",
        "until": "until, لحد, حتى, إلى, لغاية, ساري حتى, ساري لحد, صالح حتى, ينتهي, ينتهي في, "
        "آخر يوم, آخر ميعاد, تاريخ الانتهاء, تاريخ النهاية, نهاية العرض, النهاية, to, ends, "
        "end date, expires, expiry, expiry date, valid until",
    },
    required=("offer", "terms"),
    joined=("terms",),
)

DISCOUNTS = Layout(
    "discounts",
    {
        "name": "name, اسم الخصم, الاسم, اسم العرض, العرض, اسم الكوبون, discount name, offer, "
        "offer name",
        "code": "code, كود الخصم, الكود, الكوبون, كود الكوبون, كود العرض, البروموكود, coupon, "
        "coupon code, discount code, promo code",
        "percent": "percent, نسبة الخصم, النسبة, النسبة المئوية, percentage, percent off, "
        "discount percent, discount percentage",
        "amount": "amount, مبلغ الخصم, المبلغ, قيمة الخصم, discount amount, amount off, الخصم, "
        "القيمة, discount, value",
        "kind": "type, نوع الخصم, النوع, discount type",
        "free_shipping": "free shipping, شحن مجاني, الشحن المجاني, توصيل مجاني",
        "minimum": "minimum, الحد الأدنى, الحد الأدنى للأوردر, الحد الأدنى للطلب, أقل مبلغ, "
        "أقل أوردر, أقل قيمة, minimum order, min order, minimum spend, min",
        "until": OFFERS.headers["until"],
        "first_order_only": "first order only, أول أوردر بس, أول أوردر فقط, أول أوردر, لأول أوردر, "
        "لأول أوردر بس, لأول أوردر فقط, أول طلب, أول طلب فقط, لأول طلب, لأول طلب فقط, first order",
        "most_uses": "most uses, مرات الاستخدام, عدد مرات الاستخدام, عدد المرات, أقصى استخدام, "
        "أقصى عدد استخدام, عدد الاستخدامات, حد الاستخدام, max uses, usage limit",
        "skus": "skus, المنتجات, أكواد المنتجات, على المنتجات, المنتج, القسم, الأقسام, sku, "
        "products, category",
        "quantity": "quantity, عدد القطع, الكمية, العدد, qty",
        "bundle_price": "bundle price, سعر المجموعة, سعر الباقة, سعر الباكدج, سعر العرض",
    },
    required=(),
)

# On a tie the first wins: orders that lack a column must be refused, not taken for products.
ALL = (ORDERS, PRODUCTS, SHIPPING, QUESTIONS, OFFERS, DISCOUNTS)
