"""The written form: a frozen tree, its exact value, and conversion to and from SymPy."""
