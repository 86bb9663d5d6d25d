"""Text to tree (LaTeX and plain), and tree to text (LaTeX, terminal, MathML and Typst)."""
