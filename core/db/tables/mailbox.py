"""Who writes, where, and the messages on their way in and out."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    UniqueConstraint,
    false,
)

from core.db.columns import Id, JsonText, Str, UtcTime
from core.db.tables.base import metadata, numbered_table, partial_index, reference, required

accounts = numbered_table(
    "accounts",
    required("channel", Str),
    required("user_id", Str),
    required("name", Str),
    Column("phone", Str, index=True),  # only ever a verified one
    required("muted", Boolean, default=False),
    required("stopped_news", Boolean, default=False),
    Column("muted_phone", Str, index=True),  # a digest of the phone that it left while muted
    UniqueConstraint("channel", "user_id"),
)

conversations = numbered_table(
    "conversations",
    required("channel", Str),
    required("address", Str),
    required("audience", Str),
    # Null until the platform has given the conversation an address of its own.
    Column("listens_at", Str),
    reference("account_id", "accounts", nullable=True, index=True),
    Column("turn_awaiting_phone", Id),
    Column("open_until", UtcTime),  # null where a chat can always be answered
    # With the channel first, SQLite would look for due work by reading all its conversations.
    UniqueConstraint("listens_at", "channel"),
)

leases = numbered_table(
    "leases",
    reference("conversation_id", "conversations"),
    required("queue", Str),
    required("epoch", Id, default=0),
    required("free_at", Double, default=0),
    required("attempts", Integer, default=0),  # claims since one last ended well
    UniqueConstraint("conversation_id", "queue"),
)

files = numbered_table(
    "files",
    reference("conversation_id", "conversations", index=True),
    required("turn_id", Id, index=True),
    required("kind", Str),
    required("name", Str),
    required("saved_at", UtcTime),
    required("data", LargeBinary),
)

inbox = numbered_table(
    "inbox",
    reference("conversation_id", "conversations", nullable=True),  # erasure leaves only the key
    required("channel", Str),
    Column("key", Str),
    required("kind", Str),
    required("sender_id", Str),
    required("sender_name", Str),
    required("text", Str),
    Column("message_id", Str),
    required("action", Str),
    required("value", Str),
    Column("attachments", JsonText),
    Column("citations", JsonText),
    Column("event", JsonText),
    required("addressed", Boolean),
    Column("excess", Str),
    required("priority", SmallInteger, server_default="1"),
    required("heavy", Boolean, server_default=false()),
    required("created_at", UtcTime),
    required("due_at", UtcTime),
    Column("turn_id", Id, index=True),
    Column("settled_at", UtcTime),
    partial_index("inbox_settled", "settled_at", where="settled_at IS NOT NULL"),
    UniqueConstraint("channel", "key"),
    Index(None, "conversation_id", "message_id"),
    partial_index("inbox_due", "priority", "due_at", "id", where="settled_at IS NULL"),
    partial_index("inbox_waiting", "conversation_id", "due_at", "id", where="settled_at IS NULL"),
)

outbox = numbered_table(
    "outbox",
    reference("conversation_id", "conversations"),
    Column("turn_id", Id),
    Column("body", JsonText),  # null once erased
    Column("card", Str),
    Column("receipt", JsonText),
    required("priority", SmallInteger, server_default="1"),
    required("created_at", UtcTime),
    required("due_at", UtcTime),
    required("parts_sent", Integer, default=0),
    required("unconfirmed", Integer, default=0),  # sends of this part with no known outcome
    required("repeats", Integer, default=0),
    required("failures", Integer, default=0),
    Column("message_ids", JsonText),  # of the parts that were delivered
    Column("statuses", JsonText),  # what the platform has said of each of them since
    Column("outcome", Str),
    Column("cause", Str),
    Column("settled_at", UtcTime),
    Index(None, "conversation_id", "card"),
    partial_index("outbox_settled", "settled_at", where="settled_at IS NOT NULL"),
    partial_index("outbox_due", "priority", "due_at", "id", where="settled_at IS NULL"),
    partial_index("outbox_waiting", "conversation_id", "id", where="settled_at IS NULL"),
)

first_contacts = Table(
    "first_contacts",
    metadata,
    Column("phone", Str, primary_key=True),
    Column("channel", Str, primary_key=True),
    reference("conversation_id", "conversations", nullable=True, index=True),  # null as it starts
    Column("user_id", Str, index=True),  # whose phone it is, if a status has said
    required("made_at", UtcTime),
)

# Digests of the phones that had stopped notices when their accounts were erased.
stopped_phones = Table("stopped_phones", metadata, Column("digest", Str, primary_key=True))

# The chats that were sent a form in the last day. It has no reference, since erased ones count.
reached = Table(
    "reached",
    metadata,
    Column("channel", Str, primary_key=True),
    Column("conversation_id", Id, primary_key=True),
    required("last_at", UtcTime),
)

# Nobody's data: a message's id can hold a phone, so the key is a digest of it.
bills = Table(
    "bills",
    metadata,
    Column("key", Str, primary_key=True),
    required("billed", Boolean),
    required("made_at", UtcTime, index=True),
)

allowances = Table(
    "allowances",
    metadata,
    Column("key", Str, primary_key=True),  # a digest of an account with a minute, or with a day
    required("minute_began", UtcTime),  # when the row was made
    required("this_minute", Integer),
    required("today", Integer),
)
