"""Checking the database, and the store in it."""

from sqlalchemy.exc import DatabaseError

from adapters.finding import Finding
from core.db import migrate
from core.db.database import Database, DatabaseUnavailable, WriteRefused, try_writing
from core.store import counts
from core.wording.importing import Text

DATABASE = Text("Database", "قاعدة البيانات")
_STORE = Text("Store", "بيانات المتجر")

_FIX_DATABASE = Text(
    "Check DATABASE_URL, and that the database is running.",
    "اتأكدوا من صفحة الاستضافة إنها شغالة ومش مليانة، وإن عنوانها هو اللي في خانة DATABASE_URL.",
)
_FIX_ROOM = Text(
    "Give it more room, or make it writable. Hader then goes on by itself.",
    "زوّدوا مساحتها من صفحة الاستضافة، أو اسألوا الاستضافة ليه مقفولة. البوت هيكمّل بعدها لوحده.",
)
_FIX_MIGRATE = Text(
    "Run `hader migrate`. `hader serve` also does it.",
    "اعملوا Restart من صفحة الاستضافة، وهتتحدّث لوحدها.",
)
_FIX_LOAD = Text(
    "Load it with `hader import`, or try the sample store with --sample.",
    "ابعتوا لي الشيت على الخاص، وأكّدوا بعد المعاينة.",
)
_FIX_NO_ORDERS = Text(
    _FIX_LOAD.english, f"لو موقعكم مربوط، هتوصل منه لوحدها. لو لأ، {_FIX_LOAD.arabic}"
)
_FIX_STORE_PHONE = Text(
    "Set `phone` in store.toml.", "ابعتوا لي «رقم المتجر» وبعدها الرقم، وأكّدوا من الزرار."
)
_FIX_PHONES = Text(
    "Correct the phones at the source.", "صحّحوا الأرقام في موقعكم، أو في الشيت وابعتوه تاني."
)


async def check(db: Database) -> list[Finding]:
    try:
        is_current = await db.read(migrate.is_current)
        if is_current:
            await db.write(try_writing)
    except WriteRefused as error:
        detail = Text(f"It refuses writes, since {error}.", "مليانة، أو مقفولة للقراية بس.")
        return [Finding(DATABASE, "failed", detail, _FIX_ROOM)]
    except (DatabaseUnavailable, DatabaseError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        detail = Text(f"It can't be used: {cause}.", "مش قادر أستخدمها.")
        return [Finding(DATABASE, "failed", detail, _FIX_DATABASE)]
    except migrate.NewerDatabase as error:
        detail = Text(str(error), "اتعملت بنسخة أحدث من البرنامج ده، فاطلبوا من حد تقني يحدّثه.")
        return [Finding(DATABASE, "failed", detail)]
    if not is_current:
        detail = Text("It has migrations to run.", "محتاجة تحديث.")
        return [Finding(DATABASE, "warning", detail, _FIX_MIGRATE)]
    kind = "SQLite" if db.is_sqlite else "PostgreSQL"
    working = Finding(DATABASE, "ok", Text(f"{kind}, fully migrated.", "شغالة."))
    return [working, *_store(await db.read(counts.of_store))]


def _store(held: counts.StoreCounts) -> list[Finding]:
    if not held.orders:
        detail = Text("There are no orders.", "لسه مفيش أوردرات.")
        return [Finding(_STORE, "warning", detail, _FIX_NO_ORDERS)]
    kind = (
        Text("The sample store", "ده المتجر التجريبي")
        if held.is_sample
        else Text("Your store", "موجودة")
    )
    detail = Text(
        f"{kind.english}: {held.orders} orders, {held.rates} rates.",
        f"{kind.arabic}، وعدد الأوردرات {held.orders}، وعدد أسعار الشحن {held.rates}.",
    )
    findings = [Finding(_STORE, "ok", detail)]
    if not held.has_phone:
        detail = Text(
            "It has no phone to give customers when the bot can't help.",
            "مفيش رقم تليفون أدّيه للعملاء لما معرفش أساعدهم.",
        )
        findings.append(Finding(_STORE, "warning", detail, _FIX_STORE_PHONE))
    if not held.rates:
        detail = Text("There are no shipping prices.", "مفيش أسعار شحن.")
        findings.append(Finding(_STORE, "warning", detail, _FIX_LOAD))
    if unseen := held.orders - held.orders_with_phone:
        detail = Text(
            f"{unseen} orders have no usable phone, so their customers can't see them.",
            f"في أوردرات من غير رقم موبايل سليم، فأصحابها مش هيعرفوا يتابعوها. عددها {unseen}.",
        )
        findings.append(Finding(_STORE, "warning", detail, _FIX_PHONES))
    return findings
