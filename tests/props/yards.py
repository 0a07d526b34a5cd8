"""Small gyms with props."""

import json

import numpy as np

from carsim import Controls
from carsim.world.gym_file import load_gym

FLOOR = '[[piece]]\ntype = "plane"\nsize = [3000, 3000]\n'
GAS = Controls(throttle=1)


def table(header, kind, position, **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    return "\n".join([f"[[{header}]]", f'type = "{kind}"', f"position = {position}", *lines, ""])


def prop(kind, position, mass_kg=20, **keys):
    return table("prop", kind, position, mass_kg=mass_kg, **keys)


def wall(x=20, across=10, high=5):
    return "".join(
        prop("box", [x, 0.5 - across / 2, 0.5 + row], repeat=across, step=[0, 1, 0])
        for row in range(high)
    )


def seesaw(x=15):
    """Its near end is down."""
    barrel = prop("barrel", [x, 0, 0.4], 400, size=[0.8, 0.8, 3], rotation_deg=[90, 0, 0])
    plank = prop("box", [x - 0.3, 0, 0.82], 300, size=[10, 3, 0.12], rotation_deg=[0, -8.5, 0])
    return barrel + plank


JUMBLE = (
    wall(12, 3, 2)
    + prop("barrel", [15, -0.5, 0.45], repeat=2, step=[0, 0.9, 0])
    + prop("cone", [8, 0.4, 0.45], 3)
    + prop("ball", [17, 0.3, 1], 15, radius_m=1)
)


def yard(folder, props, floor=FLOOR, name="yard"):
    path = folder / f"{name}.toml"
    path.write_text(floor + props, "utf-8")
    return load_gym(path)


def drive(sim, seconds, controls=Controls()):  # noqa: B008
    for _ in range(round(seconds * 120)):
        sim.step(controls)


def places(sim):
    return np.array([each.position for each in sim.props])
