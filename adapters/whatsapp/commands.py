"""WhatsApp has no commands, so plain words stand for them."""

import re

from core.egypt.arabic import normalise
from core.wording import commands as words

_LONGEST = 60
_POLITENESS = set(normalise(words.POLITENESS).split())
_WANTING = re.compile("^عا[يو]ز[هة]? ")
_COMMANDS = {
    normalise(phrase): name
    for name, phrases in words.PLAIN_WORDS.items()
    for phrase in (*phrases, words.WITH_A_SLASH[name])
}


def command_in(text: str) -> str | None:
    """Only a whole message counts, since «وقف الأوردر» is about something else."""
    if len(text) > _LONGEST:
        return None
    said = " ".join(word for word in normalise(text).split() if word not in _POLITENESS)
    return _COMMANDS.get(_WANTING.sub("", said))
