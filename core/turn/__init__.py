"""One message, from its lease to the outbox. Start at `worker.py`."""
