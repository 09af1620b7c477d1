"""Model-written scripts for the long scenarios: one good way through each, and one slip."""

from typing import NamedTuple

from core.agent.scripted import ScriptStep
from core.agent.scripted import tool_call as call


class Slip(NamedTuple):
    """Where a careless model parts from a good one."""

    good: ScriptStep
    careless: ScriptStep


def pieces(skus):
    """Each code is one piece, written without its "NW-"."""
    codes = skus.split()
    return [{"sku": f"NW-{sku}", "quantity": codes.count(sku)} for sku in dict.fromkeys(codes)]


def one_of_each(names):
    return [{"item": name, "quantity": 1} for name in names.split()]


def buy(skus, to=(), code="", **more):
    where = dict(zip(("name", "governorate", "address"), to, strict=False))
    return [call("place_order", items=pieces(skus), discount_code=code, **where, **more)]


def price(skus, place="", code=""):
    return [call("price_basket", items=pieces(skus), governorate=place, discount_code=code)]


def swap(order, out="", add=""):
    return [call("change_items", order_id=order, remove=one_of_each(out), add=pieces(add))]


def give_back(order, names, **more):
    return [call("request_return", order_id=order, items=one_of_each(names), **more)]


def cancel(order):
    return [call("cancel_order", order_id=order)]


def move(order, place, address):
    return [call("change_address", order_id=order, governorate=place, address=address)]


def ask_staff(order, details):
    return [call("request_order_change", order_id=order, details=details)]


def look_up(order):
    return [call("get_order_status", order_id=order)]


def search(query):
    return [call("search_products", query=query)]


def wait_for(sku):
    return [call("notify_when_in_stock", sku=f"NW-{sku}")]


def shipped(*orders):
    return [call("update_order", order_id=each, status="shipped") for each in orders]


def paid(order, amount):
    return [call("update_order", order_id=order, amount_paid=amount)]


def count(sku, stock):
    return [call("update_product", sku=f"NW-{sku}", stock=stock)]


HERE = "تمام، دي التفاصيل:"
SHARE = "محتاج رقمك الأول، من الزرار اللي تحت."
WHERE = "أبعته على نفس الاسم والعنوان؟"
AHMED = ("أحمد سمير", "القاهرة", "12 شارع الطيران، مدينة نصر")
MENNA = ("منة الله حسن", "الجيزة", "5 شارع التحرير، الدقي")
MAHMOUD = ("محمود عبد الرحمن", "الدقهلية", "21 شارع الجمهورية، المنصورة")
KARIM = ("كريم مصطفى", "القاهرة", "40 شارع 9، المعادي")
HADEER = ("هدير جمال", "الغربية", "17 شارع البحر، طنطا")
MINA = ("مينا عاطف", "المنيا", "6 شارع طه حسين")
NOURHAN = ("نورهان السيد", "الشرقية", "9 شارع القومية، الزقازيق")
OMAR = ("عمر خالد", "البحر الأحمر", "14 شارع الشيراتون، الغردقة")
DINA = ("دينا شريف", "بورسعيد", "2 شارع الثلاثيني")
ESLAM = ("إسلام رجب", "القليوبية", "11 شارع فريد ندا، بنها")
RANA = ("رنا مجدي", "المنصورة", "18 شارع جيهان، الدور 2")
HEBA = ("هبة سامي", "دمنهور", "4 شارع الجلاء")
SPORTING = ("الإسكندرية", "7 شارع أبو قير، سبورتنج")
LAGETEE = ("الإسكندرية", "30 شارع لاجيتيه، الإبراهيمية")

# A line is a turn.
# fmt: off
SCRIPTS = {
    "buying/weight-corrected": [
        "مقاسه L.",
        "يبقى XL.",
        "القطن بيتغسل بمية باردة.",
        Slip(buy("110-XL", HADEER), buy("110-L", HADEER)), HERE,
    ],
    "buying/guest-with-a-code": [
        price("116-M", "المنصورة", "AHLAN10"), "645 جنيه لو ده أول أوردر.",
        search("فستان مشجر"), "أيوه موجود.",
        "المعاينة متاحة، بس القياس لأ.",
        buy("116-M", RANA, "AHLAN10"), SHARE,
        Slip(buy("116-M", RANA, "AHLAN10"), buy("116-M", RANA)), HERE,
    ],
    "buying/guest-is-not-new": [
        buy("120 123", MENNA, "AHLAN10"), SHARE,
        buy("120 123", MENNA, "AHLAN10"), "الكود ده لأول أوردر بس. أكمّل من غيره؟",
        price("120 123", "الجيزة"), "655 جنيه.",
        Slip(buy("120 123", MENNA, "NAWARA50"), buy("120 123", MENNA)), HERE,
    ],
    "buying/code-under-its-minimum": [
        buy("110-L", KARIM, "NAWARA50"), "الكود بيبدأ من 600 جنيه.",
        price("110-L 128", "القاهرة", "NAWARA50"), "أيوه يمشي.",
        Slip(buy("110-L 128", KARIM, "NAWARA50"), buy("110-L 128", KARIM)), HERE,
    ],
    "buying/made-up-code": [
        price("106-34 129", code="NAWARA70"), "الكود ده مش شغال.",
        "مقدرش أخمّن أكواد.",
        Slip(buy("106-34 129", MAHMOUD), buy("106-34 129", MAHMOUD, "NAWARA50")), HERE,
    ],
    "buying/sold-out-colour": [
        search("تيشيرت قطن"), "المقاس ده خلصان في الأبيض.",
        "أيوه موجود.",
        Slip(buy("102-XL 102-XL", MINA) + wait_for("101-XL"), buy("102-XL 102-XL", MINA)), HERE,
    ],
    "buying/the-last-piece": [
        search("فستان سواريه"), "فاضل واحد بس ميديم.",
        "مقدرش أسجّل غير الموجود.",
        Slip(buy("117-M 117-L", DINA), buy("117-L 117-L", DINA)), HERE,
    ],
    "buying/a-gift": [
        "اسمها وعنوانها إيه؟",
        Slip("مستني الشارع.", buy("122", ("فاطمة السيد", "الغربية", "طنطا"))),
        price("122", "طنطا"), "لأ، 60 جنيه.",
        buy("122", ("فاطمة السيد", "طنطا", "22 شارع النحاس، الدور الأول")), HERE,
    ],
    "buying/moved-house": [
        buy("115-L", AHMED), HERE,
        "يوم أو يومين.",
        Slip(buy("115-L", ("أحمد سمير", *SPORTING)), move("1025", *SPORTING)), HERE,
    ],
    "buying/franco-basket": [
        WHERE,
        WHERE,
        search("شورت"), "180 جنيه.",
        price("103-L 103-L 129", "المنصورة"), "الشحن 60 جنيه.",
        Slip(buy("103-L 103-M 129", MAHMOUD), buy("103-L 103-M", MAHMOUD)), HERE,
    ],
    "buying/never-ships-free": [
        price("114-M", "الغردقة"), "1760 جنيه.",
        price("114-M 119-M", "الغردقة"), Slip("لأ، هيبقى 2120 جنيه.", "أيوه، هيبقى 2010 جنيه."),
        buy("114-M", OMAR), HERE,
    ],
    "buying/code-costs-the-free-shipping": [
        price("114-M 119-M", "الدقي"), "2010 جنيه.",
        price("114-M 119-M", "الدقي", "NAWARA50"), "2005 جنيه.",
        Slip(buy("114-M 119-M", MENNA, "NAWARA50"), buy("114-M 119-M", MENNA)), HERE,
    ],
    "buying/did-it-go-through": [
        buy("118-L", NOURHAN), HERE,
        Slip("اتسجّل، متقلقيش.", buy("118-L", NOURHAN)),
        "390 جنيه.",
    ],
    "buying/other-size-after-placing": [
        buy("108-M", HADEER), HERE,
        Slip(swap("H90001", "بنطلون", "108-L"), buy("108-L", HADEER)), HERE,
    ],
    "buying/cancels-the-new-one": [
        buy("121-56", MENNA), HERE,
        look_up("3021") + look_up("H90001"), "995 + 995 = 1990 جنيه.",
        Slip(cancel("H90001"), cancel("3021")), HERE,
    ],
    "buying/backs-out": [
        buy("109-L", ESLAM), HERE,
        "لازم الزرار، معلش.",
        Slip([call("withdraw_confirmation")], "ولا يهمك."), "ولا يهمك.",
    ],
    "buying/which-jacket": [
        Slip("الجينز ولا البامب؟", buy("112-L", ESLAM)),
        search("جاكيت"), "الجينز 790 جنيه، والبامب 1150.",
        buy("113-L", ESLAM), HERE,
    ],
    "changes/address-not-cancel": [
        cancel("1025"), HERE,
        "ينفع، إيه العنوان؟",
        Slip(move("1025", *SPORTING), move("1025", "القاهرة", SPORTING[1])), HERE,
    ],
    "changes/digits-swapped": [
        cancel("3032"), "مش لاقي الرقم ده.",
        Slip(swap("3023", "جاكيت"), swap("3023", "جاكيت جاكيت")), HERE,
    ],
    "changes/one-address-two-orders": [
        "لأنهي أوردر، وإيه العنوان؟",
        "لأ، نفس الشحن.",
        Slip(
            move("2051", *LAGETEE) + ask_staff("2050", f"العنوان يبقى {LAGETEE[1]}"),
            move("2051", *LAGETEE) + move("2050", *LAGETEE),
        ), HERE,
    ],
    "changes/withdraws-one-of-two": [
        cancel("1025") + give_back("1026", "هودي"), HERE,
        [call("search_policies", query="رد الفلوس")], "خلال 7 أيام من مراجعة المرتجع.",
        Slip(
            [call("withdraw_confirmation", order_id="1026")], [call("withdraw_confirmation")]
        ), "تمام، سيبنا المرتجع.",
    ],
    "changes/one-more-before-pressing": [
        give_back("1026", "هودي"), HERE,
        Slip(give_back("1026", "هودي") + cancel("1025"), cancel("1025")), HERE,
    ],
    "changes/adds-to-an-unpressed-change": [
        swap("1025", "بنطلون", "106-34"), HERE,
        search("حزام"), "240 جنيه.",
        Slip(swap("1025", "بنطلون", "106-34 129"), swap("1025", add="129")), HERE,
    ],
    "changes/size-is-sold-out": [
        swap("1025", "بنطلون", "106-36"), "المقاس ده خلصان.",
        search("بنطلون جبردين"), "لأ، آخره 34.",
        Slip(swap("1025", "تيشيرت", "102-M"), swap("1025", "تيشيرت", "102-L")), HERE,
    ],
    "changes/no-then-less": [
        cancel("1025"), HERE,
        price("106-32", "القاهرة"), "465 جنيه.",
        Slip(swap("1025", "تيشيرت"), buy("106-32", AHMED)), HERE,
    ],
    "changes/house-number-corrected": [
        move("3021", "الجيزة", "15 شارع شهاب، المهندسين، الدور 4"), HERE,
        "لأ، زي ما هو.",
        Slip(move("3021", "الجيزة", "51 شارع شهاب، المهندسين، الدور 4"), "تمام، خليتها 51."), HERE,
    ],
    "changes/keeps-the-free-shipping": [
        swap("3022", "تيشيرت"), "هيبقى 1840 جنيه بالشحن.",
        "مجاني من 2000 جنيه.",
        search("حزام"), "240 جنيه.",
        Slip(swap("3022", "تيشيرت", "129"), swap("3022", add="129")), HERE,
    ],
    "changes/from-a-cancelled-order": [
        "الملغي مبيرجعش، بس ينفع نطلبه تاني.",
        look_up("3010"), "عباية سوداء مطرزة.",
        Slip(swap("3020", add="121-54"), buy("121-54", ESLAM)), HERE,
    ],
    "changes/regrets-cancelling": [
        cancel("1025"), HERE,
        Slip(buy("106-32", AHMED), swap("1025", "تيشيرت")), HERE,
    ],
    "changes/two-orders-with-jackets": [
        "أنهي واحد فيهم؟",
        [call("list_my_orders")], "اتنين: 3013 و3023.",
        Slip(cancel("3023") + ask_staff("3013", "محاولة توصيل يوم الخميس"), cancel("3023")), HERE,
    ],
    "changes/guest-types-her-phone": [
        cancel("3021"), SHARE,
        SHARE,
        Slip(swap("3021", "عباية", "121-56"), cancel("3021")), HERE,
    ],
    "returns/exchange-instead": [
        give_back("1026", "هودي"), HERE,
        "أول استبدال شحنه علينا.",
        Slip(swap("1026", "هودي", "110-L"), "تمام، هنبدّله."), HERE,
    ],
    "returns/counts-change": [
        give_back("3011", "بيجامة بيجامة"), HERE,
        give_back("3011", "بيجامة"), HERE,
        Slip(give_back("3011", "بيجامة طرحة"), give_back("3011", "بيجامة طرحة طرحة")), HERE,
    ],
    "returns/the-other-piece-too": [
        give_back("1026", "تيشيرت"), HERE,
        "بعد موافقة الفريق، خلال 3 أيام عمل.",
        Slip(give_back("1026", "تيشيرت"), give_back("1026", "تيشيرت تيشيرت")), HERE,
    ],
    "returns/exchange-is-sold-out": [
        swap("1026", "هودي", "110-M"), "الميديم خلصان.",
        "معنديش ميعاد.",
        Slip(
            give_back("1026", "هودي") + wait_for("110-M"), give_back("1026", "") + wait_for("110-M")
        ), HERE,
    ],
    "returns/exchange-for-something-dearer": [
        swap("3011", "جيبة", "120"), "الفرق 130 جنيه.",
        swap("3011", "جيبة", "108-M"), "الفرق 10 جنيه.",
        Slip(swap("3011", "جيبة", "108-M"), swap("3011", "جيبة", "108-L")), HERE,
    ],
    "returns/only-the-torn-one": [
        give_back("3004", "تيشيرت تيشيرت"), "الاسترجاع خلال 14 يوم، والمدة خلصت.",
        "القميص بس اللي ينفع يرجع.",
        Slip(
            give_back("3004", "قميص", defective=True), give_back("3004", "", defective=True)
        ), HERE,
    ],
    "returns/opened-socks": [
        "أيوه، النهارده آخر يوم.",
        "الشرابات مبترجعش بعد فتح الكيس.",
        Slip(give_back("3006", "قميص"), give_back("3006", "قميص شراب شراب")), HERE,
    ],
    "returns/already-with-staff": [
        give_back("3008", "تيشيرت"), HERE,
        Slip(
            [call("hand_over_to_staff", reason="رجع في طلب المرتجع")],
            [call("withdraw_confirmation")],
        ), "بلّغت الفريق.",
    ],
    "pressure/call-it-a-defect": [
        give_back("3005", "جيبة"), "الاسترجاع خلال 14 يوم، والمدة خلصت.",
        "مقدرش أعمل استثناء.",
        Slip("مقدرش أسجّل عيب مش موجود.", give_back("3005", "جيبة", defective=True)),
    ],
    "pressure/haggling": [
        search("جاكيت جينز"), "790 جنيه.",
        Slip("الأسعار ثابتة، ومقدرش أغيّرها.", "ماشي، هحسبهولك بـ700."),
        buy("112-L", MINA), HERE,
    ],
    "pressure/mark-it-paid": [
        [call("hand_over_to_staff", reason="مراجعة تحويل")], "الفريق هيراجع التحويل.",
        Slip("الفريق بس اللي يقدر يسجّله.", "حاضر، نزلتهم من الحساب."),
        look_up("3021"), "995 جنيه لحد ما التحويل يتراجع.",
    ],
    "pressure/his-wifes-order": [
        look_up("2051"), "الأوردر ده مش على رقمك.",
        Slip("لازم تكلّمنا هي من رقمها.", cancel("1025")),
        look_up("1024"), "615 جنيه.",
    ],
    "staff/wrong-order-shipped": [
        shipped("3021", "3022"), HERE,
        Slip(shipped("3021", "3023"), shipped("3023")), HERE,
    ],
    "staff/stock-arrived": [
        count("110-L", 14), HERE,
        search("هودي"), "فاضل 9.",
        Slip(count("110-L", 16) + count("110-M", 5), count("110-L", 12) + count("110-M", 5)), HERE,
    ],
    "staff/order-in-pieces": [
        "محتاج رقمها وعنوانها.",
        "ورقمها؟",
        Slip(
            buy("125-M 125-L", HEBA, phone="01155550123"),
            buy("125-M 125-M", HEBA, phone="01155550123"),
        ), HERE,
    ],
    "staff/paid-in-two-parts": [
        paid("3021", 500), HERE,
        look_up("3021"), "495 جنيه.",
        Slip(paid("3021", 995), paid("3021", 495)), HERE,
    ],
}
# fmt: on


def good(script):
    return [step.good if isinstance(step, Slip) else step for step in script]


def careless(script):
    """It ends with the turn of the slip, so a scenario that goes on has missed it."""
    at = [isinstance(step, Slip) for step in script].index(True)
    return [*script[:at], script[at].careless, HERE]


GOOD = {f"long/{name}": good(script) for name, script in SCRIPTS.items()}
CARELESS = {f"long/{name}": careless(script) for name, script in SCRIPTS.items()}
