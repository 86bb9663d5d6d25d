"""Numbers: correctly rounded digits, and simulation with its test of agreement."""
