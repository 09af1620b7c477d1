"""Reading rows in format 0001, which packed an event into two strings and left bodies untagged.

They are not migrated, since the old release goes on writing them until a deploy has replaced it.
"""

import json

from core import Json


def event(action: str, value: str, text: str) -> Json:
    case_id, _, message_id = value.partition(" ")
    relayed = {"case_id": case_id, "message_id": message_id}
    receipt = {"outcome": text or None}
    fields: dict[str, Json] = {
        "notice": {"text": text},
        "handoff_over": {"text": text},
        "order_news": {"order_key": value, "status": text},
        "reminder": {"reminder_id": value},
        "relay": relayed | {"text": text},
        "relay_file": relayed | {"file_id": text},
        "relay_sent": relayed | receipt,
        "case_posted": {"case_id": value} | receipt,
        "case_waiting": {"case_id": value},
        "approval_posted": {"approval_id": value} | receipt,
        "approval_waiting": {"approval_id": value, "order_number": text},
        "import": {"file_ids": value.split()},
        "note_order": {"live_id": value, "order_number": text},
        "farewell_sent": receipt,
    }
    found = json.loads(text) if action == "write_back" else fields.get(action, {})
    return {"action": action, **found}


def body(stored: Json) -> Json:
    tags = {"message": "rewrite", "delivered": "mark", "file_id": "upload", "message_ids": "delete"}
    return {"action": next((tags[field] for field in stored if field in tags), "send"), **stored}
