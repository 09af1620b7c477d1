"""Selling in the chat: from a priced basket to an order."""
