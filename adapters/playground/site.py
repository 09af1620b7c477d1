"""The page's files, and the routes that only its script uses."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from aiohttp import web
from pydantic import ValidationError

from adapters.playground import actions, cast, guard
from adapters.playground.board import Board
from core import Json
from core.mailbox.channel import Accept
from core.turn.trace import Trace
from core.wording.playground import PHOTO_TOO_LARGE

_PAGE = Path(__file__).with_name("page")
_MOST_BYTES = 14 * 1024**2  # a photo of 10 MB, in base64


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
        app = web.Application(client_max_size=_MOST_BYTES)
        guard.protect(app)
        app.on_shutdown.append(self._hang_up)
        app.add_routes(
            [
                web.get("/", self._index),
                web.static("/page", _PAGE),
                web.get("/board", self._watch),
                web.post("/board", self._act),
                web.get("/board/{post}/photo", self._photo),
                web.get("/board/{post}/trace", self._trace),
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
            await socket.send_json({"setup": self._setup()})
            while True:
                await socket.send_json(await news.get())

    def _setup(self) -> Json:
        customers = [
            asdict(customer.sender)
            | {"orders": [{"number": o.number, "status": o.status} for o in customer.orders]}
            for customer in self.customers
        ]
        staff = [asdict(member) for member in cast.STAFF]
        return {"store": self.store, "model": self.model, "customers": customers, "staff": staff}

    async def _hang_up(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets))

    async def _act(self, request: web.Request) -> web.Response:
        try:
            action = actions.Action.model_validate_json(await request.read())
            incoming = actions.perform(action, self.board, [c.sender for c in self.customers])
        except web.HTTPRequestEntityTooLarge:
            return web.Response(status=413, text=PHOTO_TOO_LARGE)
        except ValidationError as error:
            fault = error.errors()[0]
            return web.Response(status=400, text=" ".join([*map(str, fault["loc"]), fault["msg"]]))
        except actions.BadAction as refusal:
            return web.Response(status=400, text=str(refusal))
        await self.accept(incoming)
        return web.Response(status=204)

    async def _photo(self, request: web.Request) -> web.Response:
        photo = self.board.photos.get(request.match_info["post"])
        if photo is None:
            raise web.HTTPNotFound
        # Under this type a browser shows a photo of any format, and runs no HTML or SVG.
        return web.Response(body=photo, content_type="image/jpeg")

    async def _trace(self, request: web.Request) -> web.Response:
        post = self.board.posts.get(request.match_info["post"])
        trace = await self.trace_of(post.body.turn_id) if post and post.body.turn_id else None
        return web.json_response(asdict(trace) if trace else None)
