"""Reads the laws, which are written in a subset of Python, into a typed program."""
