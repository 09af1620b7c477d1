"""Placing an order in the chat."""

# The summary.
TITLE = "🛍️ ملخص الأوردر"
LINE = "• {quantity} × {product}: {amount} جنيه"
DISCOUNT = "الخصم ({offer}): {amount} جنيه"
NAMED_DISCOUNT = "{offer}: {amount} جنيه"  # for a name that has the word already
SHIPPING = "الشحن: {amount} جنيه"
FREE_SHIPPING = "الشحن: مجاني"
TAX = "الضريبة: {amount} جنيه"
TOTAL = "الإجمالي: {amount} جنيه"
CASH = "الدفع كاش عند الاستلام."
DEPOSIT = "مطلوب عربون {amount} جنيه قبل الشحن، والباقي {rest} جنيه عند الاستلام."
BUYER = "الاسم: {name}\nالموبايل: {phone}\nالعنوان: {address}"
OFFER_LEFT_OUT = "الحساب ده من غير عرض «{names}». لو الأوردر عليه العرض، أوصّل حضرتك بالفريق يحسبه."
REPEATS = "⚠️ أوردر {order} متسجّل بنفس الأصناف ولسه موصلش، وده هيبقى أوردر تاني معاه."
MOVED = "فيه حاجة اتغيّرت من ساعة الملخص اللي فات، فالأوردر لسه متسجّلش. ده الملخص الجديد:"

PLACED = "تمام، الأوردر اتسجّل برقم {order} ✅"
STAFF_SAY_HOW_TO_PAY = "الفريق هيتواصل مع حضرتك بخصوص طريقة دفع العربون."
SEND_THE_RECEIPT = "وبعد التحويل، صورة الإيصال تتبعت هنا والفريق هيراجعها."
SENT_TO_STAFF = "بعتّ الأوردر للفريق يراجعه، ولسه متسجّلش. هبلّغك بردّهم هنا."

# Why not.
CANNOT = "معلش، الأوردر متسجّلش: {why}"
NOT_SELLING = "الطلب من الشات مش متاح دلوقتي."
TOO_MANY_OPEN = "فيه أوردرات على الرقم ده لسه موصلتش ({orders})، ونقدر نسجّل غيرها بعد ما توصل."
ALREADY_WAITING = "فيه أوردر على الرقم ده لسه مستني مراجعة الفريق."
PHONE_CHANGED = "رقم الموبايل المتأكد منه اتغيّر، فمحتاجين نعمل الأوردر من جديد."
PRICE_MOVED = "الحساب اتغيّر والإجمالي بقى {amount} جنيه. ممكن نعمل الأوردر من جديد بالحساب ده."

# In the support channel.
CARD_TITLE = "🛍️ أوردر جديد من الشات: {order}"
AWAITS_DEPOSIT = "مطلوب عليه عربون {amount} جنيه، ولسه متدفعش."
LARGE = "الأوردر أكبر من {amount} جنيه، ومش هيتسجّل ولا يتحجز له مخزون غير بعد الموافقة."
UNNUMBERED = "بـ{amount} جنيه"  # after «أوردر», in place of a number
REQUEST = "أوردر جديد {order}"
IN_THE_BOOK = "متسجّل عندي، ومش بكتبه في أي شيت. اطلبوا مني الأوردرات الجديدة أو ملف بيها في أي وقت."
