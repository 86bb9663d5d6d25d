"""The child processes in which open-ended search runs."""
