"""The report as one Arabic page, which needs no other file and runs no script."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from bot.report import charts, units
from bot.report.markup import tag
from core.report import Report
from core.report.figures import Ending, Figures, percentile
from core.wording import report as words

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_number = "{:,}".format
_dollars = partial(units.dollars, pattern=words.DOLLARS)
_duration = partial(units.duration, patterns=(words.SECONDS, words.MINUTES, words.HOURS))


def render(report: Report, store_name: str) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{words.TITLE} {store_name}"),
        tag("style", files(__package__).joinpath("page.css").read_text(encoding="utf-8")),
    )
    period = words.PERIOD.format(first=_date(report.span.first), last=_date(report.span.last))
    header = tag("header", tag("b", store_name), tag("h1", words.TITLE), tag("p", period))
    parts = (
        _conversations,
        _customers,
        _cost,
        _bot,
        _staff,
        _ratings,
        _sold,
        _topics,
        _unanswered,
        _safeguards,
    )
    body = tag("body", header, tag("main", *(part(report) for part in parts)))
    page = tag("html", head, body, lang="ar", dir="rtl")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _conversations(report: Report) -> Element:
    total = report.total
    tiles = [_tile(words.ALL_CONVERSATIONS, _number(total.conversations))]
    for ending in Ending:
        label, meaning = words.ENDINGS[ending]
        tile = _tile(label, _number(total.endings[ending]), ending)
        tile.extend(tag("dd", note) for note in (units.percent(total.share(ending)), meaning))
        tiles.append(tile)
    stacks = {
        day: {ending.value: f.endings[ending] for ending in Ending} if f.conversations else {}
        for day, f in report.by_day.items()
    }
    chart = charts.by_day(words.PARTS_A_DAY, stacks)
    return _section(words.CONVERSATIONS, words.CONVERSATIONS_NOTE, tag("dl", *tiles), chart)


def _customers(report: Report) -> Element:
    tiles = tag(
        "dl",
        _tile(words.ALL_CUSTOMERS, _number(len(report.total.customers))),
        _tile(words.CONVERSATIONS_EACH, units.average(report.total.conversations_a_customer)),
    )
    chart = _plain(report, words.COUNT_A_DAY, lambda figures: len(figures.customers) or None)
    return _section(words.CUSTOMERS, words.CUSTOMERS_NOTE, tiles, chart)


def _sold(report: Report) -> Element:
    tiles = tag(
        "dl",
        _tile(words.SOLD_ORDERS, _number(report.total.chat_orders)),
        _tile(words.SOLD_TOTAL, _number(report.total.chat_pounds)),
    )
    chart = _plain(report, words.POUNDS_A_DAY, lambda figures: figures.chat_pounds or None)
    return _section(words.SOLD, words.SOLD_NOTE, tiles, chart)


def _bot(report: Report) -> Element:
    chart = _plain(report, words.SECONDS_A_DAY, lambda figures: percentile(figures.bot_waits, 50))
    tiles = tag("dl", *_waits(report.total.bot_waits))
    return _section(words.BOT_SPEED, words.BOT_SPEED_NOTE, tiles, chart)


def _staff(report: Report) -> Element:
    def minutes(figures: Figures) -> float | None:
        seconds = percentile(figures.staff_waits, 50)
        return seconds and seconds / 60

    total, chart = report.total, _plain(report, words.MINUTES_A_DAY, minutes)
    no_reply = words.OUT_OF.format(_number(total.cases_without_reply), _number(total.cases))
    tiles = tag("dl", *_waits(total.staff_waits), _tile(words.CASES_WITHOUT_REPLY, no_reply))
    return _section(words.STAFF_SPEED, words.STAFF_SPEED_NOTE, tiles, chart)


def _ratings(report: Report) -> Element:
    labels = {"solved": words.THUMBS_UP, "unhappy": words.THUMBS_DOWN, "silent": words.NOT_RATED}

    def thumbs(figures: Figures) -> dict[str, int]:
        given = {"solved": figures.thumbs_up, "unhappy": figures.thumbs_down}
        return given | {"silent": figures.ratings_asked - sum(given.values())}

    tiles = (_tile(labels[key], _number(n), key) for key, n in thumbs(report.total).items())
    stacks = {day: thumbs(f) if f.ratings_asked else {} for day, f in report.by_day.items()}
    chart = charts.by_day(words.PARTS_A_DAY, stacks)
    return _section(words.RATINGS, words.RATINGS_NOTE, tag("dl", *tiles), chart)


def _cost(report: Report) -> Element:
    tiles = tag(
        "dl",
        _tile(words.COST_IN_ALL, _dollars(report.total.dollars)),
        _tile(words.COST_EACH, _dollars(report.total.dollars_a_conversation)),
        _tile(words.CACHE, units.percent(report.total.cache_hit_rate)),
    )
    if billed := report.total.billed_messages:
        tiles.append(_tile(words.BILLED, _number(billed)))
    chart = _plain(report, words.DOLLARS_A_DAY, lambda figures: figures.dollars or None)
    return _section(words.COST, words.COST_NOTE, tiles, chart)


def _topics(report: Report) -> Element:
    counts = [(words.TOPIC_NAMES[topic], n) for topic, n in report.total.topics.most_common()]
    return _section(words.TOPICS, words.TOPICS_NOTE, charts.ranking(counts))


def _unanswered(report: Report) -> Element:
    counts = [(question.text, question.times) for question in report.commonest_unanswered]
    note = words.UNANSWERED_NOTE.format(total=_number(report.unanswered)) if counts else ""
    return _section(
        words.UNANSWERED, f"{note} {words.MAY_BE_PARTIAL}".strip(), charts.ranking(counts)
    )


def _safeguards(report: Report) -> Element:
    tiles = tag(
        "dl",
        _tile(words.STOPPED, _number(report.total.stopped_replies)),
        _tile(words.WITHOUT_MODEL, _number(report.total.replies_without_model)),
        _tile(words.APPROVALS, _number(report.total.approvals)),
    )
    return _section(words.SAFEGUARDS, words.SAFEGUARDS_NOTE, tiles)


def _waits(waits: Counter[float]) -> list[Element]:
    shares = {words.MEDIAN: 50, words.P90: 90}
    return [_tile(label, _duration(percentile(waits, share))) for label, share in shares.items()]


def _plain(report: Report, caption: str, measure: Callable[[Figures], float | None]) -> Element:
    amounts = {day: measure(figures) for day, figures in report.by_day.items()}
    stacks = {day: {} if amount is None else {"plain": amount} for day, amount in amounts.items()}
    return charts.by_day(caption, stacks)


def _section(title: str, note: str, *content: Element) -> Element:
    return tag("section", tag("h2", title), tag("p", note), *content)


def _tile(label: str, value: str, colour: str = "") -> Element:
    return tag("div", tag("dt", label, class_=colour), tag("dd", value, class_="value"))


def _date(day: date) -> str:
    return words.DATE.format(day=day.day, month=words.MONTHS[day.month - 1], year=day.year)
