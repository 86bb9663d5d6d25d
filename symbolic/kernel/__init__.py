"""The trusted part: it checks certificates and counterexamples, and alone makes verdicts."""
