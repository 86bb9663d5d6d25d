"""Text and SymPy objects to trees, assumptions included."""
