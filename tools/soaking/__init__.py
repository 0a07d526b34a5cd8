"""The parts of tools/soak.py: what it drives through, and what it checks."""
