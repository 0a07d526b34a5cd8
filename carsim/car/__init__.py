"""Everything that decides how a car drives.

It depends on no physics engine. `step.py` lists what the host (the engine around it) must do.
"""
