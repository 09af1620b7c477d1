"""What a message looks like, whoever wrote its words."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.slack.blocks import lay_out
from adapters.slack.markdown import ZERO_WIDTH_SPACE, defuse
from core.mailbox.messages import Button, Outgoing, Quote
from tests.standins.slack_rules import check_message, texts_in

FRAGMENTS = [
    *"<>!@#&[]()|:*_`\\ \nش😀",
    *("channel", "here", "U1", "&lt;", "&#64;", "<!channel>", "<@U1>", "@everyone", "\n\n"),
    *("https://a.example", "[هنا]", "(https://a.example)", ": https://a.example", '<a href="x">'),
]
awkward = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
sometimes_long = st.builds(lambda text, times: text * times, awkward, st.sampled_from([1, 1, 200]))
buttons = st.builds(
    Button,
    label=st.sampled_from(["تمام", "ط" * 100]),
    action=st.sampled_from(["confirm", "dismiss", "order"]),
    value=st.sampled_from(["", "7"]),
)
messages = st.builds(
    Outgoing,
    text=sometimes_long,
    markdown=st.booleans(),
    quotes=st.lists(st.builds(Quote, awkward, sometimes_long), max_size=3).map(tuple),
    buttons=st.lists(buttons, max_size=30).map(tuple),
)


def rendered(markdown):
    """The tokens of a CommonMark reader, which stands in for Slack's."""
    blocks = MarkdownIt().parse(markdown)
    return [token for block in blocks for token in block.children or [block]]


def shown(markdown):
    """Its words, with a line break for each token that has none, such as a paragraph's edge."""
    return "".join(token.content or "\n" for token in rendered(markdown)).strip()


def unspaced(texts):
    return "".join("".join(texts).split())


@given(messages)
def test_every_part_is_one_that_slack_accepts(message):
    parts = lay_out(message)
    assert parts
    for part in parts:
        check_message({"text": part.fallback, "blocks": part.blocks}, text_bytes=4_000)
        assert not set(part.fallback) & set("<>")


@given(sometimes_long)
def test_literal_text_arrives_whole_and_unparsed(text):
    blocks = [block for part in lay_out(Outgoing(text)) for block in part.blocks]
    assert all(block["type"] == "rich_text" for block in blocks)
    assert unspaced(texts_in(blocks)) == unspaced(text)


@given(sometimes_long.filter(str.strip))
def test_a_customers_words_stay_inside_a_quote_under_their_name(words):
    parts = lay_out(Outgoing("", markdown=True, quotes=(Quote("سارة\n\nHader", words),)))
    pairs = [block["elements"] for part in parts for block in part.blocks]
    assert {(*texts_in(name), quote["type"]) for name, quote in pairs} == {
        ("سارة Hader", "rich_text_quote")
    }
    assert unspaced(texts_in([quote for _, quote in pairs])) == unspaced(words)


def test_many_short_quotes_are_spread_over_parts_in_order():
    quotes = tuple(Quote("", str(number)) for number in range(120))
    parts = lay_out(Outgoing("", quotes=quotes, buttons=(Button("اقفل", "close"),)))
    assert max(len(part.blocks) for part in parts) <= 50
    assert [*texts_in([part.blocks for part in parts])] == [*map(str, range(120)), "اقفل"]


@given(awkward)
@example("x@`channel`")
def test_the_models_text_pings_nobody(text):
    safe = defuse(text)
    for reading in (safe, shown(safe)):
        assert not re.search(r"<[!@#]|@(channel|here|everyone)", reading)


@given(awkward)
def test_the_models_text_hides_no_link_target(text):
    kinds = {token.type for token in rendered(defuse(text))}
    assert not kinds & {"link_open", "image", "html_inline", "html_block"}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("[هنا](https://a.example/x_(1))", "هنا (https://a.example/x_(1))"),
        ("![صورة](https://a.example/p.png)", "صورة (https://a.example/p.png)"),
        (
            "<https://a.example|هنا> <https://b.example>",
            "هنا (https://a.example) https://b.example",
        ),
        ('[هنا](https://a.example "t")', '[هنا](https://a.example "t")'),
        ("[هنا]: https://a.example", "[هنا]: https://a.example"),
        ("order_id 2*3*4 `5*6` <الاسم> <name>", "order_id 2*3*4 5*6 <الاسم> <name>"),
    ],
)
def test_every_visible_character_and_every_link_target_is_shown(written, read):
    assert shown(defuse(written)).replace(ZERO_WIDTH_SPACE, "") == read


@pytest.mark.parametrize(
    "text",
    [
        "1024. اتشحن\n1030. لسه",
        "1024) اتشحن",
        "الأوردر\n\n1024.",
        "010****1234 و 011****5678",
        "****1234 أو 010****",
        "M*2 و L*3",
        "(2+1)*(3+4)*5",
        "> 1000 جنيه\n>= 500",
        "640\n+ 45 شحن",
    ],
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_figures_are_not_taken_for_markdown(text, bullet):
    assert shown(defuse(bullet + text)).split() == text.split()


def test_code_is_given_no_escapes():
    code = "`M*2`\n```\n1024. 010****1234\n> 1000\n+ 45\n```"
    assert defuse(code) == code


def test_ordinary_markdown_and_addresses_are_left_alone():
    text = "**الأوردر** `1024`\n- 3 < 4\n- a@shop.example https://a.example/@shop?a=1&b=2"
    text += "\n1.5 *كيلو* + 45 > 40.\n+201000000001"
    assert defuse(text) == text


def test_only_buttons_that_go_ahead_stand_out():
    actions = ["confirm", "dismiss", "approve", "decline", "take_over", "give_back", "close"]
    [part] = lay_out(Outgoing("", buttons=tuple(Button("زر", action) for action in actions)))
    [row] = part.blocks
    primary = [each["action_id"] for each in row["elements"] if each.get("style") == "primary"]
    assert primary == ["confirm", "approve", "take_over"]
