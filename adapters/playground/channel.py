"""The page as the core's `Channel`, for customers and staff alike."""

import asyncio

from adapters.playground.board import Board
from core.mailbox.channel import Channel, DownloadFailed, TooLarge
from core.mailbox.messages import Attachment, File, Outgoing, Sender, Sent


class PlaygroundChannel(Channel[Outgoing]):
    name = "playground"
    title = "صفحة التجربة"

    def __init__(self, board: Board) -> None:
        self._board = board

    def split(self, message: Outgoing) -> list[Outgoing]:
        return [message]

    async def send(self, address: str, part: Outgoing) -> Sent:
        post = self._board.add(address, part)
        return Sent(post.id, post.address)

    async def upload(self, address: str, file: File) -> Sent:
        post = self._board.add(address, Outgoing(file.caption), file=file)
        return Sent(post.id, post.address)

    async def rewrite(self, address: str, message_id: str, message: Outgoing) -> None:
        self._board.change(message_id, body=message)

    async def mark(self, address: str, message_id: str, *, delivered: bool) -> None:
        self._board.change(message_id, delivered=delivered)

    async def delete(self, address: str, message_id: str) -> None:
        self._board.remove(message_id)

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        post = self._board.posts.get(attachment.reference)
        if not post or not post.file:
            raise DownloadFailed("its message has been deleted")
        if len(post.file.data) > most_bytes:
            raise TooLarge(f"more than {most_bytes} bytes")
        return post.file.data

    async def show_working(self, address: str, message_id: str | None) -> None:
        self._board.announce({"working": {"address": address, "busy": True}})
        try:
            await asyncio.Event().wait()
        finally:
            self._board.announce({"working": {"address": address, "busy": False}})

    async def admit(self, sender: Sender) -> Sender:
        """The page is served on this machine alone."""
        return sender

    def is_direct(self, address: str) -> bool:
        """One person plays all the staff."""
        return True
