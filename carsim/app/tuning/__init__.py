"""The tuning panel, its live plots, and the what-if view."""
