"""A site that serves photos."""

from aiohttp import web

from tests.standins.server import StandIn


class FakePhotoHost(StandIn):
    def __init__(self):
        self.files = {}  # by name, the bytes or a redirect
        self.held = {}  # by name, an event that the answer waits for
        self.asked = []

    def routes(self):
        return [web.get("/{name}", self._serve)]

    async def _serve(self, request):
        self.asked.append(name := request.match_info["name"])
        if name in self.held:
            await self.held[name].wait()
        file = self.files.get(name)
        if isinstance(file, web.HTTPFound):
            raise web.HTTPFound(file.location)
        return web.Response(body=file, status=200 if file else 404)
