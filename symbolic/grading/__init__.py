"""Mark students' answers, one at a time or for a whole class."""
