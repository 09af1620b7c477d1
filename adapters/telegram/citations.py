"""The other messages that a Telegram message shows: one that it replies to, or forwards."""

from dataclasses import replace

from adapters.telegram import content
from core import Json
from core.mailbox.messages import Attachment, Citation
from core.wording.content import file_label


def replied_to(message: Json) -> tuple[list[Citation], list[Attachment]]:
    """What it answers, if anything, with that message's photos: no words can say which it is."""
    here, elsewhere = message.get("reply_to_message"), message.get("external_reply")
    story = message.get("reply_to_story")
    original = here or elsewhere or (story and {"story": story})
    # In a topic, a message that answers nothing is given as a reply to the topic's start.
    if not original or "forum_topic_created" in original:
        return [], []
    files = content.files_of(original)
    words = _chosen_part(message, original) or content.words_of(original)
    text = " ".join([*(file_label(file.kind, file.name) for file in files), words]).strip()
    citation = Citation("reply", _author(original), text)
    if here and "forward_origin" not in here:
        # A private chat has only the two sides.
        is_theirs = here.get("from", {}).get("id") == message["from"]["id"]
        citation = replace(citation, whose="sender" if is_theirs else "store")
    return [citation], [replace(file, cited=True) for file in files if file.kind == "image"]


def forwarded(message: Json) -> Citation | None:
    """All of such a message is somebody else's. A story can only be a forwarded one."""
    if "forward_origin" in message or "story" in message:
        return Citation("forward", _author(message), content.words_of(message))
    return None


def _chosen_part(message: Json, original: Json) -> str:
    """The words, the task or the option that the sender picked out."""
    task, option = message.get("reply_to_checklist_task_id"), message.get("reply_to_poll_option_id")
    tasks = original.get("checklist", {}).get("tasks", ())
    options = original.get("poll", {}).get("options", ())
    chosen = [each["text"] for each in tasks if each["id"] == task]
    chosen += [each["text"] for each in options if each["persistent_id"] == option]
    return content.typed(message.get("quote", {})) or "".join(chosen)


def _author(message: Json) -> str:
    if story := message.get("story"):
        return content.name_of(story["chat"])
    origin = message.get("forward_origin") or message.get("origin")
    if not origin:
        return content.name_of(message.get("from", {}))
    party = origin.get("sender_user") or origin.get("sender_chat") or origin.get("chat", {})
    name = origin.get("sender_user_name") or content.name_of(party)
    # A public post's address lets staff open it.
    if "username" in party and "message_id" in origin:
        return f"{name} (t.me/{party['username']}/{origin['message_id']})"
    return name
