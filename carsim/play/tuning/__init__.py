"""Editing a tune without a window: cars, undo, unsaved changes and what-if comparisons."""
