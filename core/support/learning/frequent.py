"""Putting to the owner a question that several customers asked, and that no policy answered."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from core.context import Desk
from core.db.database import Database
from core.db.tables.catalogue import unanswered_questions as questions
from core.egypt.arabic import normalise
from core.egypt.plurals import singulars
from core.mailbox import conversations
from core.store import profile, settings
from core.store.catalogue import policies
from core.support import support_channel
from core.support.customers import customer_of
from core.support.learning import suggestions

LEAST_CUSTOMERS = 3
_WITHIN = timedelta(days=14)
_MOST_READ = 300
_SEEN = "unanswered seen"

_Words = list[frozenset[str]]  # each with the singulars that it could stand for


@dataclass
class _Subject:
    words: _Words
    queries: dict[str, str] = field(default_factory=dict)  # each customer's first
    chats: list[int] = field(default_factory=list)

    def wording(self) -> str:
        """Only words that several customers used, so none is about one of them."""
        theirs = [_words(query) for query in self.queries.values()]
        wordings = Counter(
            " ".join(
                word
                for word in query.split()
                if sum(bool(_shared(_words(word), each)) for each in theirs) >= LEAST_CUSTOMERS
                and word.isalpha()
            )
            for query in self.queries.values()
        )
        return max(wordings, key=lambda text: (len(text.split()), wordings[text]))


async def ask_the_owner(db: Database, desk: Desk, now: datetime) -> None:
    if news := await db.read(_news, now):
        await db.write(_ask, desk, now, *news)


def _news(tx: Connection, now: datetime) -> tuple[str, list[_Subject]] | None:
    """The latest question's mark and the frequent subjects, if there is news and room for it."""
    latest = str(tx.scalar(select(func.max(questions.c.id))) or "")
    if latest == (settings.get(tx, _SEEN) or "") or not profile.load(tx).learn_from_staff:
        return None
    if not suggestions.has_room(tx, now):
        return None
    asker = customer_of(tx, questions.c.conversation_id)
    recent = (
        select(questions.c.query, questions.c.conversation_id, asker)
        .where(questions.c.asked_at > now - _WITHIN, asker.is_not(None))
        .order_by(questions.c.id.desc())
        .limit(_MOST_READ)
    )
    subjects: list[_Subject] = []
    for query, chat, customer in reversed(tx.execute(recent).all()):
        words = _words(query)
        if not (subject := next((s for s in subjects if _alike(s.words, words)), None)):
            subjects.append(subject := _Subject(words))
        if customer not in subject.queries:
            subject.queries[customer] = query
            subject.chats.append(chat)
    frequent = (each for each in subjects if len(each.queries) >= LEAST_CUSTOMERS)
    return latest, sorted(frequent, key=lambda each: -len(each.queries))


def _ask(tx: Connection, desk: Desk, now: datetime, latest: str, subjects: list[_Subject]) -> None:
    suggestions.lock(tx)
    asked = [_words(each.question) for each in suggestions.latest(tx)]
    answered = set(map(normalise, policies.titles(tx)))
    for subject in subjects:
        question = subject.wording()
        words = _words(question)
        is_known = any(_shared(words, each) == len(words) or _alike(words, each) for each in asked)
        if not words or is_known or normalise(question) in answered:
            continue
        if not suggestions.has_room(tx, now):
            return
        askers = [conversations.load(tx, chat) for chat in subject.chats[-LEAST_CUSTOMERS:]]
        thread_id = support_channel.thread_about(tx, desk, askers, now)
        suggestions.add(tx, thread_id, question, now, times=len(subject.queries))
        asked.append(words)
    settings.put(tx, _SEEN, latest)


def _words(text: str) -> _Words:
    return [frozenset(singulars(word)) for word in normalise(text).split()]


def _shared(ours: _Words, theirs: _Words) -> int:
    return sum(any(word & other for other in theirs) for word in ours)


def _alike(ours: _Words, theirs: _Words) -> bool:
    """They share two words, or the only one of a single word, and half of the longer's."""
    fewer, more = sorted((len(ours), len(theirs)))
    return _shared(ours, theirs) >= max(min(2, fewer), more / 2)
