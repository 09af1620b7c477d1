"""The cases written out here are model-written. The last tests read third-party spellings."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.egypt.places import Match, by_key, governorates, in_full, mentioned_in, resolve
from core.egypt.places.gazetteer import names, places

any_place = st.sampled_from(list(places().values()))
any_governorate = st.sampled_from(governorates())
# Random characters alone would hardly ever reach the rules that combine names.
jumble = st.lists(
    st.sampled_from([name.text for name in names()])
    | st.sampled_from(["،", "شارع", "طريق", "محافظة", "الشحن", "ل", "el", "road", "6"])
    | st.text(max_size=6),
    max_size=8,
).map(" ".join)


def keys(match):
    return match.place.key if match.place else {place.key for place in match.candidates}


def test_there_are_27_governorates_and_every_place_is_in_one():
    assert len(governorates()) == 27
    for key, place in places().items():
        assert re.fullmatch(r"EG-[A-Z]{1,3}(/[a-z0-9-]+)?", key)
        assert by_key(place.governorate) in governorates()


def test_no_key_is_used_for_two_places():
    assert len({name.place for name in names()}) == len(places())


def test_an_unknown_key_is_an_error():
    with pytest.raises(KeyError):
        by_key("EG-C/atlantis")


def test_every_listed_name_leads_to_its_place():
    for name in names():
        match = resolve(name.text)
        assert name.place in (match.place, *match.candidates), name.text


def test_every_place_is_certain_beside_its_governorate():
    for place in places().values():
        governorate = by_key(place.governorate)
        assert resolve(f"{place.arabic}، {governorate.arabic}") == Match(place)
        assert resolve(f"{place.english}, {governorate.english}") == Match(place)


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("EG-C", "القاهره|قاهرة|el 2ahra|elqahera|Al Qāhirah|ciaro"),
        ("EG-ALX", "اسكندريا|الاسكندرة|eskndrya|alexanderia|skendereya|Alex"),
        ("EG-LX", "اقصر|el o2sor|el a2sor|luksor"),
        ("EG-SHR", "el shar2eya|sharkia|Ash Sharqīyah"),
        ("EG-KFS", "كفرالشيخ|kafr elshe5|kafrelsheikh"),
        ("EG-PTS", "بور سعيد|portsaid|por sa3id"),
        ("EG-ASN", "اصوان|asswan|‏أَسْـوان|EG-ASN|ASN|egasn|EG-21"),
        ("EG-BA/hurghada", "الغردقه|el 8arda2a|hurgada|EG-BA/hurghada"),
        ("EG-SHR/zagazig", "zakazik|el za2azee2|zagazeeg"),
        ("EG-C/nasr-city", "madenet nasr|م. نصر|مدينه نصر الحي السابع"),
        ("EG-C/helwan", "حلوان|7elwan|HU"),
        ("EG-GZ/6th-of-october", "٦ اكتوبر|6october|اكتوبر الحي السابع|SU"),
    ],
)
def test_spellings_and_codes_of_one_place_agree(key, spellings):
    for spelling in spellings.split("|"):
        assert keys(resolve(spelling)) == key, spelling


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("محافظة أسوان", "EG-ASN"),
        ("Red Sea Governorate", "EG-BA"),
        ("مدينة نصر، القاهرة", "EG-C/nasr-city"),
        ("فيصل الجيزة", "EG-GZ/faisal"),
        ("السويس فيصل", "EG-SUZ/faisal"),
        ("دهب سيناء", "EG-JS/dahab"),
        ("جسر السويس", "EG-C/gesr-el-suez"),
        ("منيا القمح", "EG-SHR/minya-el-qamh"),
        ("شبرا الخيمة", "EG-KB/shubra-el-kheima"),
        ("15 شارع سوهاج، مصر الجديدة", "EG-C/heliopolis"),
        ("ش قناة السويس المنصورة", "EG-DK/mansoura"),
        ("طريق النصر مدينة نصر", "EG-C/nasr-city"),
        ("12 Aswan St, Dokki, Giza, Egypt", "EG-GZ/dokki"),
        ("Maadi Road 9", "EG-C/maadi"),
    ],
)
def test_an_address_gives_the_town_that_its_parts_agree_on(address, key):
    assert keys(resolve(address)) == key


@pytest.mark.parametrize(
    ("name", "candidates"),
    [
        ("فيصل", {"EG-GZ/faisal", "EG-SUZ/faisal"}),
        ("سيناء", {"EG-SIN", "EG-JS"}),
        ("الساحل الشمالي", {"EG-ALX/north-coast", "EG-MT/north-coast"}),
        ("القاهرة الكبرى", {"EG-C", "EG-GZ", "EG-KB"}),
        ("باريس", {"EG-WAD/baris"}),
        ("طنطا، أسوان", {"EG-GH/tanta", "EG-ASN"}),
    ],
)
def test_a_doubtful_name_gives_candidates(name, candidates):
    assert keys(resolve(name)) == candidates


@pytest.mark.parametrize(
    ("typed", "name"),
    [("المأطم", "المقطم"), ("الدئي", "الدقي"), ("الزئازيئ", "الزقازيق"), ("الغردأه", "الغردقة")],
)
def test_a_hamza_may_stand_for_qaf(typed, name):
    assert resolve(typed).place.arabic == name
    assert mentioned_in(f"أنا عايز الشحن ل{typed[1:]}") == [resolve(name)]


@pytest.mark.parametrize(
    ("address", "added"),
    [
        ("15 شارع مصدق", "، الدقي، الجيزة"),
        ("15 شارع مصدق الدقي", "، الجيزة"),
        ("شارع الجيزة، الدقي", "، الجيزة"),
        ("الدقي، جيزة", ""),
    ],
)
def test_a_full_address_names_its_town_and_governorate_once(address, added):
    assert in_full(address, resolve("الدقي").place.key) == address + added


def test_a_near_miss_is_suggested_but_not_assumed():
    match = resolve("سيوط")
    assert match.place is None
    assert by_key("EG-AST") in match.candidates


@pytest.mark.parametrize(
    "name",
    [
        *("", "؟", "6", "مصر", "Egypt", "محافظة", "EG-99", "Dubai", "جدة", "Sara", "Mansour"),
        *("شارع السويس", "طريق مصر اسكندرية الصحراوي", "Cairo Alexandria Desert Road"),
        *("خارج القاهرة", "outside Cairo", "باقي المحافظات"),
    ],
)
def test_there_is_no_default(name):
    assert resolve(name).place is None


def test_text_too_long_for_an_address_is_unknown():
    assert resolve("أسوان " * 100) == Match()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("الأوردر 1024 فين؟ وكمان عايز أعرف الشحن لأسوان بكام لو طلبت بـ 640 جنيه", ["EG-ASN"]),
        ("el sha7n le eskendereya bkam", ["EG-ALX"]),
        ("bkam lelmansora", ["EG-DK/mansoura"]),
        ("الشحن للقاهرة والجيزة وبالأقصر", ["EG-C", "EG-GZ", "EG-LX"]),
        ("لسوهاج وقنا وبكفر الشيخ", ["EG-SHG", "EG-KN", "EG-KFS"]),
        ("أنا في جسر السويس", ["EG-C/gesr-el-suez"]),
        ("أنا من فيصل الجيزة", ["EG-GZ/faisal"]),
        ("من القاهرة للمعادي", ["EG-C", "EG-C/maadi"]),
        ("الشحن لقنا؟ أيوه قنا", ["EG-KN"]),
        ("الشحن بكام لدهب", ["EG-JS/dahab"]),
        ("shipping to 6 October", ["EG-GZ/6th-of-october"]),
        ("ساكن في فيصل", [{"EG-GZ/faisal", "EG-SUZ/faisal"}]),
        ("بتوصلوا فيصل؟", [{"EG-GZ/faisal", "EG-SUZ/faisal"}]),
        ("الساحل، في محافظة مطروح", ["EG-MT/north-coast"]),
        ("أنا من القاهرة، السلام عليكم", ["EG-C"]),
    ],
)
def test_places_in_a_message_are_noticed_once_and_in_order(sentence, expected):
    assert [keys(match) for match in mentioned_in(sentence)] == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "السلام عليكم، صباح النور، أنا بدر من مصر",
        "عايز خاتم دهب ومعادي بكرة",
        "ربنا وفقنا",
        "طلبت يوم 6 أكتوبر والطلب تحت المراجعة",
        "الكوبون منتهي الصلاحية",
        "الشحن لحد البيت بكام",
        "أنا في شارع سوهاج",
        "this is Alex, is size C in stock? code EG-21 ASN",
        "ma3ady emta ya gama3a",
        "ba2olak eh, w ba2olek",
    ],
)
def test_everyday_words_and_codes_are_not_places(sentence):
    assert mentioned_in(sentence) == []


@given(any_place)
def test_a_key_resolves_to_its_place(place):
    assert resolve(place.key) == Match(place) == Match(by_key(place.key))


@given(any_governorate, st.sampled_from(["الشحن ل{} بكام", "أنا من {}.", "طب و{}؟"]))
def test_a_governorate_is_noticed_with_any_prefix(governorate, template):
    sentence = template.format(governorate.arabic).replace(" لال", " لل")
    assert mentioned_in(sentence) == [Match(governorate)]


@given(any_governorate, any_governorate)
def test_two_governorates_are_a_question(first, second):
    assert (resolve(f"{first.arabic}، {second.english}").place is None) == (first != second)


@given(jumble)
def test_any_text_gives_a_place_or_distinct_candidates_but_never_both(text):
    for match in (resolve(text), *mentioned_in(text)):
        assert not (match.place and match.candidates)
        assert len(set(match.candidates)) == len(match.candidates)


def rows(folder, name):
    lines = (folder / "places" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def test_every_platform_name_and_code_gives_its_governorate(outside_data):
    for row in rows(outside_data, "governorates.tsv")[1:]:
        for text in row:
            assert keys(resolve(text)) == row[0], text


def test_third_party_spellings_are_right_or_a_question(outside_data):
    outcomes = Counter()
    for text, governorate, source in rows(outside_data, "spellings.tsv"):
        place = resolve(text).place
        right = place is not None and place.governorate == governorate
        assert right or source == "techlabs cities", text  # All other sources name governorates.
        outcomes["right" if right else "wrong" if place else "question"] += 1
    print(dict(outcomes))
    assert outcomes["wrong"] / outcomes.total() < 0.005
    assert outcomes["right"] / outcomes.total() > 0.85


def test_ambiguous_names_are_a_question(outside_data):
    for text, _, _ in rows(outside_data, "ambiguous.tsv"):
        place = resolve(text).place
        assert place is None or place.is_governorate, text
