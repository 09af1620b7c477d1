"""What an import says: in English on the command line, and in Arabic in chat."""

from typing import Literal, NamedTuple

Language = Literal["arabic", "english"]


class Text(NamedTuple):
    english: str
    arabic: str

    def say(self, language: Language, **facts: object) -> str:
        return (self.english if language == "english" else self.arabic).format(**facts)

    def filled(self, **facts: object) -> "Text":
        return Text(self.english.format(**facts), self.arabic.format(**facts))


# The report

PREVIEW = Text("Dry run: nothing was saved.", "دي معاينة بس، ولسه مفيش حاجة اتحفظت.")
SAVED = Text("Imported.", "البيانات اتحفظت.")
NO_CHANGES = Text("Nothing was added or changed.", "مفيش حاجة جديدة ولا حاجة اتغيّرت.")
KINDS = {
    "orders": Text("Orders", "الأوردرات"),
    "products": Text("Products", "المنتجات"),
    "photos": Text("Photos", "الصور"),
    "shipping": Text("Shipping prices", "أسعار الشحن"),
    "discounts": Text("Discounts", "الخصومات"),
    "policies": Text("Policies", "السياسات"),
    "questions": Text("Questions and answers", "الأسئلة وإجاباتها"),
    "offers": Text("Offers", "العروض"),
    "settings": Text("Settings", "الإعدادات"),
}
ACTIONS = {
    "added": Text("added", "جديد"),
    "changed": Text("changed", "متعدّل"),
    "removed": Text("removed", "محذوف"),
    "unserved": Text("not served", "غير متاح"),
}
NAMES_OF = {
    "added": Text("added", "الجديد"),
    "changed": Text("changed", "اللي اتغيّر"),
    "removed": Text("removed", "المحذوف"),
    "unserved": Text("not served", "أماكن مفيش ليها شحن"),
}
UNCHANGED = Text("unchanged", "زي ما هو")
COMMA = Text(", ", "، ")
SEMICOLON = Text("; ", "؛ ")
LIKEWISE = Text("The same in {count:,} more: {listed}", "ونفس الكلام في {count:,} كمان: {listed}")
STILL_TO_FIX = "ولسه فيه حاجات محتاجة تصليح ({count:,})، مكتوبة في المعاينة."
LINES_TO_ADD = (
    "To teach Hader your own words, add these lines to store.toml, under the tables that it has "
    "already. Each shows only its first choice, so pick the right one:"
)
MORE = Text("and {count:,} more", "و{count:,} كمان")
ERRORS = Text("To fix ({count:,}):", "محتاج تصليح ({count:,}):")
WARNINGS = Text("Warnings ({count:,}):", "تنبيهات ({count:,}):")
READ_AS = Text("{where}: read as {kind}", "قريت {kind} من {where}.")
LEFT_UNREAD = Text("not read, as you asked", "مقريتوش، زي ما اتفقنا")
NOT_FOR_CUSTOMERS = Text("Not shown to customers: {value}", "أعمدة مش هتظهر للعملاء: {value}")
UNPUBLISHED = Text(
    "{value} unpublished, left out", "عدد المنتجات اللي مش منشورة ومش هتظهر للعملاء: {value}"
)
READ_MONTH_FIRST = Text(
    "Dates were read with the month first, as they are written there.",
    "التواريخ فيه مكتوبة الشهر قبل اليوم، وقريتها كده.",
)
FREE_SHIPPING = Text(
    "Shipping is free from {value} pounds, as its offer says.",
    "هحسب الشحن مجاني لأي أوردر من أول {value} جنيه، زي ما العرض بيقول.",
)
ELSEWHERE = "باقي المحافظات"
OFFER_TITLE = "العروض - {name}"
OFFER_ENDS = "لحد: {end}"
TAB = Text("sheet {name}", "شيت «{name}»")
ROW = Text("row {row}", "صف {row}")
COLUMN = Text("column {name}", "عمود {name}")
ARABIC_FACTS = {
    "number": "الرقم", "phone": "الموبايل", "status": "الحالة", "name": "الاسم",
    "place": "المحافظة", "address": "العنوان", "items": "المنتجات", "shipping": "الشحن",
    "total": "الإجمالي", "paid": "الدفع", "courier": "شركة الشحن", "tracking": "رقم التتبع",
    "placed_at": "التاريخ", "expected_at": "ميعاد الوصول", "delivered_at": "تاريخ التسليم",
    "price": "السعر", "variant": "النوع", "sku": "الكود", "stock": "المخزون",
    "in_stock": "التوفر", "description": "الوصف", "url": "اللينك", "aliases": "الأسماء التانية",
    "fee": "السعر", "free_from": "حد الشحن المجاني", "days": "المدة", "text": "النص",
    "hours": "المواعيد", "days_off": "الإجازات", "returns": "المرتجعات",
    "quiet_hours": "وقت وقف الإشعارات",
    "staff_approve_every_change": "موافقة الفريق", "columns": "الأعمدة", "statuses": "الحالات",
    "sheets": "الشيتات", "sale_price": "سعر العرض", "category": "القسم", "details": "التفاصيل",
    "images": "الصور", "extras": "أعمدة تانية", "product_id": "رقم المنتج", "until": "آخر يوم",
    "variant_id": "رقم النوع", "goods": "سعر المنتجات", "discount": "الخصم", "deposit": "العربون",
    "remaining": "المتبقي", "phone2": "الرقم التاني", "notes": "الملاحظات", "setback": "التعطيل",
    "sale_until": "آخر يوم في العرض", "code": "الكود", "percent": "النسبة", "amount": "مبلغ الخصم",
    "free_shipping": "الشحن المجاني", "minimum": "الحد الأدنى", "first_order_only": "أول أوردر بس",
    "most_uses": "مرات الاستخدام", "skus": "المنتجات", "quantity": "عدد القطع",
    "bundle_price": "سعر المجموعة", "selling": "البيع في الشات",
}  # fmt: skip

# A whole file or sheet is refused

SAMPLE_DATABASE = Text(
    "This database holds the sample store, and can't hold a real one too. "
    "Point DATABASE_URL at another database.",
    "البوت شغّال على المتجر التجريبي، ومينفعش يتخلط ببيانات حقيقية. "
    "شغّلوه من غير ‎--sample على قاعدة بيانات جديدة.",
)
UNKNOWN_FORMAT = Text(
    "This kind of file can't be read. Save a sheet as .xlsx or .csv, and policies as .docx, "
    ".txt or .md.",
    "نوع الملف ده مش بيتقري. احفظوا الشيت بصيغة xlsx أو csv، والسياسات بصيغة docx أو txt.",
)
TOO_BIG = Text(
    "The file is over {most} MB. Split it, or leave out old orders.",
    "الملف أكبر من {most} ميجا. قسّموه، أو شيلوا منه الأوردرات القديمة.",
)
TOO_BIG_UNPACKED = Text(
    "The file unpacks to over {most} MB. Split it, or save it as CSV.",
    "الملف بعد فك الضغط أكبر من {most} ميجا. قسّموه، أو احفظوه بصيغة CSV.",
)
TOO_MANY_ROWS = Text(
    "The file has over {most:,} rows. Split it, or leave out old orders.",
    "الملف فيه أكتر من {most:,} صف. قسّموه، أو شيلوا منه الأوردرات القديمة.",
)
IMPORT_TOO_BIG = (
    "الملفات دي مع بعض أكبر من {most} ميجا، وده أكتر من اللي أقدر أحمّله مرة واحدة. "
    "حمّلوها على كذا مرة، وأكّدوا كل مرة قبل اللي بعدها."
)
IMPORT_TOO_LONG = (
    "أقدر أحمّل في المرة الواحدة لحد {rows:,} صف أوردرات أو {products:,} صف منتجات، وأقل من كده لو "
    "الاتنين مع بعض. قسّموا البيانات، وأكّدوا كل جزء قبل اللي بعده."
)
TOO_HEAVY = (
    "البيانات دي أكتر من اللي أقدر أحمّله مرة واحدة. قسّموها وحمّلوا كل جزء لوحده، "
    "أو شيلوا منها الأوردرات القديمة."
)
PARTLY_SAVED = "ممكن يكون جزء منها اتحفظ، وتحميله تاني مش هيكرّره."
TOO_MANY_CELLS = Text(
    "The workbook spans over {most:,} cells. Delete stray cells far from the table, or split it.",
    "الملف ممتد على أكتر من {most:,} خانة. امسحوا أي خانات بعيدة عن الجدول، أو قسّموه.",
)
TEXT_TOO_BIG = Text(
    "Policies and settings can be up to {most} MB a file. Shorten it, or split it.",
    "ملف السياسات أو الإعدادات آخره {most} ميجا. اختصروه أو قسّموه.",
)
DAMAGED = Text(
    "The file is damaged or has a password. Open it, and save it again without one.",
    "الملف بايظ أو عليه باسورد. افتحوه واحفظوه تاني من غير باسورد.",
)
BROKEN_QUOTES = Text(
    'A quotation mark (") here is misplaced or never closed, so the file was not read. Mend it.',
    'فيه علامة تنصيص (") هنا في غير مكانها أو متقفلتش، فمقريتش الملف. صلّحوها.',
)
NO_HEADER = Text(
    "Not read: no row of headers was found. Orders need order, phone and status; products need "
    "product and price; shipping needs place and fee.",
    "مقريتوش لأن مفيهوش صف عناوين. الأوردرات محتاجة «رقم الأوردر» و«الموبايل» و«الحالة»، "
    "والمنتجات «المنتج» و«السعر»، والشحن «المحافظة» و«سعر الشحن».",
)
MISSING_COLUMN = Text(
    "Not read, for lack of these columns: {english}. Add them, or name your own headers for them "
    "under [columns] in store.toml.",
    "مقريتوش لأن الأعمدة دي ناقصة: «{arabic}». ضيفوها، أو لو موجودة بأسامي تانية غيّروا أساميها.",
)
NOT_PRODUCTS = Text(
    "Not read: this column belongs to orders, but orders also need: {english}. Add or rename "
    "those. If the sheet is of products for sale, remove or rename this column.",
    "مقريتوش لأن العمود ده بتاع أوردرات، والأوردرات ناقصها: «{arabic}». ضيفوا الناقص أو غيّروا "
    "اسمه. ولو ده شيت منتجات للبيع، شيلوا العمود ده أو غيّروا اسمه.",
)
PURCHASES = Text(
    "Not read: by its name, this holds what the store buys. If it is what you sell, rename it.",
    "مقريتوش لأن اسمه بيقول إنه مشتريات أو مصاريف. لو دي منتجات للبيع، غيّروا اسمه.",
)
NAMED_FOR_STAFF = Text(
    "Not read: by its name, this is for staff, and customers would be told what it says. If it is "
    "for them, rename it.",
    "مقريتوش لأن اسمه بيقول إنه للفريق، واللي فيه كان هيتقال للعملاء. لو هو ليهم، غيّروا اسمه.",
)
OTHER_MONEY = Text(
    "Not read: this header says that its amounts are not in Egyptian pounds. Write them in pounds, "
    "and rename it.",
    "مقريتوش لأن عنوان العمود بيقول إن مبالغه مش بالجنيه المصري. اكتبوها بالجنيه، وغيّروا العنوان.",
)
OTHER_UNIT = Text(
    "Not read: this header names a unit, and Hader counts in pieces and pounds. If the figures are "
    "for one piece as you sell it, take the unit out of the header.",
    "مقريتوش لأن عنوان العمود فيه وحدة قياس، وأنا بحسب بالقطعة وبالجنيه. لو الأرقام للقطعة زي ما "
    "بتتباع، شيلوا الوحدة من العنوان.",
)
REPEATED_COLUMN = Text(
    "Not read: two columns have this header. Rename the one that shouldn't be used.",
    "مقريتوش لأن فيه عمودين بالاسم ده. غيّروا اسم العمود اللي مش مطلوب.",
)
REPEATED_FILE = Text(
    "Not read: an earlier file already gave this one's name or settings. Keep one, or rename it.",
    "مقريتوش لأن فيه ملف قبله بنفس الاسم أو نفس الإعدادات. سيبوا واحد بس، أو غيّروا اسمه.",
)
BAD_TOML = Text(
    'Not read: {value}. A line looks like name = "text", with straight quotation marks.',
    'مقريتوش لأن فيه سطر مكتوب غلط{line}. السطر بيتكتب كده: name = "الكلام"، بعلامات تنصيص '
    "إنجليزي.",
)
AT_LINE = " (رقم {line})"
BAD_SETTING = Text(
    "Not read, because of the setting {name}: {why}.",
    "مقريتوش بسبب الإعداد {name}. راجعوا اسمه وقيمته.",
)

# One order, product or price is held back

ORDER_HELD = Text(
    "Order {name} is held back, and can't be changed until then.",
    "لحد ما يتصلّح، أوردر {name} متعلّق ومينفعش يتعدّل.",
)
ROW_SKIPPED = Text("The row was not imported.", "الصف ده متحفظش.")
EMPTY = Text("The cell is empty. Fill it in.", "الخانة فاضية. املوها.")
SHIFTED = Text(
    "The row has more cells than there are headers. Put quotation marks around any value with a "
    "comma in it, or give the last column a header.",
    "الصف فيه خانات أكتر من العناوين. حطوا أي قيمة فيها فاصلة بين علامتين تنصيص، أو سمّوا آخر عمود.",
)
TOO_LONG = Text(
    "«{value}» is over {most:,} characters. Shorten it.",
    "«{value}» أطول من {most:,} حرف. اختصروه.",
)
LOST_LETTERS = Text(
    "«{value}» lost its letters when the file was saved. Save the original as XLSX or CSV UTF-8.",
    "«{value}» حروفه ضاعت وقت الحفظ. احفظوا الملف الأصلي بصيغة XLSX أو CSV UTF-8.",
)
RUINED = Text(
    "The spreadsheet turned this into «{value}». Format the column as text, and type it again.",
    "الإكسل حوّل القيمة دي لـ «{value}». خلّوا تنسيق العمود «نص» واكتبوها تاني.",
)
BAD_STATUS = Text(
    "«{value}» is not a known status. Use new, confirmed, shipped, out_for_delivery, "
    "delivery_failed, postponed, refused, no_answer, delivered, cancelled or returned, or add it "
    "under [statuses] in store.toml.",
    "«{value}» مش حالة معروفة. اكتبوا: جديد، مؤكد، تم الشحن، مع المندوب، فشل التوصيل، تم التسليم، "
    "مؤجل، ملغي أو مرتجع، أو ابعتولي الملف وهسألكم على معناها.",
)
BAD_AMOUNT = Text(
    "«{value}» is not an amount in pounds. Write it like 1250 or 1250.50.",
    "«{value}» مش مبلغ بالجنيه. اكتبوه كده: 1250 أو 1250.50.",
)
AMBIGUOUS_NUMBER = Text(
    "The dot in «{value}» could mark thousands or a fraction. Write it like 1250 or 1.25.",
    "النقطة في «{value}» ممكن تكون للآلاف أو للكسور. اكتبوه كده: 1250 أو 1.25.",
)
BAD_COUNT = Text(
    "«{value}» is not a number of pieces. Write a whole number, like 2.",
    "«{value}» مش عدد قطع. اكتبوا رقم صحيح، زي 2.",
)
BAD_PERCENT = Text(
    "«{value}» is not a percentage under 100. Write it like 15%.",
    "«{value}» مش نسبة أقل من 100. اكتبوها كده: 15%.",
)
PERCENT_OR_POUNDS = Text(
    "«{value}» may be a percentage or pounds. Write it like 10% or 10 EGP.",
    "«{value}» ممكن تبقى نسبة أو جنيهات. اكتبوها كده: 10% أو 10 جنيه.",
)
YES_OR_NO = Text("«{value}» is neither yes nor no.", "«{value}» مش مفهومة هنا. اكتبوا نعم أو لا.")
GIVES_NOTHING = Text(
    "A discount needs a percent, an amount, a bundle_price or free_shipping.",
    "الخصم محتاج نسبة أو مبلغ أو سعر مجموعة أو شحن مجاني.",
)
GIVES_TWICE = Text(
    "A discount has only one of percent, amount and bundle_price.",
    "الخصم يبقى حاجة واحدة بس: نسبة أو مبلغ أو سعر مجموعة.",
)
BUNDLE_OF_NONE = Text("A bundle_price needs a quantity.", "سعر المجموعة محتاج جنبه عدد القطع.")
NO_LETTERS = Text(
    "A discount's code or name needs a letter or a digit.",
    "كود الخصم أو اسمه لازم يبقى فيه حرف أو رقم.",
)
BAD_DATE = Text(
    "«{value}» is not a date. Write the day, month and year, like 25/12/2026.",
    "«{value}» مش تاريخ. اكتبوا اليوم والشهر والسنة، زي 25/12/2026.",
)
MONTH_FIRST = Text(
    "«{value}» has the month first, but other dates in this column have the day first, so some "
    "may be wrong. Write them all like 25/12/2026 or 2026-12-25.",
    "«{value}» مكتوب فيه الشهر قبل اليوم، وفيه تواريخ تانية في العمود بالعكس، فراجعوا العمود كله. "
    "اكتبوها كده: 25/12/2026.",
)
BAD_LINK = Text(
    "«{value}» is not a link. Copy it from the browser, with its https://.",
    "«{value}» مش لينك. انسخوه كامل من المتصفح.",
)
BAD_PLACE = Text(
    "«{value}» is not one known place. Write a governorate, or a town and its governorate.",
    "«{value}» مش مكان واضح. اكتبوا المحافظة، أو المدينة وجنبها محافظتها.",
)
BAD_AREA = Text(
    "«{value}» is not a known area of the place beside it. Write the nearest town, or leave the "
    "cell empty to price the whole place.",
    "«{value}» مش منطقة معروفة في المكان اللي جنبها. اكتبوا أقرب مدينة، أو سيبوا الخانة فاضية لو "
    "السعر للمكان كله.",
)
UNMATCHED = Text(
    "A row for «{name}» fits several products, or another row gives it another price, so it was "
    "not imported. Give it its code, and list it once.",
    "فيه صف لـ «{name}» ينفع لأكتر من منتج، أو سعره مختلف في صف تاني، فمتحفظش. اكتبوا كوده، "
    "وسيبوه في صف واحد.",
)
DISAGREES = Text(
    "Another row gives a different value for the same order. Make them agree, or give each order "
    "its own number.",
    "فيه صف تاني لنفس الأوردر بقيمة مختلفة. وحّدوهم، أو ادّوا كل أوردر رقم لوحده.",
)
LISTED_TWICE = Text(
    "«{value}» is also in row {other}, with other details, so neither was imported. Keep one.",
    "«{value}» موجود كمان في صف {other} ببيانات مختلفة، فالاتنين متحفظوش. سيبوا واحد بس.",
)
NO_PARENT = Text(
    "This variation's product, «{value}», is not in the file. Export all product types.",
    "المنتج الأساسي «{value}» مش في الملف. صدّروا كل أنواع المنتجات.",
)

# Warnings

NO_PHONE = Text(
    "«{value}» is not a mobile number, so only staff can see order {name}. Format the column as "
    "text, and write it like 01012345678.",
    "«{value}» مش رقم موبايل، فأوردر {name} هيظهر للفريق بس. خلّوا تنسيق العمود «نص» واكتبوه كده: "
    "01012345678.",
)
BAD_PAYMENT = Text(
    "«{value}» doesn't say whether the order is paid, so no sum due is quoted. Write cash or paid.",
    "«{value}» مش موضّح الأوردر مدفوع ولا لأ، فمش هقول المطلوب فيه. اكتبوا «كاش» أو «مدفوع».",
)
UNREAD_COLUMNS = Text(
    "These columns are not known, so customers won't see them: {names}.",
    "الأعمدة دي مش معروفة عندي، فمش هتظهر للعملاء: {names}. لو محتاجين واحد منها، ابعتولي الملف "
    "وهسألكم عليه.",
)
NO_FEE = Text(
    "Rows with no fee were skipped ({count:,}, starting here). Fill in those that you deliver to.",
    "فيه صفوف من غير سعر متحفظتش (عددها {count:,}، وده أولها). اكتبوا سعر أي مكان بتشحنوا له.",
)
REST_WAITS = Text(
    "The fee for everywhere else was not imported, since it would be quoted for the places in the "
    "skipped rows too. Mend those, and import the sheet again.",
    "سعر باقي المحافظات متحفظش، عشان ميتقالش بالغلط للأماكن اللي في الصفوف اللي فيها مشكلة. صلّحوها "
    "وابعتوا الشيت تاني.",
)
FREE_ON_CONDITION = Text(
    "The offer «{value}» has a last day, a code or another condition, so fees don't count it until "
    "it is confirmed as a discount.",
    "عرض «{value}» ليه آخر يوم أو كود أو شرط تاني، فمش هيدخل في حساب الشحن غير لما يتأكد كخصم.",
)
NO_SUCH_PRODUCTS = Text(
    "The discount «{name}» names «{value}», which is no product's code, name or category.",
    "خصم «{name}» مكتوب فيه «{value}»، وده مش كود منتج ولا اسمه ولا قسم عندي.",
)
STILL_RUNNING = Text(
    "The discount «{name}» isn't in the sheet, and is still running. A past last day ends it.",
    "خصم «{name}» مش في الشيت، ولسه شغال. عشان يقف، قولولي أوقّفه أو اكتبوا له آخر يوم فات.",
)
ONLY_WRITTEN = Text(
    "These promise an offer or a deposit in words only, so Hader's prices don't follow them, and "
    "customers who want one are sent to staff: {titles}. Add them to a Discounts sheet, or the "
    "deposit to [selling], or tell Hader in the staff's chat «فعّل العروض» and confirm each.",
    "دول فيهم عرض أو عربون مكتوب كلام بس، فمش داخلين في حسابي، واللي يطلبهم هحوّله للفريق: "
    "{titles}. قولولي «فعّل العروض» وهعرض عليكم كل واحد بشروطه تأكدوه.",
)
UNSURE_HEADER = Text(
    "This column was read as pounds or pieces. Check that what its brackets say agrees.",
    "العمود ده اتقرا بالجنيه أو بالقطعة. اتأكدوا إن اللي بين القوسين مش معناه غير كده.",
)
PRIVATE_COLUMN = Text(
    "Costs, wholesale prices and notes never reach customers, so this column is kept for staff, "
    "whatever the settings say. If it holds something else, rename it.",
    "التكلفة وسعر الجملة والملاحظات مبتوصلش للعملاء أبداً، فالعمود ده هيفضل للفريق بس. لو فيه "
    "حاجة تانية، غيّروا اسمه.",
)
TOO_MANY_EXTRAS = Text(
    "Only {most} other columns are kept, and these were not: {names}. Remove those you don't need.",
    "بحفظ {most} عمود زيادة بس، ودول متحفظوش: {names}. شيلوا الأعمدة اللي مش لازمة.",
)
NO_REDUCTION = Text(
    "«{value}» makes the sale of «{name}» no cheaper than its usual price, so it isn't on sale. "
    "Mend the figure, or empty the cell.",
    "«{value}» معناه إن «{name}» في العرض مش أرخص من سعره العادي، فمش هعتبره في عرض. صلّحوا الرقم "
    "أو فضّوا الخانة.",
)
SALE_ENDED = Text(
    "The new price of «{name}» is at or below its stored sale price, so the sale has ended.",
    "السعر الجديد لـ «{name}» قد سعر العرض المتسجّل أو أقل، فهعتبر العرض خلص.",
)
SALE_KEPT = Text(
    "«{name}» has a new price, but is still sold at its stored sale price. To change or end the "
    "sale, add a sale_price column.",
    "«{name}» سعره اتغيّر، بس لسه بيتباع بسعر العرض المتسجّل. عشان العرض يتغيّر أو يتشال، ضيفوا عمود "
    "«السعر بعد الخصم».",
)
BAD_IMAGE = Text(
    "«{value}» is not a photo's address or file name, so it was left out. Copy the photo's link.",
    "«{value}» مش لينك صورة ولا اسم ملف صورة، فمتحفظش. انسخوا لينك الصورة.",
)
NO_SUCH_PHOTO = Text(
    "«{name}» is not in the store folder's photos/, so the product is shown without it.",
    "الصورة «{name}» مش عندي، فالمنتج هيتعرض من غيرها. ابعتوهالي هنا وقولولي دي صورة إيه.",
)
BAD_PHOTO = Text(
    "«{name}» in photos/ can't be read as a photo of up to {most} MB. Save it again as a JPEG.",
    "«{name}» اللي في photos مش صورة سليمة، أو أكبر من {most} ميجا. احفظوها تاني JPEG.",
)
PHOTOS_FULL = Text(
    "«{name}» was left out, since the stored photos have reached {most} MB. Remove some.",
    "«{name}» متحفظتش، عشان صور المنتجات وصلت للحد ({most} ميجا). شيلوا شوية منها.",
)
EDIT_KEPT = Text(
    "«{name}» keeps what was set through the bot ({facts}), since the sheet has nothing newer.",
    "«{name}»: اللي اتعدّل من البوت هيفضل زي ما هو ({arabic})، عشان الشيت مفيهوش أجدد منه.",
)
EDIT_REPLACED = Text(
    "«{name}» was edited through the bot ({facts}), but the sheet has changed too, and its value "
    "is used. Check that it is right.",
    "«{name}»: في تعديل من البوت ({arabic})، بس الشيت اتغيّر هو كمان ومشيت عليه. اتأكدوا إنه صح.",
)
STOCK_REPLACED = Text(
    "«{name}» had {ours} left after the chat's sales and staff's edits, but the sheet has changed "
    "too ({facts}), and its count of {theirs} is used. Check that it allows for the chat's orders.",
    "«{name}»: كان فاضل منه {ours} بعد مبيعات الشات وتعديلات الفريق، بس الشيت اتغيّر هو كمان "
    "({arabic}) ومشيت على عدده: {theirs}. اتأكدوا إن أوردرات الشات متخصومة منه.",
)
CONFLICTS = {
    "number_taken": Text(
        "Order {name} was made in the chat by someone else, so this row was skipped. Give it "
        "another number.",
        "أوردر {name} اتعمل من الشات لعميل تاني، فالصف ده متحفظش. ادّوه رقم تاني.",
    ),
    "stock_short": Text(
        "The sheet brings back or enlarges order {name}, and there is too little stock for it. "
        "Count its products before you ship it.",
        "الشيت رجّع أوردر {name} أو زوّد فيه، والمخزون مش مكفّيه. عدّوا أصنافه قبل ما تشحنوه.",
    ),
    "return_uncounted": Text(
        "Order {name} came back, and its pieces don't return to stock by themselves. Check them, "
        "and add those that can be sold to their counts.",
        "أوردر {name} رجع، وأصنافه مش بترجع المخزون لوحدها. راجعوها، وزوّدوا السليم منها في العدد.",
    ),
    "figures_disagree": Text(
        "The figures of order {name} don't add up, counting those stored earlier: «{value}». "
        "Neither its total nor what is due is quoted until they do.",
        "أرقام أوردر {name} مش مظبوطة مع بعض، هي واللي متسجّل قبل كده: «{value}». مش هقول إجماليه "
        "ولا المطلوب فيه لحد ما تتظبط.",
    ),
    "live_kept": Text(
        "Order {name} comes from the live store, so this row was skipped. Change it in the store.",
        "أوردر {name} جاي من المتجر نفسه، فالصف ده متحفظش. عدّلوه من المتجر.",
    ),
    "cancellation_kept": Text(
        "Order {name} was cancelled through the bot, and stays cancelled. Cancel it in the sheet.",
        "أوردر {name} اتلغى من البوت وهيفضل ملغي. الغوه في الشيت كمان.",
    ),
    "sent_anyway": Text(
        "Order {name} was cancelled through the bot, but the sheet says that it was sent, so the "
        "sheet's status is used. Call the customer.",
        "أوردر {name} اتلغى من البوت، بس الشيت بيقول إنه اتشحن، فمشيت على الشيت. كلّموا العميل.",
    ),
    "items_kept": Text(
        "Order {name} keeps the items and total that were set through the bot: «{value}». "
        "Update the sheet.",
        "أوردر {name} هيفضل على المنتجات والإجمالي اللي اتسجّلوا من البوت: «{value}». عدّلوا الشيت.",
    ),
    "items_replaced": Text(
        "Order {name} had its items changed through the bot, but the sheet has yet others, which "
        "are used: «{value}». Check that they are right.",
        "أوردر {name} منتجاته اتعدّلت من البوت، بس الشيت فيه منتجات غيرها ومشيت عليه: «{value}». "
        "اتأكدوا إنها صح.",
    ),
    "address_kept": Text(
        "Order {name} keeps the address and fee that were set through the bot: «{value}». "
        "Update the sheet.",
        "أوردر {name} هيفضل على العنوان وسعر الشحن اللي اتسجّلوا من البوت: «{value}». عدّلوا الشيت.",
    ),
    "address_replaced": Text(
        "Order {name} got a new address through the bot, but the sheet has yet another, which is "
        "used: «{value}». Check that it is right.",
        "أوردر {name} عنوانه اتغيّر من البوت، بس الشيت فيه عنوان تالت ومشيت عليه: «{value}». "
        "اتأكدوا إنه صح.",
    ),
}
