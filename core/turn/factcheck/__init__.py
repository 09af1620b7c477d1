"""The fact check: no figure or link that the model made up reaches a customer."""

from core.turn.factcheck.check import invented, of_answer, of_step

__all__ = ["invented", "of_answer", "of_step"]
