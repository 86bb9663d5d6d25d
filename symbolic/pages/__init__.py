"""Documents as data, and each format that they are written in."""
