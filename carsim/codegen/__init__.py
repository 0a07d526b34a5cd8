"""Exports a car to other engines: the translator, a back end for each language, and adapters."""
