"""What is wrong in a file, where, and how to mend it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.store.sync.questions import Question
from core.wording.importing import Text


class Unreadable(Exception):
    """A file, sheet or cell that can't be used. Whoever catches it knows which one it was."""

    def __init__(
        self,
        text: Text,
        *,
        row: int = 0,
        column: str = "",
        question: Question | None = None,
        **facts: object,
    ) -> None:
        self.question = question  # whose answer would mend it
        self.text, self.row, self.column, self.facts = text, row, column, facts

    def at(self, file: str, tab: str = "", *, is_warning: bool = False) -> "Problem":
        return Problem(self.text, file, tab, self.row, self.column, self.facts, None, is_warning)


@dataclass(frozen=True, slots=True)
class Problem:
    text: Text
    file: str = ""
    tab: str = ""
    row: int = 0
    column: str = ""
    facts: Mapping[str, object] = field(default_factory=dict)
    consequence: Text | None = None
    is_warning: bool = False


def quoted(text: str, most: int = 100) -> str:
    """A file's text can neither start a line of ours nor command the terminal."""
    shown = "".join(char if char.isprintable() else " " for char in text[:most])
    return shown + "…" * (len(text) > most)
