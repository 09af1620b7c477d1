"""Work that waits for a person or for a time."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, false

from core.db.columns import Id, JsonText, Str, UtcTime
from core.db.tables.base import metadata, numbered_table, partial_index, reference, required

cases = numbered_table(
    "cases",
    reference("conversation_id", "conversations", index=True),
    reference("thread_id", "conversations", unique=True),
    required("state", Str),
    required("reason", Str),
    required("by_staff", Boolean),
    required("summary", JsonText),  # the quotes on its card
    Column("holder_id", Str),
    Column("holder_name", Str),
    required("hinted", Boolean, default=False),  # only the first release reads it
    required("opened_at", UtcTime, index=True),
    Column("unanswered_since", UtcTime),
    Column("first_reply_at", UtcTime),
    Column("closed_at", UtcTime),
    required("deferred", Boolean, server_default=false()),
    partial_index("one_open_case", "conversation_id", where="closed_at IS NULL", unique=True),
)

confirmations = Table(
    "offers",
    metadata,
    Column("token", Str, primary_key=True),
    reference("conversation_id", "conversations", index=True),
    required("offered_to", Str),
    required("subject", Str),
    required("proposal", JsonText),
    required("text", Str),
    required("state", Str),
    required("shown_in_turn", Id),
    required("expires_at", UtcTime),
)

approvals = numbered_table(
    "approvals",
    reference("conversation_id", "conversations", index=True),
    reference("thread_id", "conversations", index=True),
    required("order_key", Str, index=True),
    required("change", JsonText),
    required("asked_by", Str),
    required("card", JsonText),
    required("state", Str),
    required("asked_at", UtcTime),
    Column("decided_by", Str),
    Column("decided_at", UtcTime),
    Column("unsent_replies", JsonText),  # staff's, by message id: the turn that holds each
    Column("questioned_at", UtcTime),  # when staff last wrote to the customer from its thread
    required("to_do", Boolean, server_default=false()),  # approved, and staff must still do it
    Column("done_by", Str),
    Column("done_at", UtcTime),
)

# A message to customers, kept only until its thread has heard whom it reached.
mailings = numbered_table(
    "mailings",
    reference("thread_id", "conversations"),
    required("made_at", UtcTime),
)

mailing_recipients = numbered_table(
    "mailing_recipients",
    reference("mailing_id", "mailings"),
    required("order_number", Str),
    Column("conversation_id", Id),  # leads nowhere once the customer is erased
    required("outcome", Str),
    Index(None, "mailing_id", "conversation_id"),
)

reminders = numbered_table(
    "reminders",
    reference("conversation_id", "conversations"),
    required("owner", Str, index=True),
    required("text", Str),
    required("due_at", UtcTime),
)

ratings = numbered_table(
    "ratings",
    reference("conversation_id", "conversations", index=True),
    required("asked_at", UtcTime, index=True),
    Column("good", Boolean),  # null until they answer
)

suggestions = numbered_table(
    "suggestions",
    reference("thread_id", "conversations", unique=True),
    required("question", Str),
    required("answer", Str),
    required("differs_from", Str),
    required("case_ids", JsonText),
    required("times", Integer),
    required("state", Str),
    required("made_at", UtcTime),
)

# The staff conversations that hold a customer's words, so that erasure can reach them.
disclosures = numbered_table(
    "traces",
    reference("account_id", "accounts", index=True),
    reference("conversation_id", "conversations"),
    Column("turn_id", Id),  # null when the whole conversation is about the customer
    required("made_at", UtcTime, index=True),
)

# Each file of orders or products that staff were sent.
workbooks = numbered_table(
    "workbooks",
    required("conversation_id", Id),
    required("turn_id", Id),
    required("asked_by", Str),
    required("is_whole_store", Boolean),
    Column("phones", JsonText),  # those in a list, until it is withdrawn
    required("made_at", UtcTime),
    Column("withdrawn_at", UtcTime),
)

periodic_jobs = Table(
    "chores",
    metadata,
    Column("name", Str, primary_key=True),
    required("free_at", Double),
)
