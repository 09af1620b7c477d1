"""WhatsApp has no commands, so plain words stand for them, on the way in and on the way out."""

import re

from core.egypt.arabic import normalise
from core.wording import commands as words

_LONGEST = 60
_POLITENESS = set(normalise(words.POLITENESS).split())
_WANTING = re.compile("^عا[يو]ز[هة]? ")
_COMMANDS = {
    normalise(phrase): name for name, phrases in words.PLAIN_WORDS.items() for phrase in phrases
}
_TYPED = re.compile(rf"(?P<by>بـ )?(?<![^\s«(*`])/(?P<name>{'|'.join(words.PLAIN_WORDS)})(?![\w/])")


def command_in(text: str) -> str | None:
    """Only a whole message counts, since «وقف الأوردر» is about something else."""
    if len(text) > _LONGEST:
        return None
    if (typed := _TYPED.fullmatch(text.strip().lower())) and not typed["by"]:
        return typed["name"]
    said = " ".join(word for word in normalise(text).split() if word not in _POLITENESS)
    return _COMMANDS.get(_WANTING.sub("", said))


def in_plain_words(text: str) -> str:
    def taught(typed: re.Match[str]) -> str:
        phrase = words.BY_TYPING if typed["by"] else words.TYPED
        return phrase.format(words=words.PLAIN_WORDS[typed["name"]][0])

    return _TYPED.sub(taught, text).replace(words.NAMED_BUTTON, words.THE_BUTTON)
