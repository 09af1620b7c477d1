"""All that the page shows. It is kept in memory, so it ends with the throwaway database."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import Any
from uuid import uuid4

from core import Json
from core.mailbox.messages import File, Outgoing

SUPPORT_CHANNEL = "support"


@dataclass(frozen=True)
class Post:
    id: str
    address: str  # a customer's id, or `support:` and the id of a thread's first post
    body: Outgoing
    author: str | None  # None for the bot
    file: File | None
    delivered: bool | None = None

    @property
    def starts_thread(self) -> bool:
        return self.address == f"{SUPPORT_CHANNEL}:{self.id}"


class Board:
    def __init__(self) -> None:
        self.run = uuid4().hex  # by which the page tells a restart from a reload
        self.posts: dict[str, Post] = {}
        self.attached: dict[str, File] = {}  # to drafts, so that they outlive a reload
        self._ids = count(1)
        self._watchers: set[asyncio.Queue[Post | Json]] = set()

    def add(
        self, address: str, body: Outgoing, *, author: str | None = None, file: File | None = None
    ) -> Post:
        """A post in the support channel itself starts a thread."""
        post_id = str(next(self._ids))
        address = f"{SUPPORT_CHANNEL}:{post_id}" if address == SUPPORT_CHANNEL else address
        return self._show(Post(post_id, address, body, author, file))

    def change(self, post_id: str, **changes: Any) -> None:
        if post := self.posts.get(post_id):
            self._show(replace(post, **changes))

    def remove(self, post_id: str) -> None:
        self.posts.pop(post_id, None)
        self.announce({"removed": post_id})

    def announce(self, news: Post | Json) -> None:
        for watcher in self._watchers:
            watcher.put_nowait(news)

    @contextmanager
    def watch(self) -> Iterator[asyncio.Queue[Post | Json]]:
        """Each change from now on."""
        watcher = asyncio.Queue[Post | Json]()
        self._watchers.add(watcher)
        try:
            yield watcher
        finally:
            self._watchers.remove(watcher)

    def _show(self, post: Post) -> Post:
        self.posts[post.id] = post
        self.announce(post)
        return post
