"""Fetching what was attached to a turn's messages: photos, recordings and files."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from core.context import Context
from core.mailbox import files, inbox
from core.mailbox.channel import Channel, DownloadFailed, TooLarge
from core.mailbox.inbox import Attached, Received
from core.mailbox.messages import Button, File, Outgoing
from core.turn import photos
from core.turn.state import Turn
from core.wording.customer import ATTACHMENT, PERSON_BUTTON

log = logging.getLogger(__name__)

MOST_A_TURN = 10
_ALBUM_GAP_SECONDS = 1

Transcribe = Callable[[File], Awaitable[str | None]]


@dataclass(frozen=True)
class Media:
    transcribe: Transcribe | None = None
    # A file is held whole in memory, and a picture's pixels take ten times its size.
    _downloads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(8))
    _decoder: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def fetch(self, turn: Turn, channel: Channel[Any]) -> None:
        """Store each new attachment, or why it is of no use."""
        if any(a.in_album and not a.is_fetched for a in turn.messages[-1].attachments):
            await _wait_for_album(turn)
        count = 0
        for position, message in enumerate(turn.messages):
            for index, attached in enumerate(message.attachments):
                count += 1
                if attached.is_fetched:
                    continue
                if count > MOST_A_TURN:
                    file, attached = None, replace(attached, problem="too_many")
                else:
                    file, attached = await self._get(turn, channel, attached)
                message = await turn.commit(_store, turn.context, message, index, attached, file)
                turn.messages[position] = message

    async def hear(self, turn: Turn, channel: Channel[Any]) -> None:
        """Bring the turn's newest messages, with their attachments, into its transcript."""
        await self.fetch(turn, channel)
        turn.record_messages()
        turn.announcements += [each for each in _excuses(turn) if each not in turn.announcements]
        shown = turn.transcript.photos
        for file_id in turn.transcript.photo_ids():
            if file_id not in shown and (file := await turn.context.db.read(files.load, file_id)):
                shown[file_id] = file.data

    async def _get(
        self, turn: Turn, channel: Channel[Any], attached: Attached
    ) -> tuple[File | None, Attached]:
        from_staff = turn.context.is_staff
        sheet = from_staff and attached.kind == "document"
        try:
            async with self._downloads:
                data = await channel.download(
                    attached, files.MOST_SHEET_BYTES if sheet else files.MOST_BYTES
                )
                if attached.kind == "image":
                    async with self._decoder:
                        jpeg = await asyncio.to_thread(photos.as_small_jpeg, data)
                    return File("image", "photo.jpg", jpeg), attached
        except (DownloadFailed, photos.Unusable) as error:
            log.warning("An attachment (%s) is of no use: %s", attached.kind, error)
            problem = "too_large" if isinstance(error, TooLarge) else "broken"
            return None, replace(attached, problem=problem)

        file = File(attached.kind, attached.name, data)
        if attached.kind == "voice":
            # Transcription costs money too, so it stops when the model does.
            heard = (
                await self.transcribe(file) if self.transcribe and not turn.why_no_model else None
            )
            return file, replace(attached, heard=heard or "", problem="" if heard else "unheard")
        if from_staff:
            return file, attached
        # Banks' receipts are PDFs. A stranger's other files are not passed on to staff.
        kept = File("document", "document.pdf", data) if data.startswith(b"%PDF") else None
        return kept, replace(attached, problem="unread")


def has_content(turn: Turn) -> bool:
    """Whether anything came that the agent can read or see."""
    usable = (m.text.strip() or any(not a.problem for a in m.attachments) for m in turn.messages)
    return bool(turn.asked_before) or any(usable)


def _excuses(turn: Turn) -> list[Outgoing]:
    """A polite line for each kind of attachment that was of no use."""
    problems = (each.problem for message in turn.messages for each in message.attachments)
    person = () if turn.context.is_staff else (Button(PERSON_BUTTON, "human"),)
    return [Outgoing(ATTACHMENT[each], buttons=person) for each in dict.fromkeys(problems) if each]


async def _wait_for_album(turn: Turn) -> None:
    """An album comes as separate messages, and nothing marks its end."""
    while len(turn.messages) < MOST_A_TURN:
        await asyncio.sleep(_ALBUM_GAP_SECONDS)
        if not await turn.take_newer():
            return


def _store(
    tx: Connection,
    context: Context,
    message: Received,
    index: int,
    attached: Attached,
    file: File | None,
) -> Received:
    if file:
        file_id = files.save(tx, context.conversation.id, context.turn_id, file, context.now)
        attached = replace(attached, file_id=file_id)
    others = message.attachments
    message = replace(message, attachments=(*others[:index], attached, *others[index + 1 :]))
    inbox.note_fetched(tx, message)
    return message
