"""What a claim says, where it says it, and what a rule is."""
