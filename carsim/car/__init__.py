"""The car: its parameters, its state, and one module for each physical part."""
