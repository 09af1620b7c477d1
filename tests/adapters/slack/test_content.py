"""What staff write in Slack, as a customer then sees it. The Arabic is model-written."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.slack.content import words
from adapters.slack.rich_text import JOINER
from adapters.telegram.parts import split_message
from core.mailbox.messages import Outgoing

STYLES = {"bold": "bold", "italic": "italic", "strike": "strikethrough", "code": "code"}
UNSEEN = JOINER + "\N{RIGHT-TO-LEFT MARK}\N{LEFT-TO-RIGHT MARK}"


def text(typed, *styles):
    return {"type": "text", "text": typed, "style": dict.fromkeys(styles, True)}


def section(*elements, kind="section", **fields):
    return {"type": f"rich_text_{kind}", "elements": list(elements), **fields}


def composed(*paragraphs):
    return {"text": "unused", "blocks": [{"type": "rich_text", "elements": list(paragraphs)}]}


def seen(message):
    """Each character that the customer sees, with its styles."""
    (part,) = split_message(Outgoing(words(message, {"U1": "كريم"}), markdown=True))
    shown, offset = [], 0
    for character in part.text.rstrip():
        styles = {e.type for e in part.entities if e.offset <= offset < e.offset + e.length}
        shown += [] if character in UNSEEN else [(character, styles)]
        offset += len(character.encode("utf-16-le")) // 2
    return shown


def seen_text(message, style=None):
    return "".join(each for each, styles in seen(message) if not style or style in styles)


@pytest.mark.parametrize(
    ("marked_up", "shown"),
    [
        ("H&amp;M &lt;جديد&gt; &amp;lt;", "H&M <جديد> &lt;"),
        ("كلمنا <tel:01000000001|0100 000 0001>", "كلمنا 0100 000 0001"),
        ("<mailto:a_b_c@shop.example|a_b_c@shop.example>", "a_b_c@shop.example"),
        ("<https://shop.example/?a=1&amp;copy=2>", "https://shop.example/?a=1&copy=2"),
        ("<http://shop.example|shop.example>", "shop.example"),
        ("<https://shop.example/~t|تابع هنا>", "تابع هنا (https://shop.example/%7Et)"),
        ("نورتنا:pray::skin-tone-3: :+1::heart_hands: :our_logo:", "نورتنا🙏🏼 👍🫶 :our_logo:"),
        ("10:30:45 1:100:2 a:b:c", "10:30:45 1:100:2 a:b:c"),
        ("2*3*4 و 010****1234 و NOUR_10_X", "2*3*4 و 010****1234 و NOUR_10_X"),
        ("- 50 خصم\n# 7\n---\n[a](b)", "- 50 خصم\n# 7\n---\n[a](b)"),
        ("قبل\n```*a* :b:```\nبعد", "قبل\n*a* :b:\nبعد"),
    ],
)
def test_a_message_without_blocks_is_read_from_its_markup(marked_up, shown):
    assert seen_text({"text": marked_up}) == shown


def test_markup_styles_nest():
    message = {"text": "~500~ *400 _بس_* `A_1`"}
    assert seen_text(message) == "500 400 بس A_1"
    styled = [seen_text(message, style).replace(" ", "") for style in STYLES.values()]
    assert styled == ["400بس", "بس", "500", "A_1"]


def test_a_styled_phone_or_link_gains_no_unseen_character():
    markdown = words({"text": "*+201000000001* ~_<https://shop.example/>_~"}, {})
    assert markdown == "**+201000000001** ~~*https://shop.example/*~~"


def test_every_kind_of_paragraph_and_element_is_shown():
    message = composed(
        section(
            {"type": "user", "user_id": "U1"},
            text(" و"),
            text("السعر", "italic"),
            text(" *مش بولد* "),
            {"type": "emoji", "name": "flag-eg", "unicode": "1f1ea-1f1ec"},
            {"type": "date", "timestamp": 1, "format": "{date}", "fallback": " الخميس "},
            {"type": "color", "value": "#F405B3"},
            text("\n"),
        ),
        section(section(text("روج")), kind="list", style="ordered"),
        section(section(text("نود")), kind="list", style="bullet", indent=1),
        section(section(text("كحل")), kind="list", style="ordered", offset=1),
        section(text("قالت\nكده"), kind="quote"),
        section({"type": "link", "url": "https://shop.example/t"}, kind="preformatted"),
    )
    assert [line.strip() for line in seen_text(message).splitlines()] == [
        "@كريم والسعر *مش بولد* 🇪🇬 الخميس #F405B3",
        "1. روج",
        "• نود",
        "2. كحل",
        "> قالت",
        "> كده",
        "https://shop.example/t",
    ]
    assert seen_text(message, "italic") == "السعر"


def test_a_pasted_table_or_gif_follows_the_words_but_a_pages_preview_does_not():
    cell = {"type": "rich_text", "elements": [section(text("350", "bold"))]}
    table = {"type": "table", "rows": [[{"type": "raw_text", "text": "سيروم"}, cell]]}
    gif = {"type": "image", "image_url": "https://gifs.example/a.gif", "alt_text": "قلب"}
    preview = {"from_url": "https://shop.example", "blocks": [gif]}
    attachments = [{"blocks": [table]}, {"blocks": [gif]}, preview]
    message = composed(section(text("الأسعار"))) | {"attachments": attachments}
    assert seen_text(message) == "الأسعار\nسيروم | 350\nhttps://gifs.example/a.gif"


TYPED = st.text("*~`_#-=\\<>&[]().:!% \nش5a", min_size=1, max_size=6)


@settings(max_examples=300)
@given(st.lists(st.tuples(TYPED, st.sets(st.sampled_from(list(STYLES)))), min_size=1, max_size=4))
def test_signs_stay_signs_and_styles_stay_on_their_words(runs):
    runs = [("ش", set()), *runs]
    shown = seen(composed(section(*(text(typed, *styles) for typed, styles in runs))))
    written = [(each, {STYLES[s] for s in styles}) for typed, styles in runs for each in typed]
    assert [c for c, _ in shown if c.strip()] == [c for c, _ in written if c.strip()]
    assert [each for each in shown if each[0].isalnum()] == [w for w in written if w[0].isalnum()]


@given(st.lists(st.sampled_from([*"<>&|@; ش\n", "amp;", "lt;", "<@U1>"])).map("".join))
def test_slacks_own_escapes_are_undone(typed):
    assert words({"text": html.escape(typed, quote=False)}, {}) == typed.strip()
