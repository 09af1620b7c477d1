"""Store files that an approver sends in chat: previewed, confirmed, then loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Handler, Response, reply
from core.mailbox import files, inbox
from core.mailbox.inbox import Attached, Event, Received
from core.mailbox.messages import Outgoing
from core.store.sync.merge import Preview
from core.wording import staff as words


@dataclass(frozen=True)
class LoadFiles(Event, tag="import"):
    file_ids: tuple[int, ...]


@dataclass(frozen=True)
class Import(Proposal, tag="import"):
    files: tuple[int, ...]

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """The load takes a turn of its own: it is many transactions, and safe to run again."""
        if not context.is_approver:
            return reply(words.IMPORT_IS_FOR_APPROVERS)
        inbox.post(tx, context.conversation.id, LoadFiles(self.files), context.now)
        return Response()


async def preview(context: Context, messages: Sequence[Received]) -> Handler:
    """The new confirmation voids an earlier one, so it takes over the files waiting in that."""
    sent = [each for message in messages for each in message.attachments]
    new = {each.file_id: each.name for each in sent if each.file_id and each.kind == "document"}
    lines = [_why_not_fetched(each) for each in sent if not each.file_id]
    waiting = await context.db.read(_waiting, context) if new else {}
    # Notepad adds .txt to some saves of a file and not to others.
    names = {name.removesuffix(".txt") for name in new.values()}
    replaced = [each for each, name in waiting.items() if name.removesuffix(".txt") in names]
    file_ids = tuple(each for each in waiting | new if each not in replaced)
    report = await _run(context, file_ids, dry_run=True)

    def respond(tx: Connection, *_: object) -> Response:
        say = [Outgoing("\n".join([*lines, report.in_arabic()] if report else lines))]
        if report and report.is_usable:
            say += confirmations.draft(tx, context, "import", words.IMPORT, Import(file_ids))
            files.remove(tx, replaced)
        else:
            files.remove(tx, list(new))
        return Response(say)

    return respond


async def load(context: Context, confirmed: LoadFiles) -> Handler:
    report = await _run(context, confirmed.file_ids, dry_run=False)

    def respond(tx: Connection, *_: object) -> Response:
        files.remove(tx, confirmed.file_ids)
        return reply(report.in_arabic() if report else words.SEND_FILES_AGAIN)

    return respond


async def _run(context: Context, file_ids: Sequence[int], *, dry_run: bool) -> Preview | None:
    stored = [await context.db.read(files.load, file_id) for file_id in file_ids]
    named = [(file.name, file.data) for file in stored if file]
    if not named:
        return None
    return await context.services.import_files(context.db, named, context.now, dry_run=dry_run)


def _waiting(tx: Connection, context: Context) -> dict[int, str]:
    """By id, the names of the files that this person has yet to confirm."""
    proposal = confirmations.proposed(tx, context, "import")
    return files.names(tx, proposal.files) if isinstance(proposal, Import) else {}


def _why_not_fetched(attached: Attached) -> str:
    if attached.problem == "too_large" and attached.kind == "document":
        return words.TOO_LARGE.format(name=attached.name, most=files.MOST_SHEET_BYTES // 1024**2)
    return words.NOT_FETCHED.format(name=attached.name)
