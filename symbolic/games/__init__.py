"""A user's game, written as a plain function: solved exactly, derived and simulated."""
