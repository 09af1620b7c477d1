"""Naming what a message holds besides words, for staff and for the model."""

STICKER = "(ستيكر)"
CONTACT = "(كارت اتصال)"
BASKET = "(سلة من الكتالوج)"
AD, CATALOGUE = "إعلان", "الكتالوج"
POLL = "(تصويت)"
STORY = "(ستوري)"
GAME = "(لعبة)"
INVOICE = "(فاتورة)"
GIVEAWAY = "(مسابقة)"
PAID_MEDIA = "(صور أو فيديو بفلوس)"

_FILES = {"image": "صورة", "voice": "رسالة صوتية", "document": "ملف"}
_CITED = {"reply": "↩️ رد على رسالة", "forward": "↪️ رسالة محوّلة"}
_WRITERS = {"store": "المتجر", "sender": "العميل"}

# In a thread, in place of a customer's file.
FILE_TOO_LARGE = (
    "الملف «{name}» أكبر من {most} ميجا، فمقدرتش أجيبه. اطلبوا من العميل صور أو نسخة أصغر."
)
FILE_NOT_FETCHED = "مقدرتش أجيب الملف «{name}» من محادثة العميل. اطلبوا يتبعت تاني."


def file_label(kind: str, name: str) -> str:
    return f"({_FILES[kind]}: {name})" if name and kind == "document" else f"({_FILES[kind]})"


def citation_label(kind: str, whose: str, author: str) -> str:
    """Anyone can choose a name, so one that the platform doesn't vouch for is in quotes."""
    writer = _WRITERS.get(whose) or (author and f"«{author}»")
    return f"{_CITED[kind]} من {writer}" if writer else _CITED[kind]
