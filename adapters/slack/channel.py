"""Slack as the core's `Channel`."""

from adapters.pace import Pace
from adapters.slack import files
from adapters.slack.addresses import MessageRef, channel_of, is_file, thread_of
from adapters.slack.api import LOOKUP_SECONDS, SEND_SECONDS, SlackRefused, WebApi, answer_within
from adapters.slack.blocks import SlackPart, lay_out
from adapters.slack.events import CHANNEL_NAME
from adapters.slack.staff import Staff
from adapters.slack.status import ThreadStatuses
from core.mailbox.channel import Channel, OutcomeUnknown, TryLater, Undeliverable
from core.mailbox.messages import Attachment, File, Outgoing, Sender, Sent
from core.mailbox.priority import Priority

DELIVERED, NOT_DELIVERED = "white_check_mark", "x"
ALREADY_GONE = {"file_deleted", "file_not_found", "message_not_found"}


class SlackChannel(Channel[SlackPart]):
    name = CHANNEL_NAME

    def __init__(self, api: WebApi) -> None:
        self._api = api
        self._pace = Pace(per_second=1, burst=5)
        self._staff = Staff(api)
        self._statuses = ThreadStatuses(api)

    def split(self, message: Outgoing) -> list[SlackPart]:
        return lay_out(message)

    async def ready(self, address: str, priority: Priority, *, probe: bool) -> None:
        await self._pace.wait(channel_of(address), priority)  # a channel's threads share its rate
        if probe:
            try:
                async with answer_within(LOOKUP_SECONDS):
                    await self._api.client.auth_test()
            except (OutcomeUnknown, Undeliverable) as error:
                raise TryLater(str(error)) from None

    async def send(self, address: str, part: SlackPart) -> Sent:
        channel, thread_ts = channel_of(address), thread_of(address, part.reply_to)
        async with answer_within(SEND_SECONDS):
            posted = await self._api.client.chat_postMessage(
                channel=channel,
                thread_ts=thread_ts,
                blocks=part.blocks,
                text=part.fallback,
                mrkdwn=False,
                reply_broadcast=part.loud and thread_ts is not None,
                unfurl_links=False,
                unfurl_media=False,
            )
        place = MessageRef(channel, posted["ts"], thread_ts)
        return Sent(place.message_id, place.address)

    async def rewrite(self, address: str, message_id: str, message: Outgoing) -> None:
        place = MessageRef.of(address, message_id)
        part = lay_out(message)[-1]  # of a long message, the last part is the one with buttons
        async with answer_within(SEND_SECONDS):
            await self._api.client.chat_update(
                channel=place.channel,
                ts=place.ts,
                blocks=part.blocks,
                text=part.fallback,
                parse="none",
            )

    async def mark(self, address: str, message_id: str, *, delivered: bool) -> None:
        place = MessageRef.of(address, message_id)
        try:
            async with answer_within(SEND_SECONDS):
                await self._api.client.reactions_add(
                    channel=place.channel,
                    timestamp=place.ts,
                    name=DELIVERED if delivered else NOT_DELIVERED,
                )
        except SlackRefused as refusal:
            if refusal.error != "already_reacted":
                raise

    async def unmark(self, address: str, message_id: str, *, delivered: bool = False) -> None:
        place = MessageRef.of(address, message_id)
        async with answer_within(SEND_SECONDS):
            await self._api.client.reactions_remove(
                channel=place.channel,
                timestamp=place.ts,
                name=DELIVERED if delivered else NOT_DELIVERED,
            )

    async def upload(self, address: str, file: File) -> Sent:
        return Sent(await files.upload(self._api, address, file), address)

    async def delete(self, address: str, message_id: str) -> None:
        try:
            async with answer_within(SEND_SECONDS):
                if is_file(message_id):
                    await self._api.client.files_delete(file=message_id)
                else:
                    place = MessageRef.of(address, message_id)
                    await self._api.client.chat_delete(channel=place.channel, ts=place.ts)
        except SlackRefused as refusal:
            if refusal.error not in ALREADY_GONE:
                raise

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        return await files.download(self._api, attachment.reference, most_bytes)

    async def admit(self, sender: Sender) -> Sender | None:
        return await self._staff.member(sender.id)

    def is_direct(self, address: str) -> bool:
        return MessageRef.of(address, "").is_direct

    async def show_working(self, address: str, message_id: str | None) -> None:
        # A status hangs on a thread, or on the message that would start one.
        if anchor := message_id or thread_of(address, None):
            await self._statuses.show(MessageRef.of(address, anchor))

    async def close(self) -> None:
        await self._statuses.close()
