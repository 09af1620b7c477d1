"""Keeping other sites out. The page has no sign-in, and it can spend the owner's key."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

# Any port, so that a forwarded one works.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # the next run reuses the files' addresses
}


def protect(app: web.Application) -> None:
    app.middlewares.append(_refuse_strangers)
    app.on_response_prepare.append(_add_headers)


@web.middleware
async def _refuse_strangers(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site shows in Origin, or in Host if it has pointed its own name at this machine."""
    host = request.headers.get("Host", "")
    ours = f"http://{host}"
    if not _LOOPBACK.fullmatch(host) or request.headers.get("Origin", ours) != ours:
        raise web.HTTPForbidden(text="The playground answers only its own page, on 127.0.0.1.\n")
    return await handler(request)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
