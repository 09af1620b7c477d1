"""What is kept of a message that has just arrived."""

from dataclasses import replace

from core.mailbox.messages import Audience, Incoming, Kind, Sender, pin

_MOST_CITATIONS = 5
_LONGEST_CITATION = {"reply": 1_000, "forward": 4_096}
_LONGEST_NAME = 100


def as_kept(message: Incoming) -> Incoming:
    if message.kind == Kind.PUBLIC:  # a group has no account through which to erase them
        return replace(message, sender=Sender(""))
    if message.kind == Kind.LOCATION:
        message = replace(message, kind=Kind.TEXT, text=pin(message.text, message.value), value="")
    attachments = tuple(replace(each, name=_name(each.name)) for each in message.attachments)
    if message.audience == Audience.STAFF:  # a customer must get their reply as they saw it
        return replace(message, attachments=attachments)
    citations = (
        replace(each, author=_name(each.author), text=_cut(each.text, _LONGEST_CITATION[each.kind]))
        for each in message.citations[:_MOST_CITATIONS]
    )
    return replace(message, citations=tuple(citations), attachments=attachments)


def _name(name: str) -> str:
    """One line, without the marks that can disguise a file's type. Its end is what tells that."""
    return "".join(filter(str.isprintable, name))[-_LONGEST_NAME:]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
