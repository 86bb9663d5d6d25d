"""Worked solutions: a first course’s methods, each line proposed by SymPy and checked by the kernel."""
