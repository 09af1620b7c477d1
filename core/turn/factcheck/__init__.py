"""The fact check: no figure or link that the model made up reaches a customer."""

from core.turn.factcheck.check import checked_results, correction, invented

__all__ = ["checked_results", "correction", "invented"]
