"""The tuning bench: the panel, its live plots, and what-if."""
