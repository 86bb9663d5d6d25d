"""Trees to boxes, boxes to each format, and trees to SymPy."""
