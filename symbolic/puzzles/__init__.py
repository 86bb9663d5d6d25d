"""The three built-in puzzles, written with the public rules."""
