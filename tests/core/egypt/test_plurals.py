"""The words here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.egypt.arabic import normalise
from core.egypt.plurals import singulars
from core.store.catalogue.search import Index

PAIRS = (
    "عرض العروض, سعر أسعار, لون الألوان, لون ألوان, طقم أطقم, عطر عطور, مقاس المقاسات, "
    "ملاية ملايات, شنطة شنط, طرحة الطرح, فستان فساتين, بنطلون بناطيل, منديل مناديل, قميص قمصان, "
    "خاتم خواتم, جاكيت جواكت, مفرش مفارش, سلسلة سلاسل, جهاز أجهزة, خصم خصومات, فوطة فوط, "
    "dress dresses, shoe shoes"
)
PAIRS = [pair.split() for pair in PAIRS.split(", ")]


@pytest.mark.parametrize(("singular", "plural"), PAIRS)
def test_each_number_finds_the_other(singular, plural):
    for written, asked in ((singular, plural), (plural, singular)):
        others = [(word, word, "") for pair in PAIRS if singular not in pair for word in pair]
        index = Index([("wanted", f"{written} الصيف الجديدة", "كلام تاني خالص"), *others])

        assert index.search(asked)[0] == "wanted"


@pytest.mark.parametrize("words", ["كريم كرم", "سعر سعير", "شعر شارع", "روج رجل", "جمل جميل"])
def test_words_that_only_share_letters_stay_apart(words):
    one, other = map(singulars, words.split())

    assert one.isdisjoint(other)


@given(st.text("ابتسلوينه", min_size=1))
def test_a_word_stands_for_itself_and_never_for_nothing(text):
    word = normalise(text)

    assert word in singulars(word) and all(singulars(word))
