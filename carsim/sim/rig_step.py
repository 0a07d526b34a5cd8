"""The compiled calls by which `vehicle.py` steps its rig."""

from carsim.car import hosting
from carsim.car.body import per_inertia
from carsim.car.rig import Rig
from carsim.compiler import entry
from carsim.records import Array
from carsim.vector import along, axes_of, cross, load, store, times, to_local, to_world

RESTART, BEGIN, ADVANCE, LOOK = range(4)


@entry
def run(rigs: Array[Rig], call: int) -> int:
    """Runs one call on the rig, and returns how many rays it needs.

    LOOK advances only until the ground is known. All calls share one function, because separate
    functions would each compile the force laws again.
    """
    rig = rigs[0]
    if call == RESTART:
        hosting.restart(rig)
    elif call == BEGIN:
        hosting.begin_step(rig)
    elif call == LOOK:
        hosting.find_ground(rig, axes_of(rig.car.orientation))
    elif hosting.advance(rig) == 0:
        # PyBullet always adds the gyroscopic torque, -ω × Iω. Subtract it in advance.
        axes = axes_of(rig.host.orientation)
        spin = to_local(axes, load(rig.host.spin))
        torque = cross(spin, times(spin, load(rig.model.inertia)))
        store(
            rig.host.spin, to_world(axes, along(spin, per_inertia(rig.body, torque), rig.host.dt))
        )
    return rig.queued
