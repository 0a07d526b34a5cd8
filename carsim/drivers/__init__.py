"""Whatever turns the state of a car into Controls."""
