"""Giving products a photo that staff sent, on an approver's word."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox import files
from core.store.catalogue import photos
from core.wording import showing as words


@dataclass(frozen=True)
class SetPhoto(Proposal, tag="set_photo"):
    skus: tuple[str, ...]
    file_id: int | None  # None takes staff's photo off

    def carry_out(self, tx: Connection, context: Context) -> Response:
        if not context.is_approver:
            return reply(words.APPROVERS_ONLY)
        file = files.load(tx, self.file_id) if self.file_id else None
        if self.file_id and not file:
            return reply(words.PHOTO_GONE)
        try:
            photos.set_from_staff(tx, self.skus, file.data if file else None)
        except photos.PhotosFull:
            return reply(words.PHOTOS_FULL.format(most=photos.MOST_OWN_MEGABYTES))
        return reply(words.PHOTO_SET if file else words.PHOTO_REMOVED)
