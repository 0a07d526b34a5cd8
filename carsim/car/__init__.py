"""All that decides how a car drives. It knows no engine: `step.py` says what a host must do."""
