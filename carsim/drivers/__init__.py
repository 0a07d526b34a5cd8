"""Drivers: code that turns the state of a car into Controls."""
