"""The search for a tune that meets target metrics."""
