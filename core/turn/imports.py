"""Store files that an approver sends in chat: previewed, confirmed, then loaded."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Protocol

from sqlalchemy import Connection

from core import confirmations
from core.context import Context, Response, reply
from core.db.database import Database
from core.mailbox import files, inbox
from core.mailbox.inbox import Attached, Event
from core.mailbox.messages import Outgoing
from core.turn.media import MOST_BYTES_FROM_STAFF
from core.turn.turn import Turn
from core.wording import staff as words


class Preview(Protocol):
    @property
    def is_usable(self) -> bool: ...

    def in_arabic(self) -> str: ...


class Importer(Protocol):
    async def __call__(
        self, db: Database, files: Sequence[tuple[str, bytes]], now: datetime, *, dry_run: bool
    ) -> Preview: ...


async def preview(turn: Turn, importer: Importer) -> None:
    """The new confirmation voids an earlier one, so it takes over the files waiting in that."""
    sent = [each for message in turn.messages for each in message.attachments]
    new = {each.file_id: each.name for each in sent if each.file_id and each.kind == "document"}
    lines = [_why_not_fetched(each) for each in sent if not each.file_id]
    waiting = await turn.db.read(_waiting, turn.context) if new else {}
    # Notepad adds .txt to some saves of a file and not to others.
    names = {name.removesuffix(".txt") for name in new.values()}
    replaced = [each for each, name in waiting.items() if name.removesuffix(".txt") in names]
    file_ids = [each for each in waiting | new if each not in replaced]
    report = await _run(turn, importer, file_ids, dry_run=True)

    def respond(tx: Connection) -> Response:
        say = [Outgoing("\n".join([*lines, report.in_arabic()] if report else lines))]
        if report and report.is_usable:
            proposal = {"action": "import", "files": file_ids}
            say += confirmations.make(tx, turn.context, "import", words.IMPORT, proposal)
            files.remove(tx, replaced)
        else:
            files.remove(tx, list(new))
        return Response(say)

    await turn.settle(respond)


def confirm(tx: Connection, context: Context, proposal: Any) -> Response:
    """The load takes a turn of its own: it is many transactions, and safe to run again."""
    if not context.is_approver:
        return reply(words.IMPORT_IS_FOR_APPROVERS)
    event = Event("import", " ".join(map(str, proposal["files"])))
    inbox.post(tx, context.conversation.id, event, context.now)
    return Response()


async def load(turn: Turn, importer: Importer) -> None:
    file_ids = [int(each) for each in turn.messages[0].value.split()]
    report = await _run(turn, importer, file_ids, dry_run=False)

    def respond(tx: Connection) -> Response:
        files.remove(tx, file_ids)
        return reply(report.in_arabic() if report else words.SEND_FILES_AGAIN)

    await turn.settle(respond)


async def _run(
    turn: Turn, importer: Importer, file_ids: list[int], *, dry_run: bool
) -> Preview | None:
    stored = [await turn.db.read(files.load, file_id) for file_id in file_ids]
    named = [(file.name, file.data) for file in stored if file]
    return await importer(turn.db, named, turn.context.now, dry_run=dry_run) if named else None


def _waiting(tx: Connection, context: Context) -> dict[int, str]:
    """By id, the names of the files in this person's live confirmation to import."""
    proposal = confirmations.proposed(tx, context, "import")
    return files.names(tx, proposal["files"]) if proposal else {}


def _why_not_fetched(attached: Attached) -> str:
    if attached.problem == "too_large" and attached.kind == "document":
        return words.TOO_LARGE.format(name=attached.name, most=MOST_BYTES_FROM_STAFF // 1024**2)
    return words.NOT_FETCHED.format(name=attached.name)
