"""What Slack demands of a message, and what a reader sees of one."""

import json
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
_RUN_CONTENT = {"text": "text", "link": "url"}


class SlackError(Exception):
    """Answered as `{"ok": false, "error": name}`."""


def require(condition: object, error: str) -> None:
    if not condition:
        raise SlackError(error)


def check_message(args: Json, text_bytes: int) -> None:
    text, blocks = args.get("text") or "", args.get("blocks") or []
    require(not (args.get("markdown_text") and (text or blocks)), "markdown_text_conflict")
    require(text.strip() or blocks or args.get("markdown_text"), "no_text")
    require(len(text.encode()) <= text_bytes, "msg_too_long")
    require(len(blocks) <= 50 and all(map(_is_valid, blocks)), "invalid_blocks")
    markdown = sum(len(block["text"]) for block in blocks if block["type"] == "markdown")
    require(markdown <= 12_000, "msg_blocks_too_long")
    require(len(text) + sum(map(len, texts_in(blocks))) <= 13_200, "msg_blocks_too_long")


def check_home(view: Json) -> None:
    blocks = view["blocks"]
    require(view["type"] == "home" and len(blocks) <= 100, "invalid_arguments")
    # A `markdown` block is only for messages.
    require(all(b["type"] != "markdown" and _is_valid(b) for b in blocks), "invalid_arguments")
    require(len(json.dumps(view)) <= 250_000, "view_too_large")


def texts_in(node: Any) -> Iterator[str]:
    """Every string that these blocks show, in reading order."""
    if isinstance(node, list):
        for child in node:
            yield from texts_in(child)
    elif isinstance(node, dict):
        text = node.get("text") or node.get("url")
        yield from [text] if isinstance(text, str) else texts_in(text)
        yield from texts_in(node.get("elements"))


def _is_valid(block: Json) -> bool:
    match block:
        case {"type": "markdown", "text": str(text)}:
            return bool(text.strip())
        case {"type": "section", "text": {"type": "plain_text" | "mrkdwn", "text": str(text)}}:
            return 0 < len(text) <= 3_000
        case {"type": "header", "text": {"type": "plain_text", "text": str(text)}}:
            return 0 < len(text) <= 150
        case {"type": "rich_text", "elements": [_, *_] as elements}:
            return all(map(_is_valid_paragraph, elements))
        case {"type": "actions", "elements": [_, *_] as buttons} if all(map(_is_button, buttons)):
            return len({button["action_id"] for button in buttons}) == len(buttons) <= 25
    return False


def _is_valid_paragraph(paragraph: Json) -> bool:
    match paragraph:
        case {"type": "rich_text_section" | "rich_text_quote", "elements": [_, *_] as runs}:
            # Slack documents no limit here, so a section's is applied.
            return all(0 < len(run.get(_RUN_CONTENT.get(run["type"]), "")) <= 3_000 for run in runs)
    return False


def _is_button(element: Json) -> bool:
    match element:
        case {"type": "button", "text": {"type": "plain_text", "text": label}, "action_id": action}:
            return (
                0 < len(label) <= 75
                and 0 < len(action) <= 255
                and 0 < len(element.get("value", "none")) <= 2_000
                and element.get("style") in (None, "primary", "danger")
            )
    return False
