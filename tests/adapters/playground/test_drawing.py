from hypothesis import given
from hypothesis import strategies as st

from adapters.playground.board import SUPPORT_CHANNEL, Board
from adapters.playground.drawing import drawn
from core.agent.model import Trouble
from core.mailbox.messages import Button, Outgoing
from core.turn.trace import Trace
from core.wording.playground import MENDED, OTHER_CAUSE, OTHER_OUTCOME


def draw(body, trace=None):
    return drawn(Board().add(SUPPORT_CHANNEL, body), trace)


def meaning(outcome, cause, stopped_drafts=0):
    trace = draw(Outgoing("أهلاً"), Trace(outcome, cause, stopped_drafts, 1, [], {}))["trace"]
    return trace["what"], trace["why"]


def test_each_trouble_has_its_own_words_and_a_new_name_is_never_shown():
    reasons = {meaning("limited", trouble)[1] for trouble in Trouble}
    assert len(reasons - {OTHER_CAUSE}) == len(Trouble)
    assert meaning("new_outcome", "new_cause") == (OTHER_OUTCOME, OTHER_CAUSE)
    assert [meaning("answered", None, stopped)[1] for stopped in (0, 1)] == ["", MENDED]


def test_only_a_card_with_nothing_left_to_do_is_closed():
    def is_closed(card, *actions):
        buttons = tuple(Button(action, action) for action in actions)
        return draw(Outgoing("عنوان", buttons=buttons, card=card))["heading"]["closed"]

    assert is_closed("approval") and is_closed("case", "reopen")
    assert not is_closed("case", "take_over", "close") and not is_closed(None)


@given(st.text("*_`#<>[]()- \nأa🚚"))
def test_text_that_is_not_markdown_is_drawn_as_written(text):
    body = draw(Outgoing(text))["body"]
    assert (body["text"], body["spans"]) == (text, ())
