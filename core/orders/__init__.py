"""What people ask of an order, and hear about it."""
