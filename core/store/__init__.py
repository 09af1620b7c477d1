"""The store's own facts and their rules: orders, the catalogue, shipping and its profile."""
