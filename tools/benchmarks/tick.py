"""A tick of a slalom, set from Python and read back, beside three other vehicles."""

import math
import struct
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import best_us, paired_us, row
from carsim import Controls, Simulation, Start
from carsim.units import TICK_S

TICKS = 1200
STEERING = [0.5 * math.sin(math.tau * tick * TICK_S / 2.5) for tick in range(TICKS)]


def measure() -> None:
    for cars in (1, 16):
        with ExitStack() as stack:
            jobs = {"carsim": _carsim(cars, stack), "BulletVehicle": _bullet_vehicle(cars)}
            if cars == 1:
                jobs["PyBullet racecar"] = _racecar(stack)
            times = best_us(jobs, TICKS)
        for name, time_us in times.items():
            row(f"{name}, {cars} car(s)", time_us, "µs a tick", time_us / times["BulletVehicle"])
    with ExitStack() as stack:
        peer_us, ratio = paired_us(_rocketsim(), _carsim_with_state(stack), TICKS, 60)
    row("RocketSim: controls, a step and the state", peer_us, "µs a tick", 1.0)
    row("carsim: the same", peer_us * ratio, "µs a tick", ratio)


def _carsim_with_state(stack: ExitStack) -> Callable[[], None]:
    sim = stack.enter_context(Simulation("flat", start=Start(velocity=(20, 0, 0))))
    mark = sim.snapshot()

    def job() -> None:
        sim.restore(mark)
        for steer in STEERING:
            sim.step(Controls(throttle=0.3, steer=steer))
            _ = sim.state.x_m

    return job


def rocketsim_car() -> tuple[Any, Any, Any]:
    """RocketSim's arena, a car in it, and a state to start from."""
    import RocketSim

    with TemporaryDirectory() as folder:
        # It needs a mesh. One triangle out of the way leaves its own floor to drive on.
        mesh = Path(folder, "soccar", "any.cmf")
        mesh.parent.mkdir()
        mesh.write_bytes(struct.pack("<5i9f", 1, 3, 0, 1, 2, 70, 90, 35, 71, 90, 35, 70, 91, 35))
        RocketSim.init(folder)
    arena = RocketSim.Arena(RocketSim.GameMode.SOCCAR)
    start = RocketSim.CarState(pos=RocketSim.Vec(-3000, 0, 17))
    return arena, arena.add_car(RocketSim.Team.BLUE), start


def _rocketsim() -> Callable[[], None]:
    import RocketSim

    arena, car, start = rocketsim_car()

    def job() -> None:
        car.set_state(start)
        for steer in STEERING:
            car.set_controls(RocketSim.CarControls(throttle=0.03, steer=steer))
            arena.step(1)
            _ = car.get_state().pos.x

    return job


def _carsim(cars: int, stack: ExitStack) -> Callable[[], None]:
    sim = stack.enter_context(Simulation("flat", cars=cars, start=Start(velocity=(20, 0, 0))))
    sim.cars["position"][:, 1] = [20.0 * number for number in range(cars)]
    mark, positions = sim.snapshot(), sim.cars["position"]

    def job() -> None:
        sim.restore(mark)
        for steer in STEERING:
            sim.step(*[Controls(0.3, steer=steer) for _ in range(cars)])
            positions.tolist()

    return job


def _bullet_vehicle(cars: int) -> Callable[[], None]:
    from panda3d import bullet, core

    world, root = bullet.BulletWorld(), core.NodePath("root")
    world.set_gravity(core.Vec3(0, 0, -9.81))
    ground = bullet.BulletRigidBodyNode("ground")
    ground.add_shape(bullet.BulletPlaneShape(core.Vec3(0, 0, 1), 0))
    world.attach(ground)
    fleet = []
    for _ in range(cars):
        body = bullet.BulletRigidBodyNode("car")
        body.add_shape(bullet.BulletBoxShape(core.Vec3(0.9, 2.1, 0.3)))
        body.set_mass(1200)
        body.set_deactivation_enabled(False)
        world.attach(body)
        vehicle = bullet.BulletVehicle(world, body)
        vehicle.set_coordinate_system(bullet.ZUp)
        world.attach(vehicle)
        for x, y in ((-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3)):
            wheel = vehicle.create_wheel()
            wheel.set_chassis_connection_point_cs(core.Point3(x, y, 0))
            wheel.set_wheel_direction_cs(core.Vec3(0, 0, -1))
            wheel.set_wheel_axle_cs(core.Vec3(1, 0, 0))
            wheel.set_wheel_radius(0.34)
            wheel.set_suspension_stiffness(32)
            wheel.set_wheels_damping_relaxation(3)
            wheel.set_wheels_damping_compression(3)
            wheel.set_roll_influence(0.1)
        fleet.append((root.attach_new_node(body), vehicle))

    def job() -> None:
        for number, (path, _) in enumerate(fleet):
            path.set_pos_hpr(20.0 * number, 0, 0.66, 0, 0, 0)
            path.node().set_linear_velocity(core.Vec3(0, 20, 0))
            path.node().set_angular_velocity(core.Vec3(0, 0, 0))
        for steer in STEERING:
            for _, vehicle in fleet:
                vehicle.set_steering_value(7 * steer, 0)
                vehicle.set_steering_value(7 * steer, 1)
                vehicle.apply_engine_force(300, 2)
                vehicle.apply_engine_force(300, 3)
            world.do_physics(TICK_S, 0)
            for path, _ in fleet:
                path.get_pos()

    return job


def _racecar(stack: ExitStack) -> Callable[[], None]:
    import pybullet
    import pybullet_data

    on = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
    stack.callback(pybullet.disconnect, **on)
    pybullet.setAdditionalSearchPath(pybullet_data.getDataPath(), **on)
    pybullet.setGravity(0, 0, -9.81, **on)
    pybullet.setTimeStep(TICK_S, **on)
    pybullet.loadURDF("plane.urdf", **on)
    car = pybullet.loadURDF("racecar/racecar.urdf", **on)
    control = pybullet.setJointMotorControlArray

    def job() -> None:
        pybullet.resetBasePositionAndOrientation(car, (0, 0, 0), (0, 0, 0, 1), **on)
        for steer in STEERING:
            control(car, (2, 3), pybullet.VELOCITY_CONTROL, targetVelocities=(20, 20), **on)
            control(car, (4, 6), pybullet.POSITION_CONTROL, targetPositions=(steer, steer), **on)
            pybullet.stepSimulation(**on)
            pybullet.getBasePositionAndOrientation(car, **on)

    return job
