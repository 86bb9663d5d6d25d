"""Answers to a question typed as a formula: verdicts, worked solutions and recurrences."""
