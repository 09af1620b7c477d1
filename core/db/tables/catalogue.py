"""Products, policies, and the questions that the policies could not answer."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Index, LargeBinary, Table, false

from core.db.columns import Id, Money, Str, Tuples, UtcTime
from core.db.tables.base import metadata, reference, required, row_id

products = Table(
    "products",
    metadata,
    row_id(),  # keeps sizes in the owner's order
    required("key", Str, unique=True),
    required("name", Str),
    required("name_key", Str),  # shared by a product's variants
    required("price", Money),
    required("variant", Str),
    required("sku", Str),
    Column("stock", BigInteger),
    Column("in_stock", Boolean),
    required("description", Str),
    required("url", Str),
    required("aliases", Str),
    Column("sale_price", Money),
    Column("sale_until", Date),
    Column("lasting_sku", Str, index=True),
    required("category", Str, server_default=""),
    required("details", Str, server_default=""),
    required("product_id", Str, server_default=""),
    required("variant_id", Str, server_default=""),
    required("images", Tuples, server_default="[]"),
    required("extras", Tuples, server_default="[]"),
    Index(None, "name_key", "price"),
)

photos = Table(
    "photos",
    metadata,
    Column("key", Str, primary_key=True),
    required("source", Str),
    Column("digest", Str),  # of the folder's file
    Column("fetch_at", UtcTime),  # when its address may be asked again
    Column("data", LargeBinary),  # null while its address has only failed
)

# Apart from `products`, whose rows an import or a sync replaces.
staff_photos = Table(
    "staff_photos",
    metadata,
    row_id(),
    required("sku", Str, index=True),
    required("photo", Str),
)

stock_waits = Table(
    "stock_waits",
    metadata,
    row_id(),
    reference("conversation_id", "conversations", index=True),
    required("sku", Str, index=True),
    required("asked_at", UtcTime),
    required("is_due", Boolean, server_default=false()),  # its event has been posted
)

# As last imported, also where an answer from staff stands in for one.
policy_passages = Table(
    "policy_passages",
    metadata,
    row_id(),
    required("source", Str, index=True),
    required("title_key", Str),
    required("title", Str),
    required("text", Str),
    required("imported_at", UtcTime),
    Column("until", Date),
)

policy_answers = Table(
    "policy_answers",
    metadata,
    Column("title_key", Str, primary_key=True),
    required("title", Str),
    required("text", Str),
    required("set_by", Str),
    required("set_at", UtcTime),
)

unanswered_questions = Table(
    "unanswered_questions",
    metadata,
    row_id(),
    reference("conversation_id", "conversations", index=True),
    required("turn_id", Id),
    required("query", Str),
    required("asked_at", UtcTime, index=True),
)
