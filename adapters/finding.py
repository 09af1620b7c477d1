"""What a check of one part of the set-up found."""

from dataclasses import dataclass
from typing import Literal

from core.wording.controls import FIX, MARKS
from core.wording.importing import Text


@dataclass(frozen=True)
class Finding:
    """Shown in English in the terminal and the log, and in Arabic to staff. It holds no secret.

    The Arabic is for an owner who has a browser and no shell, so it is not a translation.
    """

    part: Text
    status: Literal["ok", "warning", "failed"]
    detail: Text
    fix: Text | None = None

    def __str__(self) -> str:
        line = f"{self.status}: {self.part.english}: {self.detail.english}"
        return f"{line} Fix: {self.fix.english}" if self.fix else line

    def in_arabic(self) -> str:
        line = f"{MARKS[self.status]} {self.part.arabic}: {self.detail.arabic}"
        return f"{line}\n{FIX.format(fix=self.fix.arabic)}" if self.fix else line


def try_later(english: str) -> Text:
    """The fix for a service that doesn't answer, where there is little that an owner can do."""
    return Text(english, "غالباً عطل مؤقت، فجرّبوا «فحص» كمان شوية. لو طوّل، كلّموا دعم الاستضافة.")
