"""Policies as an owner writes them: plain text, Word, and tabs of questions or offers."""

import io
from datetime import date

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.stores.sheets import documents
from core.store.catalogue.policies import Passage
from core.wording import importing as words
from tests.adapters.stores.files import Read, one_order, workbook

PASSAGES = [Passage("الدفع", "كاش, أو انستاباي."), Passage("فيه فرع؟", "أونلاين بس")]


@pytest.mark.parametrize(
    "text",
    [
        "الدفع\r\nكاش, أو انستاباي.\r\n\r\nفيه فرع؟\r\nأونلاين بس",
        "الدفع\n\nكاش, أو انستاباي.\n\nفيه فرع؟\n\nأونلاين بس\n",
        "الدفع:\nكاش, أو انستاباي.\nفيه فرع؟\nأونلاين بس",
        "## الدفع\nكاش, أو انستاباي.\n## فيه فرع؟\nأونلاين بس",
    ],
)
def test_plain_text_is_cut_at_its_titles(text):
    assert Read(text.encode("cp1256"), "سياسات.txt").passages == PASSAGES


@given(st.lists(st.sampled_from(["", "w{}", "w{}?", "w{}:", "w{}.", "- w{}"]), max_size=12))
def test_no_line_of_plain_text_is_lost(forms):
    text = "\n".join(form.format(f"{n}x") for n, form in enumerate(forms))
    kept = str(documents.passages(documents.with_headings(text), "a"))
    assert all(f"w{n}x" in kept for n, form in enumerate(forms) if form)


def test_a_text_file_that_is_a_table_or_is_for_staff_never_becomes_a_policy():
    assert Read(one_order().replace(",", "\t"), "a.txt").order.number == "1024"
    unknown = Read("مين\tنمرتها\nمنى\t01012345678\nهبة\t01112345678", "a.txt")
    assert (unknown.passages, len(unknown.questions)) == ([], 1)
    assert Read("المورد بيدينا خصم", "ملاحظات.txt").errors == [(words.NAMED_FOR_STAFF, 0, "")]


@pytest.mark.parametrize("titles", ["styled", "bold", "plain"])
def test_a_word_file_is_cut_at_its_titles_and_keeps_its_tables(titles):
    document, saved = docx.Document(), io.BytesIO()
    for passage in PASSAGES:
        title = document.add_paragraph(style="Heading 1" if titles == "styled" else None)
        title.add_run(passage.title).bold = titles == "bold"
        document.add_paragraph(passage.text)
    size, weight = document.add_table(1, 2).rows[0].cells
    size.text, weight.text = "M", "60 كيلو"
    document.save(saved)
    assert Read(saved.getvalue(), "a.docx").passages == [
        PASSAGES[0],
        Passage("فيه فرع؟", "أونلاين بس\nM | 60 كيلو"),
    ]


@pytest.mark.parametrize("content", [b"not a document", workbook(a=[["x"]])], ids=["text", "zip"])
def test_a_damaged_word_file_is_refused(content):
    assert Read(content, "a.docx").errors == [(words.DAMAGED, 0, "")]


def test_tabs_of_questions_and_offers_become_passages_without_their_notes():
    book = workbook(
        a=[["السؤال", "الإجابة", "ملاحظات"], ["فيه فرع؟", "أونلاين بس", "سر"], ["الضمان؟"]],
        b=[
            ["العرض", "التفاصيل", "كود الخصم", "لحد", "التكلفة"],
            ["الصيف", "10%", "SUN", date(2026, 8, 31), 900],
            ["التصفية", "قطعتين بسعر واحدة", None, "نفاد الكمية"],
            ["العيد", "20%", None, "بعد العيد"],
        ],
    )
    read = Read(book, "a.xlsx")
    assert read.passages == [
        PASSAGES[1],
        Passage("العروض - الصيف", "10%\nكود الخصم: SUN\nلحد: 31/08/2026", date(2026, 8, 31)),
        Passage("العروض - التصفية", "قطعتين بسعر واحدة\nلحد: نفاد الكمية"),
    ]
    assert read.errors == [(words.BAD_DATE, 4, "لحد")]
