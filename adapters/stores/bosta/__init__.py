"""Bosta, the courier. Nothing here writes to it."""

from adapters.stores.bosta.courier import Bosta

__all__ = ["Bosta"]
