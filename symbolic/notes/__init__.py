"""Check the relations in a teacher's notes, line by line. TeX is never run."""
