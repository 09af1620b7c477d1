"""Fetching what was attached to a turn's messages: photos, recordings and files.

Of a customer's files only photos are stored. The rest stay on the platform until staff need them.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from core.agent.model import Trouble
from core.apart.room import Room, TooHeavy
from core.context import Context
from core.mailbox import files, inbox
from core.mailbox.channel import Channel, DownloadFailed, TooLarge
from core.mailbox.inbox import Attached, Received
from core.mailbox.messages import Button, File, Outgoing
from core.support import storage
from core.turn import photos
from core.turn.state import Turn
from core.wording.customer import ATTACHMENT, FILE_FOR_STAFF, PERSON_BUTTON

log = logging.getLogger(__name__)

MOST_A_TURN = 10
_ALBUM_GAP_SECONDS = 1
# Sending it again can mend only a download that failed.
_PROBLEMS = {
    DownloadFailed: "broken",
    TooLarge: "too_large",
    photos.Unusable: "unseen",
    TooHeavy: "unseen",
}

Transcribe = Callable[[File], Awaitable[str | None]]


@dataclass(frozen=True)
class Media:
    room: Room
    transcribe: Transcribe | None = None
    # A file is held whole in memory while it waits for the room.
    _downloads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))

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
        for excuse in _excuses(turn):
            if excuse not in turn.announcements:
                turn.announcements.append(excuse)
        shown = turn.transcript.photos
        for file_id in turn.transcript.photo_ids():
            await turn.need_heavy_lane()
            if file_id not in shown and (file := await turn.context.db.read(files.load, file_id)):
                shown[file_id] = file.data

    async def _get(
        self, turn: Turn, channel: Channel[Any], attached: Attached
    ) -> tuple[File | None, Attached]:
        from_staff = turn.context.is_staff
        # Transcription costs money too, so it stops when the model does.
        transcribe = None if turn.why_no_model else self.transcribe
        if not from_staff and attached.size > files.MOST_FETCHED_BYTES:
            return None, replace(attached, problem="too_large")
        if not from_staff and attached.kind == "document":
            return None, replace(attached, problem="unread")
        if not from_staff and attached.kind == "voice" and not transcribe:
            return None, replace(attached, problem="unheard")
        if turn.why_no_model == Trouble.DAILY_CAP:
            return None, replace(attached, problem="not_kept")
        await turn.need_heavy_lane()
        try:
            file = await self._download(channel, attached)
        except (DownloadFailed, photos.Unusable, TooHeavy) as error:
            log.warning("An attachment (%s) is of no use: %s", attached.kind, error)
            return None, replace(attached, problem=_PROBLEMS[type(error)])
        if file.kind != "voice":
            return file, attached
        heard = await transcribe(file) if transcribe else None
        attached = replace(attached, heard=heard or "", problem="" if heard else "unheard")
        return file if from_staff else None, attached

    async def _download(self, channel: Channel[Any], attached: Attached) -> File:
        most = files.MOST_SHEET_BYTES if attached.kind == "document" else files.MOST_BYTES
        async with self._downloads:
            data = await channel.download(attached, most)
            if attached.kind != "image":
                return File(attached.kind, attached.name, data)
            jpeg = await self.room.run(
                photos.as_small_jpeg, data, megabytes=photos.MEGABYTES, seconds=photos.SECONDS
            )
            return File("image", "photo.jpg", jpeg)


def has_content(turn: Turn) -> bool:
    """Whether anything came that the agent can read or see."""
    return bool(turn.asked_before) or any(
        message.text.strip()
        or any(citation.text for citation in message.citations)
        or any(not file.problem for file in message.attachments)
        for message in turn.messages
    )


def _excuses(turn: Turn) -> list[Outgoing]:
    """A polite line for each kind of attachment that was of no use."""
    context = turn.context
    problems = (each.problem for message in turn.messages for each in message.attachments)
    person = () if context.is_staff else (Button(PERSON_BUTTON, "human"),)
    excuses = {each: Outgoing(ATTACHMENT[each], buttons=person) for each in problems if each}
    if "unread" in excuses and (turn.case or turn.has_request):
        excuses["unread"] = Outgoing(FILE_FOR_STAFF)
    return list(excuses.values())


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
        file_id = storage.keep(tx, context, file)
        attached = replace(attached, file_id=file_id)
    others = message.attachments
    message = replace(message, attachments=(*others[:index], attached, *others[index + 1 :]))
    inbox.note_fetched(tx, message)
    return message
