"""The page's files, and the routes that only its script uses."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from uuid import uuid4

from aiohttp import web
from pydantic import ValidationError

from adapters.attachments import kind_of
from adapters.playground import actions, cast, drawing, guard
from adapters.playground.board import Board, Post
from core import Json
from core.mailbox.channel import Accept
from core.mailbox.files import MOST_SHEET_BYTES
from core.mailbox.messages import File
from core.turn.trace import Trace
from core.wording import playground as wording
from core.wording.commands import SHARE_CONTACT

_PAGE = Path(__file__).with_name("page")
_MOST_BYTES = MOST_SHEET_BYTES  # the largest file that the core takes from anyone


@dataclass(frozen=True)
class Site:
    board: Board
    accept: Accept
    trace_of: Callable[[int], Awaitable[Trace | None]]
    store: str
    model: str | None
    customers: Sequence[cast.Customer]
    _sockets: set[web.WebSocketResponse] = field(default_factory=set)

    def app(self) -> web.Application:
        app = web.Application(client_max_size=_MOST_BYTES + 1)
        guard.protect(app)
        app.on_shutdown.append(self._hang_up)
        app.add_routes(
            [
                web.get("/", self._index),
                web.static("/page", _PAGE),
                web.get("/board", self._watch),
                web.post("/board", self._act),
                web.post("/board/attached", self._attach),
                web.get("/board/{post}/file", self._file),
            ]
        )
        return app

    async def _index(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(_PAGE / "index.html")

    async def _watch(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._sockets.add(socket)
        sending = asyncio.create_task(self._send_news(socket))
        try:
            await socket.receive()  # the page says nothing here but goodbye
        finally:
            sending.cancel()
            self._sockets.remove(socket)
        return socket

    async def _send_news(self, socket: web.WebSocketResponse) -> None:
        with self.board.watch() as news, suppress(ConnectionError):
            posts = [await self._drawn(post) for post in list(self.board.posts.values())]
            await socket.send_json({"setup": self._setup() | {"posts": posts}})
            while True:
                new = await news.get()
                await socket.send_json(
                    {"post": await self._drawn(new)} if isinstance(new, Post) else new
                )

    async def _drawn(self, post: Post) -> Json:
        turn_id = post.body.turn_id
        return drawing.drawn(post, await self.trace_of(turn_id) if turn_id else None)

    def _setup(self) -> Json:
        customers = [
            asdict(customer.sender)
            | {"orders": [{"number": o.number, "status": o.status} for o in customer.orders]}
            for customer in self.customers
        ]
        return {
            "run": self.board.run,
            "store": self.store,
            "model": self.model,
            "customers": customers,
            "staff": [asdict(member) for member in cast.STAFF],
            "share_label": SHARE_CONTACT,  # which the bot names when it asks for a phone
            "most_bytes": _MOST_BYTES,
        }

    async def _hang_up(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets))

    async def _act(self, request: web.Request) -> web.Response:
        try:
            action = actions.Action.model_validate_json(await request.read())
            incoming = actions.perform(action, self.board, [c.sender for c in self.customers])
        except ValidationError as error:
            fault = error.errors()[0]
            return web.Response(status=400, text=" ".join([*map(str, fault["loc"]), fault["msg"]]))
        except actions.BadAction as refusal:
            return web.Response(status=400, text=str(refusal))
        await self.accept(incoming)
        return web.Response(status=204)

    async def _attach(self, request: web.Request) -> web.Response:
        """Answers with the key by which a message can send the file."""
        name = request.query.get("name", "")
        if (request.content_length or 0) > _MOST_BYTES:
            refusal = wording.FILE_TOO_LARGE.format(name=name, most=_MOST_BYTES // 1024**2)
            return web.Response(status=413, text=refusal)
        if not (data := await request.read()):
            return web.Response(status=400, text=wording.EMPTY_FILE.format(name=name))
        key = uuid4().hex
        self.board.attached[key] = File(kind_of(request.content_type), name, data)
        return web.Response(text=key)

    async def _file(self, request: web.Request) -> web.Response:
        post = self.board.posts.get(request.match_info["post"])
        if not post or not post.file:
            raise web.HTTPNotFound
        return web.Response(body=post.file.data, content_type=drawing.content_type(post.file))
