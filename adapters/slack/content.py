"""All that a message shows: its words, its files, and the messages that it forwards."""

from collections.abc import Iterator

from adapters.attachments import kind_of
from adapters.slack import markup
from adapters.slack.rich_text import Names, as_markdown, literal
from core import Json
from core.mailbox.messages import Attachment, Citation


def words(message: Json, names: Names) -> str:
    """Only the blocks tell a style from signs that were typed, but not every message has them."""
    shared = [each["message"] for each in message.get("message_blocks") or ()]
    blocks = [block for each in (message, *shared) for block in each.get("blocks") or ()]
    if blocks and all(block["type"] == "rich_text" for block in blocks):
        return as_markdown([each for block in blocks for each in block["elements"]], names)
    return as_markdown(markup.as_rich_text(message.get("text") or ""), names)


def forwarded(message: Json, names: Names) -> tuple[Citation, ...]:
    return tuple(
        Citation("forward", literal(_author(each)), words(each, names)) for each in _shared(message)
    )


def files(message: Json) -> tuple[Attachment, ...]:
    holders = (message, *_shared(message))
    return tuple(_attachment(file) for each in holders for file in each.get("files") or ())


def mentioned(message: Json) -> dict[str, str]:
    """The id of each person, channel and group that it names, with the name if Slack gave it."""
    text = " ".join(each.get("text") or "" for each in (message, *_shared(message)))
    return {
        target.removeprefix("!subteam^").lstrip("@#"): label.lstrip("@")
        for target, label in markup.TAG.findall(text)
        if target.startswith(("@", "#", "!subteam^"))
    }


def _shared(message: Json) -> Iterator[Json]:
    """The other attachments are previews of links, which the text already has."""
    for attachment in message.get("attachments") or ():
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            yield attachment


def _author(shared: Json) -> str:
    return shared.get("author_name") or shared.get("author_subname") or ""


def _attachment(file: Json) -> Attachment:
    # An external file's address is anyone's choice, so our token must never go there.
    url = "" if file.get("is_external") else file.get("url_private", "")
    return Attachment(kind_of(file.get("mimetype")), url, file.get("name") or "")
