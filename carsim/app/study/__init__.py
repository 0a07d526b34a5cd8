"""The window of a blind playtest."""
