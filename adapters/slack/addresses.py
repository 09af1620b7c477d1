"""How places in Slack are written as the core's addresses and message ids.

An address is `C1:parent_ts` for a thread in a channel, `D1` for a whole direct message, or `C1`
for a channel's top level. A message id is its `ts`. A direct message's address names no thread,
so there a threaded message's id is `ts:parent_ts`, which lets the answer find its way back.
An upload's message id is the file's own, `F1`, since Slack doesn't say which message shows it.
"""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class MessageRef:
    """One message in Slack."""

    channel: str
    ts: str
    thread_ts: str | None = None  # a thread's parent may name itself here

    @classmethod
    def of(cls, address: str, message_id: str) -> Self:
        return cls(
            channel_of(address), message_id.partition(":")[0], thread_of(address, message_id)
        )

    @property
    def is_direct(self) -> bool:
        return self.channel.startswith("D")

    @property
    def is_reply(self) -> bool:
        return self.thread_ts not in (None, self.ts)

    @property
    def address(self) -> str:
        return self.channel if self.is_direct else f"{self.channel}:{self.thread_ts or self.ts}"

    @property
    def message_id(self) -> str:
        return f"{self.ts}:{self.thread_ts}" if self.is_direct and self.is_reply else self.ts


def is_file(message_id: str) -> bool:
    return message_id.startswith("F")


def channel_of(address: str) -> str:
    return address.partition(":")[0]


def thread_of(address: str, message_id: str | None) -> str | None:
    """The thread where an answer to this message belongs, or None for the top level."""
    return address.partition(":")[2] or (message_id or "").partition(":")[2] or None
