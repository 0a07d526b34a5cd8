"""One module for each benchmark, and what they share."""
