"""Erasing a customer's data when they ask, and everybody's when it is old."""
