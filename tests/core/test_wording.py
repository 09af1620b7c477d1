"""Fixed sentences suit a woman as well as a man, and their nouns agree with their numbers."""

import re
from pathlib import Path

import pytest

from core.wording.limited import delivery_time

ROOT = Path(__file__).parents[2]
READ_BY_PEOPLE = (
    "core/wording/*.py",
    "adapters/**/checks.py",
    "adapters/whatsapp/errors.py",
    "adapters/whatsapp/templates.py",
    "bot/doctor/*.py",
    "adapters/playground/page/index.html",
    "adapters/stores/sample/**/*.md",
    "adapters/stores/sample/store.toml",
    "adapters/stores/template/**/*.md",
    "adapters/stores/template/store.toml",
)
# Each also with a woman's ي. Forms that the bot says of itself or of a thing (محتاج) can't be here.
_TO_ONE = (
    "معاك ليك بيك عليك فيك وراك أوريك إنت انت تحب حابب عايز عاوز تقدر حبيت اخترت محتار "
    "ابعت اكتب دوس اضغط اختار استنى استني خلي جرب اطلب ادخل شوف قولي تكتب تبعت تدوس تختار تكلم"
)
_OF_ONE = "عايزة حابة رقمه موبايله رسالته رسايله بياناته"
GENDERED = re.compile(
    rf"\b[وف]?(?:(?:{_TO_ONE.replace(' ', '|')})ي?(?:ه|ها|لي|لنا|نا)?"
    rf"|{_OF_ONE.replace(' ', '|')})\b"
    # A customer or a colleague as the subject of a verb.
    r"|\bالعميل (?:مش )?(?:[بهح]ي\w+|طلب|أكد|وافق|رفض|بعت|عدل|مستني)\b|\b(?:فتحها|قفلها) \{name"
)


def gendered(text):
    return GENDERED.findall(re.sub("[\u064b-\u0652]", "", text))


@pytest.mark.parametrize("pattern", READ_BY_PEOPLE)
def test_no_sentence_takes_anyone_for_a_man_or_a_woman(pattern):
    found = {path.name: gendered(path.read_text("utf-8")) for path in ROOT.glob(pattern)}
    assert found
    assert not {name: forms for name, forms in found.items() if forms}


def test_the_scan_tells_gendered_forms_from_those_that_suit_anyone():
    assert all(map(gendered, ("وابعتلي تاني", "معاكي", "تقدر", "العميل أكّد", "فتحها {name}")))
    assert not gendered("مع حضرتك، ممكن رقم أوردرك؟ ابعتوا «فحص» وأقدر أساعدك.")


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("0", "في نفس اليوم."),
        ("1", "خلال يوم."),
        ("2", "خلال يومين."),
        ("10", "خلال 10 أيام."),
        ("1-2", "يوم أو يومين."),
        ("من 2 لـ 3", "من يومين لـ 3 أيام."),
        ("3-4 أيام", "من 3 لـ 4 أيام."),
        ("7 - 11", "من 7 لـ 11 يوم."),
        ("48 ساعة", "مدة التوصيل: 48 ساعة."),
    ],
)
def test_delivery_time_is_said_as_people_say_it(cell, said):
    assert delivery_time(cell).endswith(said)
