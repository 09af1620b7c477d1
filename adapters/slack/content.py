"""All that a message shows: its words, its files, and the messages that it forwards."""

from collections.abc import Iterator

from adapters.attachments import kind_of
from adapters.slack import markup
from adapters.slack.rich_text import Names, as_markdown, literal
from core import Json
from core.mailbox.messages import Attachment, Citation

_READ_BLOCKS = {"rich_text", "table", "image"}
_PREVIEW = {"is_share", "is_msg_unfurl", "is_app_unfurl", "from_url", "original_url"}


def words(message: Json, names: Names) -> str:
    """Only the blocks tell a style from signs that were typed, but not every message has them."""
    shared = [each["message"] for each in message.get("message_blocks") or ()]
    blocks = [block for each in (message, *shared) for block in each.get("blocks") or ()]
    if not blocks or any(block["type"] not in _READ_BLOCKS for block in blocks):
        blocks = [{"type": "rich_text", "elements": markup.as_rich_text(message.get("text") or "")}]
    blocks += [block for each in _pasted(message) for block in each.get("blocks") or ()]
    return "\n".join(filter(None, (_block(block, names) for block in blocks)))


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


def lost_a_file(message: Json) -> bool:
    """A file that is deleted alone leaves its message behind, with a stub in its place."""
    return any(file.get("mode") == "tombstone" for file in message.get("files") or ())


def _block(block: Json, names: Names) -> str:
    match block:
        case {"type": "rich_text", "elements": paragraphs}:
            return as_markdown(paragraphs, names)
        case {"type": "table", "rows": rows}:
            cells = ([_block(cell or {}, names) for cell in row] for row in rows)
            return "\n".join(" | ".join(row) for row in cells)
        case {"image_url": str(text)} | {"text": str(text)}:  # a GIF, or a table's plain cell
            return literal(text)
    return ""


def _pasted(message: Json) -> Iterator[Json]:
    """Tables and GIFs, which come as attachments that preview no link and no message."""
    return (each for each in message.get("attachments") or () if _PREVIEW.isdisjoint(each))


def _shared(message: Json) -> Iterator[Json]:
    """A web page's preview is left out, since the text has its link."""
    for attachment in message.get("attachments") or ():
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            yield attachment


def _author(shared: Json) -> str:
    return shared.get("author_name") or shared.get("author_subname") or ""


def _attachment(file: Json) -> Attachment:
    # An external file's address is anyone's choice, so our token must never go there.
    url = "" if file.get("is_external") else file.get("url_private", "")
    return Attachment(kind_of(file.get("mimetype")), url, file.get("name") or "")
