"""How staff steer the assistant: what it knows, offers and does. Each change takes a press."""
