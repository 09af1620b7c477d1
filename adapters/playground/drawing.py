"""A post as the page draws it. Whatever takes a rule or a sentence is settled here."""

import mimetypes
from dataclasses import asdict

from adapters.markdown import render_markdown
from adapters.playground.board import Post
from adapters.styled import Styled
from core import Json
from core.mailbox.messages import File, Outgoing
from core.turn.trace import Trace
from core.wording import playground as wording
from core.wording.cases import WHO
from core.wording.changes import ASKED_BY
from core.wording.to_do import OPEN, REFUND_OPEN


def drawn(post: Post, trace: Trace | None) -> Json:
    """Spans count UTF-16 units, as the page's strings do."""
    body = post.body
    styled = render_markdown(body.text) if body.markdown else Styled(body.text)
    return {
        "id": post.id,
        "address": post.address,
        "author": post.author,
        "body": asdict(body) | asdict(styled),
        "file": post.file and {"name": post.file.name, "type": content_type(post.file)},
        "mark": None if post.delivered is None else _mark(post.delivered),
        "heading": _heading(post, styled.text) if post.starts_thread else None,
        "trace": trace and asdict(trace) | _meaning(trace),
    }


def content_type(file: File) -> str:
    """Only types under which a browser runs no HTML or SVG. It shows any photo under JPEG's."""
    if file.kind == "image":
        return "image/jpeg"
    guessed = mimetypes.guess_type(file.name)[0] or ""
    return guessed if guessed.startswith(("audio/", "video/")) else "application/octet-stream"


def _mark(delivered: bool) -> Json:
    return {"text": wording.MARKS[delivered], "failed": not delivered}


def _heading(first: Post, text: str) -> Json:
    people = (quote.text for quote in first.body.quotes if quote.author in (WHO, ASKED_BY))
    return {
        "name": next(people, first.author or "").partition("،")[0],
        "title": text.partition("\n")[0] or (first.file.name if first.file else ""),
        "closed": _is_closed(first.body),
    }


def _is_closed(body: Outgoing) -> bool:
    if body.text.endswith((OPEN, REFUND_OPEN)):  # its buttons are further down the thread
        return False
    actions = [button.action for button in body.buttons]
    return body.card is not None and (not actions or "reopen" in actions)


def _meaning(trace: Trace) -> Json:
    why = wording.MENDED if trace.outcome == "answered" and trace.stopped_drafts else ""
    if trace.cause:
        why = wording.CAUSES.get(trace.cause, wording.OTHER_CAUSE)
    return {"what": wording.OUTCOMES.get(trace.outcome, wording.OTHER_OUTCOME), "why": why}
