"""The app's Home tab, drawn afresh each time that a member of staff opens it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from adapters.slack.addresses import channel_of, thread_of
from adapters.slack.api import SEND_SECONDS, WebApi, answer_within
from adapters.slack.blocks import LABEL_LENGTH, shortened
from core import Json
from core.egypt.direction import in_reading_order
from core.mailbox.channel import SendError
from core.mailbox.messages import Sender
from core.report.overview import Line, Overview, ReadOverview
from core.wording.overview import STAFF_ONLY

log = logging.getLogger(__name__)

Admit = Callable[[Sender], Awaitable[Sender | None]]


class Home:
    """Nothing is stored or tried again, since opening the tab again mends any failure."""

    def __init__(self, api: WebApi, admit: Admit, read: ReadOverview) -> None:
        self._api, self._admit, self._read = api, admit, read
        self._drawing: dict[str, asyncio.Task[None]] = {}

    def opened(self, event: Json) -> None:
        """Returns at once, since Slack waits only three seconds for its acknowledgement."""
        user = event.get("user")
        if user and event.get("tab") == "home" and user not in self._drawing:
            self._drawing[user] = asyncio.create_task(self._draw(user, has_view="view" in event))

    async def close(self) -> None:
        for task in self._drawing.values():
            task.cancel()
        await asyncio.gather(*self._drawing.values(), return_exceptions=True)

    async def _draw(self, user: str, *, has_view: bool) -> None:
        try:
            if await self._admit(Sender(user)):
                site = (await self._api.identity()).site
                await self._publish(user, _blocks(await self._read(), site))
            elif has_view:  # from when they were staff
                await self._publish(user, [_note(STAFF_ONLY)])
        except SendError as error:
            log.warning("The Home tab could not be shown: %s", error)
        except Exception as error:  # only the type, because a database's error can quote a name
            log.error("The Home tab could not be drawn (%s)", type(error).__name__)
        finally:
            del self._drawing[user]

    async def _publish(self, user: str, blocks: list[Json]) -> None:
        async with answer_within(SEND_SECONDS):
            view = {"type": "home", "blocks": blocks}
            await self._api.client.views_publish(user_id=user, view=view)


def _blocks(overview: Overview, site: str) -> list[Json]:
    """Two for each section however long it is, which stays far below a view's hundred."""
    blocks = [_note(overview.as_of)]
    for section in overview.sections:
        blocks += [
            {"type": "header", "text": {"type": "plain_text", "text": section.title}},
            {"type": "rich_text", "elements": [_line(line, site) for line in section.lines]},
        ]
    return blocks


def _line(line: Line, site: str) -> Json:
    """Slack looks for no mention, link or formatting in these elements' text."""
    subject, *details = (
        in_reading_order(shortened(" ".join(text.split()), LABEL_LENGTH))
        for text in (line.subject, *line.details)
    )
    first = {"type": "text", "text": subject}
    url = line.link
    if line.thread and (ts := thread_of(line.thread, None)):
        url = f"{site}archives/{channel_of(line.thread)}/p{ts.replace('.', '')}"
    if url:
        first |= {"type": "link", "url": url}
    rest = [{"type": "text", "text": f" · {detail}"} for detail in details]
    return {"type": "rich_text_section", "elements": [first, *rest]}


def _note(text: str) -> Json:
    return {"type": "section", "text": {"type": "plain_text", "text": text}}
