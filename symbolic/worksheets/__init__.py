"""Numbered exercises made from derivations, and their answer keys."""
