"""Files that keep a run."""
