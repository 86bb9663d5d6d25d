"""The normal form of an expression, its signs, and its size for large values."""
