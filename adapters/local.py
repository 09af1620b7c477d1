"""A channel with no platform behind it, for `hader ask`."""

from core.mailbox.channel import Channel
from core.mailbox.customers import REHEARSAL
from core.mailbox.messages import Outgoing, Sender, Sent


class LocalChannel(Channel[Outgoing]):
    name = REHEARSAL
    title = "محادثة تجريبية"

    def __init__(self) -> None:
        self.sent: list[Outgoing] = []

    def split(self, message: Outgoing) -> list[Outgoing]:
        return [message]

    async def send(self, address: str, part: Outgoing) -> Sent:
        self.sent.append(part)
        return Sent(str(len(self.sent)), address)

    async def admit(self, sender: Sender) -> Sender:
        """Whoever has the terminal is trusted."""
        return sender
