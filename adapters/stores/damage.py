"""A live store's damaged record must not keep the others out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from core.store.sync.live import UnreadableRecord

log = logging.getLogger(__name__)


@contextmanager
def skipped_if_damaged(record_id: int | str, unreadable: list[str]) -> Iterator[None]:
    """If the block can't read the record, its id joins `unreadable`."""
    try:
        yield
    except UnreadableRecord as error:
        log.warning("%s Skipped the record with id %s", error, record_id)
        unreadable.append(str(record_id))
