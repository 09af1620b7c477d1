"""Turning a neutral message into the messages that Telegram takes."""

import unicodedata
from dataclasses import dataclass, replace

from telegram import (
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    MessageEntity,
    ReplyKeyboardMarkup,
    ReplyKeyboardRemove,
    ReplyParameters,
)
from telegramify_markdown import utf16_len

from adapters.markdown import render_markdown
from adapters.styled import Styled, TextSpan
from adapters.telegram.direction import right_to_left
from adapters.text import split_text
from core.mailbox.messages import Outgoing
from core.wording.commands import SHARE_CONTACT

MAX_LENGTH = 4096
MAX_ENTITIES = 100

_INVISIBLE_CATEGORIES = {"Zs", "Zl", "Zp", "Cc", "Cf"}

Keyboard = InlineKeyboardMarkup | ReplyKeyboardMarkup | ReplyKeyboardRemove


@dataclass(frozen=True)
class TelegramPart:
    text: str
    entities: tuple[MessageEntity, ...] = ()
    reply_to: ReplyParameters | None = None
    keyboard: Keyboard | None = None


def split_message(message: Outgoing) -> list[TelegramPart]:
    # Telegram refuses a blank message, and the keyboard may still need one to ride on.
    parts = [part for part in _cut(_compose(message)) if _is_visible(part.text)] or [
        TelegramPart("…")
    ]
    if message.reply_to:
        question = ReplyParameters(int(message.reply_to), allow_sending_without_reply=True)
        parts[0] = replace(parts[0], reply_to=question)
    parts[-1] = replace(parts[-1], keyboard=_keyboard(message))
    return parts


def _compose(message: Outgoing) -> Styled:
    whole = _render(message.text, markdown=message.markdown)
    for quote in message.quotes:
        if whole.text:
            whole += Styled("\n\n")
        whole += _render(quote.author).all_in(MessageEntity.BOLD) + Styled("\n")
        whole += _render(quote.text).all_in(MessageEntity.BLOCKQUOTE)
    return whole


def _render(text: str, *, markdown: bool = False) -> Styled:
    return right_to_left(render_markdown(text) if markdown else Styled(text))


def _cut(whole: Styled) -> list[TelegramPart]:
    # If there are too many styles, those that set someone's words apart are the ones to keep.
    spans = sorted(
        whole.spans, key=lambda span: (span.style != MessageEntity.BLOCKQUOTE, span.start)
    )
    parts, start = [], 0
    for piece in split_text(whole.text, MAX_LENGTH, utf16_len):
        end = start + utf16_len(piece)
        entities = (entity for span in spans if (entity := _clip(span, start, end)))
        parts.append(TelegramPart(piece, tuple(entities)[:MAX_ENTITIES]))
        start = end
    return parts


def _clip(span: TextSpan, start: int, end: int) -> MessageEntity | None:
    first, last = max(span.start, start), min(span.end, end)
    return MessageEntity(span.style, first - start, last - first) if first < last else None


def _is_visible(text: str) -> bool:
    return any(unicodedata.category(character) not in _INVISIBLE_CATEGORIES for character in text)


def _keyboard(message: Outgoing) -> Keyboard | None:
    if message.buttons:
        # One to a row, because Telegram shortens labels that share one.
        return InlineKeyboardMarkup.from_column(
            [
                InlineKeyboardButton(button.label, callback_data=f"{button.action}:{button.value}")
                for button in message.buttons
            ]
        )
    if message.contact_button == "show":
        share = KeyboardButton(SHARE_CONTACT, request_contact=True)
        return ReplyKeyboardMarkup.from_button(share, resize_keyboard=True, one_time_keyboard=True)
    if message.contact_button == "hide":
        return ReplyKeyboardRemove()
    return None
