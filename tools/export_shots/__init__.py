"""The same moment of a drive, drawn in each engine."""
