"""What a basket costs: its goods, the discounts that it gets, and its shipping."""
