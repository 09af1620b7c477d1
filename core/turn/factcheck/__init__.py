"""The fact check: no figure or link that the model made up reaches a customer.

`egypt.figures` finds them in a text, and `known` gathers those that have a source. `working` walks
through the reply's `amounts` and keeps a `tally`. An amount with no source has to be one of the
`totals` or `asides` that could come next, or the value of one of the reply's `equations`.
"""

from core.turn.factcheck.check import invented, of_answer, of_step

__all__ = ["invented", "of_answer", "of_step"]
