"""What is said about selling through a live store."""

CASH_ON_DELIVERY = "الدفع عند الاستلام"

AT_MOST = "مينفعش أكتر من {most} من «{product}» في الأوردر الواحد."
NOT_BY_CHAT = "«{product}» مش متاح للطلب من هنا دلوقتي."
CART_REFUSED = "فيه منتج في الطلب مبقاش متاح بالكمية دي."
NO_CASH = "الدفع عند الاستلام مش متاح للطلب ده، فممكن يتعمل من الموقع نفسه."
CANNOT_PRICE = "موقع المتجر مش بيرد دلوقتي، فمش قادر أحسب الطلب."

CODE_ENDED = "الكود ده انتهى."
CODE_MINIMUM = "الكود ده بيشتغل لما المنتجات توصل {minimum} جنيه."
CODE_NEEDS_EMAIL = "الكود ده مربوط بإيميل معيّن، فبيشتغل من الموقع بس."
CODE_USED_BEFORE = "الكود ده ليه عدد مرات لكل عميل، والرقم ده استخدمهم قبل كده."
CODE_NOT_FOR_THESE = "الكود ده مش بينطبق على الطلب ده."
