"""The files that the tutorial starts from, for a reader who has none of their own."""
