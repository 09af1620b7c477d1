"""The line that tells staff the bot is working on an answer."""

import asyncio
import logging
import warnings
from contextlib import suppress

from adapters.slack.addresses import MessageRef
from adapters.slack.api import LOOKUP_SECONDS, WebApi, answer_within
from core.mailbox.channel import SendError
from core.wording.commands import THINKING

log = logging.getLogger(__name__)

REFRESH_SECONDS = 60  # Slack drops a status after two minutes
CLOSING_SECONDS = 0.5


class ThreadStatuses:
    def __init__(self, api: WebApi) -> None:
        # The successor that the SDK names is only for apps that are declared as agents.
        warnings.filterwarnings("ignore", "assistant.threads.setStatus is deprecated")
        self._api = api
        self._tasks: set[asyncio.Task[None]] = set()

    async def show(self, question: MessageRef) -> None:
        """Show the status until cancelled."""
        # The calls run in a task of their own, so that cancelling this never waits for Slack.
        finished = asyncio.Event()
        task = asyncio.create_task(self._keep_up(question, finished))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        try:
            await finished.wait()
        finally:
            finished.set()

    async def close(self) -> None:
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks, timeout=CLOSING_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)

    async def _keep_up(self, question: MessageRef, finished: asyncio.Event) -> None:
        while not finished.is_set():
            await self._set(question, THINKING)
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), REFRESH_SECONDS)
        # A reply in the thread clears it too, but a turn may end with none, a direct message is
        # answered outside the thread, and a quick reply can overtake the status.
        await self._set(question, "")

    async def _set(self, question: MessageRef, status: str) -> None:
        try:
            async with answer_within(LOOKUP_SECONDS):
                await self._api.client.assistant_threads_setStatus(
                    channel_id=question.channel,
                    thread_ts=question.thread_ts or question.ts,
                    status=status,
                )
        except SendError as error:
            log.debug("Could not set the status in Slack: %s", error)
