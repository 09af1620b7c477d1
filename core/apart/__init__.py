"""Work whose appetite depends on its input, done in a short-lived child process."""
