"""A voice for each source of sound. Each adds one block to the mix, and keeps its own state."""
