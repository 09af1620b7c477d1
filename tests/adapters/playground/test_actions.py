import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.playground.actions import Action, BadAction, perform
from adapters.playground.board import SUPPORT_CHANNEL, Board
from adapters.playground.channel import PlaygroundChannel
from core.mailbox.channel import TooLarge
from core.mailbox.messages import Audience, File, Kind, Outgoing, Sender

AHMED = Sender("01000000001", "أحمد")


@pytest.fixture
def board():
    board = Board()
    board.add(SUPPORT_CHANNEL, Outgoing("حالة 1"))
    return board


def do(board, kind, person, **more):
    return perform(Action(kind=kind, person=person, **more), board, [AHMED])


def test_a_customers_slash_word_is_a_command(board):
    said = do(board, "say", AHMED.id, text="/Human بسرعة")
    assert (said.kind, said.action, said.value) == (Kind.COMMAND, "human", "بسرعة")


def test_a_staff_post_in_the_room_starts_a_thread_with_the_bot(board):
    said = do(board, "say", "mona", text="1024")
    assert (said.address, said.audience, said.addressed) == ("support:2", Audience.STAFF, True)


@pytest.mark.parametrize(("text", "addressed"), [("أهلاً", False), ("@حاضر أهلاً", True)])
def test_a_reply_in_a_thread_is_for_the_bot_only_with_a_mention(board, text, addressed):
    said = do(board, "say", "mona", thread="support:1", text=text)
    assert (said.address, said.text, said.addressed) == ("support:1", "أهلاً", addressed)


def test_a_bare_mention_asks_for_help(board):
    said = do(board, "say", "mona", thread="support:1", text="@حاضر")
    assert (said.kind, said.action) == (Kind.COMMAND, "help")


def test_a_shared_phone_is_given_in_international_form(board):
    shared = do(board, "share_phone", "guest-1", text="٠١٠٠٠٠٠٠٠٠٢")
    assert (shared.kind, shared.value) == (Kind.CONTACT, "+201000000002")


@pytest.mark.parametrize(
    ("kind", "person", "more", "cause"),
    [
        ("say", "nobody", {"text": "أهلاً"}, "الشخص"),
        ("say", AHMED.id, {"text": " \n"}, "فاضية"),
        ("say", AHMED.id, {"text": "ا" * 40_001}, "أطول من 40000"),
        ("say", AHMED.id, {"file": "of-another-run"}, "يترفع تاني"),
        ("say", "mona", {"text": "أهلاً", "thread": "support:7"}, "الثريد"),
        ("press", "mona", {"action": "close"}, "الثريد"),
        ("share_phone", "guest-1", {"text": "12345"}, "مش رقم موبايل"),
        ("share_phone", "mona", {"text": AHMED.id, "thread": "support:1"}, "العميل بس"),
    ],
)
def test_a_refused_action_names_its_cause_and_shows_nothing(board, kind, person, more, cause):
    with pytest.raises(BadAction, match=cause):
        do(board, kind, person, **more)
    assert list(board.posts) == ["1"]


@given(
    kind=st.sampled_from(["say", "press", "share_phone"]),
    person=st.sampled_from([AHMED.id, "guest-3", "mona", SUPPORT_CHANNEL]),
    thread=st.sampled_from([None, "support:1", "support:2", "2", SUPPORT_CHANNEL, AHMED.id]),
    text=st.text() | st.just(AHMED.id),
)
def test_customers_act_only_in_their_chat_and_staff_only_in_threads(kind, person, thread, text):
    board = Board()
    board.add(SUPPORT_CHANNEL, Outgoing("حالة 1"))
    board.add(AHMED.id, Outgoing("أهلاً"))
    try:
        done = do(board, kind, person, thread=thread, text=text)
    except BadAction:
        assert len(board.posts) == 2
        return
    if person == "mona":
        assert (done.audience, done.address[:8]) == (Audience.STAFF, "support:")
    else:
        assert (done.audience, done.address) == (Audience.CUSTOMER, person)


async def test_an_attached_file_is_downloaded_only_within_the_limit(board):
    board.attached["key"] = File("document", "إيصال.pdf", b"12345")
    (file,) = do(board, "say", AHMED.id, file="key").attachments
    channel = PlaygroundChannel(board)
    assert (file.kind, file.name) == ("document", "إيصال.pdf")
    assert await channel.download(file, 5) == b"12345"
    with pytest.raises(TooLarge):
        await channel.download(file, 4)


async def test_a_deleted_photo_is_gone_for_good(board):
    channel = PlaygroundChannel(board)
    sent = await channel.upload("support:1", File("image", "photo.jpg", b"12345"))
    for _ in range(2):
        await channel.delete(sent.address, sent.message_id)
    await channel.rewrite(sent.address, sent.message_id, Outgoing("تاني"))
    assert list(board.posts) == ["1"]
