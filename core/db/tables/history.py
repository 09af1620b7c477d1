"""What was said, turn by turn, and what the model cost."""

from sqlalchemy import Column, Date, Integer, Table, UniqueConstraint

from core.db.columns import Id, JsonText, Str, UtcTime
from core.db.tables.base import metadata, numbered_table, reference, required

turns = numbered_table(
    "turns",
    reference("conversation_id", "conversations"),
    required("number", Integer),
    required("kind", Str),  # of its first message
    required("asked_at", UtcTime),  # when that arrived
    required("started_at", UtcTime, index=True),
    required("recorded_messages", Integer, default=0),  # of those it took, how many have entries
    required("discarded_drafts", Integer, default=0),  # overtaken by newer messages
    required("stopped_drafts", Integer, default=0),  # by the fact check
    Column("announcements", JsonText),  # what code will say when the turn ends
    Column("finished_at", UtcTime),
    Column("outcome", Str),
    Column("cause", Str),
    Column("tools", Str),  # the names of those it called or was spared, separated by spaces
    UniqueConstraint("conversation_id", "number"),
)

entries = numbered_table(
    "entries",
    reference("turn_id", "turns", index=True),
    required("author", Str),
    required("blocks", JsonText),
)

model_calls = numbered_table(
    "model_calls",
    # No foreign key: what was spent stays on record when a conversation is deleted.
    required("turn_id", Id, index=True),
    required("made_at", UtcTime, index=True),
    required("model", Str),
    Column("stop_reason", Str),
    required("input_tokens", Integer),
    required("cache_write_tokens", Integer),
    required("cache_read_tokens", Integer),
    required("output_tokens", Integer),
    required("microdollars", Id),
    required("milliseconds", Integer),
)

spending = Table(
    "spending",
    metadata,
    Column("day", Date, primary_key=True),  # Cairo's
    Column("process", Str, key="spender", primary_key=True),  # a digest that lasts the day
    required("microdollars", Id),
    Column("conversation_id", Id),  # their latest, which may have been erased
)
