"""Where a conversation takes place: a chat, or one topic of a chat."""

from dataclasses import dataclass
from typing import Self

from telegram import MaybeInaccessibleMessage, Message


@dataclass(frozen=True)
class ChatAddress:
    chat_id: int
    topic_id: int | None = None

    @classmethod
    def of(cls, message: MaybeInaccessibleMessage) -> Self:
        # An ordinary chain of replies has a thread id too, but nothing can be sent to it.
        if isinstance(message, Message) and message.is_topic_message:
            return cls(message.chat.id, message.message_thread_id)
        return cls(message.chat.id)

    @classmethod
    def parse(cls, address: str) -> Self:
        chat, _, topic = address.partition(":")
        return cls(int(chat), int(topic) if topic else None)

    def __str__(self) -> str:
        return str(self.chat_id) if self.topic_id is None else f"{self.chat_id}:{self.topic_id}"
