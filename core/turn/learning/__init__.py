"""Learning from a closed case.

`exchange` reads what the two sides said, `drafting` has the model word it as a general question
and answer, and `screening` refuses a draft that is personal or that staff's words don't bear out.
"""

from core.turn.learning.drafting import Drafter

__all__ = ["Drafter"]
