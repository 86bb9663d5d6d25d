"""Checked steps, the classroom rules that compute them, and verdicts for a reader."""
