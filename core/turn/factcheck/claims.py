"""Finding where a reply says that a change is done, while its confirmation waits for a press."""

import re
from collections.abc import Iterator, Sequence

from core.egypt.arabic import normalise, western_digits
from core.wording.placing import TITLE

_THING = r"(?:ال)?(?:الغاء|تغيير|تعديل|تحديث|استرجاع|ارجاع|استبدال|مرتجع|تنفيذ)"
_REQUEST = rf"(?:طلب (?:{_THING}|حضرتك لل)|طلبك لل|الطلب لل|(?:ال)?مرتجع)"
_DONE_IN_ENGLISH = r"(?:cancell?ed|changed|updated|refunded|submitted|processed|filed|switched)"
# In `normalise`'s spelling. «لغيت» after a word such as «لو» is the customer's doing.
_DONE = re.compile(
    rf"\b[وف]?(?:تمت? (?:عمليه )?(?:{_THING}|(?:تسجيل|ارسال|تقديم|رفع|عمل) (?:{_REQUEST}|طلبك))\w*"
    r"|(?:ا?لغي|كنسل|غير|عدل|حدث|بدل)(?:ت|نا)(?:ه|ها|هو|و)?(?:ل?كي?)?(?! راي)"
    r"|(?<!شحن )(?<!سعر )(?<!جمالي )ات(?:لغ[يتا]|كنسل|غير|عدل|حدث|بدل)ت?"
    r"|(?:بقي|اصبح|دلوقتي|خلاص) ملغي"
    r"|(?:الاوردر|اوردرك|طلبك|\d+) ملغي|(?:العنوان|عنوانك) (?:الجديد )?(?:بقي|اتسجل)"
    rf"|(?:سجل|بع|بعت|رفع|قدم|عمل)(?:ت|نا)(?: ?لكي?)? {_REQUEST}\w*"
    rf"|{_REQUEST}\w* ات(?:سجل|بعت|عمل|قدم)"
    rf"|(?:i|we)(?: ve| have)?(?: just| now| already| successfully| gone ahead and)*"
    rf" {_DONE_IN_ENGLISH}"
    rf"|(?:(?:has|have|s) (?:now |already )?been|is|was|s)(?: now| successfully)*"
    rf" {_DONE_IN_ENGLISH}"
    rf"|^(?:(?:your )?(?:order|address|return) (?:\d+ )?)?{_DONE_IN_ENGLISH}(?: successfully)?$"
    r"|(?:cancell?ation|return|change) (?:is|has been) (?:complete|done|confirmed)d?"
    r"|(?:i|we)(?: ve| have)? (?:sent|placed|created|opened)"
    r" (?:your|the|a) (?:\w+ )?(?:request|return)"
    r"|^(?:all |it s )?done$|^تم$|تم بنجاح|l[ae]gh[ae]+y?t\w*|[ei]tla(?:gh|8)a)\b"
)
_ORDER = r"(?:الاوردر|اوردرك|اوردر حضرتك|الطلب|طلبك|طلب حضرتك)"
_PLACED = re.compile(
    rf"\b[وف]?(?:تمت? (?:تسجيل|تاكيد|حجز|عمل) {_ORDER}|{_ORDER} (?:خلاص )?ات(?:سجل|اكد|حجز|عمل)"
    rf"|(?:سجل|اكد|حجز|عمل)(?:ت|نا)(?: ?لكي?| لحضرتك)? (?:{_ORDER}|اوردر)"
    r"|order (?:is |was |has been |s )?(?:now |successfully )?(?:placed|confirmed|booked)"
    r"|(?:i|we)(?: ve| have)?(?: just)? (?:placed|confirmed|booked) (?:your|the) order)\b"
)
_NOT_YET = re.compile(
    r"\b[وف]?(?:مش|ما|لم|لن|لسه|مفيش|محدش|لو|اذا|لما|عشان|علشان|بمجرد|هل|[هح]?[يت]كون|[هح][يت]بقي"
    r"|not|no|nothing|never|t|if|once|when|until|unless|after|before|whether|will|ll|would)\b"
    r"(?! (?:مشكل|problem|worr))"
)
_ON_A_PRESS = re.compile(
    r"\b[وف]?(?:(?:لو|لما|اول ما|بعد ما|بمجرد(?: ما)?) (?:حضرتك )?ت?(?:دوس|دست|ضغط|اكد)"
    r"|(?:once|when|after|if|as soon as) you (?:tap|press|confirm|click))"
)
_ANOTHER = re.compile(
    r"\b(?:ال)?(?:اوردر|طلب)\w* (?:التاني|القديم|اللي فات)|(?:other|previous|old) order"
)
_SENTENCE = re.compile(r"[^.!?؟\n]+[?؟]?")
_CLAUSE_END = re.compile(
    r"[،,؛;:—]| - |\b(?:بس|لكن|but|اما|أما|and(?= (?:order|i)\b))\b| و(?=[أا]وردر)"
)


def of_being_placed(text: str) -> Iterator[str]:
    return of_being_done(text, [], _PLACED)


def of_being_done(
    text: str, confirmations: Sequence[str], saying: re.Pattern[str] = _DONE
) -> Iterator[str]:
    """The words that say so. Negations, questions, conditions and other orders are let by."""
    waiting = _orders(" ".join(each.partition("\n")[0] for each in confirmations))
    # Beside any other confirmation, "the order is placed" is just its status.
    is_buying = not confirmations or any(each.startswith(TITLE) for each in confirmations)
    for sentence in _SENTENCE.findall(western_digits(text)):
        clauses = [normalise(clause) for clause in _CLAUSE_END.split(sentence)]
        if sentence.endswith(("?", "؟")):
            clauses.pop()
        orders: set[str] = set()
        for clause in clauses:
            orders = _orders(clause) or orders
            if _ON_A_PRESS.search(clause):
                break
            is_another = _ANOTHER.search(clause) or (waiting and orders and not orders & waiting)
            done = saying.search(clause) or (is_buying and _PLACED.search(clause))
            if done and not is_another and not _NOT_YET.search(clause, 0, done.start()):
                yield done[0]


def _orders(text: str) -> set[str]:
    return set(re.findall(r"(?<!\d)\d{3,}(?!\d| ?(?:جني|egp|pound))", text))
