"""The panel's Metrics tab, and the pinned metrics on its Car tab."""
