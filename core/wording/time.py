"""Days and hours as they are said."""

WEEKDAYS = ("الاتنين", "التلات", "الأربع", "الخميس", "الجمعة", "السبت", "الحد")
NEAR_DAYS = {-1: "امبارح", 0: "النهارده", 1: "بكرة"}
DAY = "يوم {weekday} {day}/{month}"
HOUR = "الساعة {clock} {part}"
# Each part of the day, by the hour at which it starts.
PARTS = {0: "بالليل", 4: "الصبح", 12: "الضهر", 15: "العصر", 18: "بالليل"}
BY = "{day} قبل {hour}"


def in_days(count: int) -> str:
    """The noun agrees with its number: يوم، يومين، 3 أيام، 11 يوم."""
    noun = "أيام" if 3 <= count % 100 <= 10 else "يوم"
    return {1: "يوم", 2: "يومين"}.get(count, f"{count} {noun}")
