"""All that the page shows. It is kept in memory, so it ends with the throwaway database."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from core import Json
from core.mailbox.messages import Outgoing

SUPPORT_CHANNEL = "support"


@dataclass(frozen=True)
class Post:
    id: str
    address: str  # a customer's id, or `support:` and the id of a thread's first post
    body: Outgoing
    author: str | None  # None for the bot
    has_photo: bool
    delivered: bool | None = None


class Board:
    def __init__(self) -> None:
        self.posts: dict[str, Post] = {}
        self.photos: dict[str, bytes] = {}
        self._ids = count(1)
        self._watchers: set[asyncio.Queue[Json]] = set()

    def add(
        self, address: str, body: Outgoing, *, author: str | None = None, photo: bytes | None = None
    ) -> Post:
        """A post in the support channel itself starts a thread."""
        post_id = str(next(self._ids))
        if photo is not None:
            self.photos[post_id] = photo
        address = f"{SUPPORT_CHANNEL}:{post_id}" if address == SUPPORT_CHANNEL else address
        return self._show(Post(post_id, address, body, author, photo is not None))

    def change(self, post_id: str, **changes: Any) -> None:
        if post := self.posts.get(post_id):
            self._show(replace(post, **changes))

    def remove(self, post_id: str) -> None:
        self.posts.pop(post_id, None)
        self.photos.pop(post_id, None)
        self.announce({"removed": post_id})

    def announce(self, news: Json) -> None:
        for watcher in self._watchers:
            watcher.put_nowait(news)

    @contextmanager
    def watch(self) -> Iterator[asyncio.Queue[Json]]:
        """Every post so far, then each change."""
        watcher = asyncio.Queue[Json]()
        for post in self.posts.values():
            watcher.put_nowait({"post": asdict(post)})
        self._watchers.add(watcher)
        try:
            yield watcher
        finally:
            self._watchers.remove(watcher)

    def _show(self, post: Post) -> Post:
        self.posts[post.id] = post
        self.announce({"post": asdict(post)})
        return post
