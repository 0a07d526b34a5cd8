"""Writes a translated program in each language."""
