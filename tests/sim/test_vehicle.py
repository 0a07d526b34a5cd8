"""The car in a PyBullet world that the test owns."""

import math

import pytest
from pytest import approx

from carsim import CarsimError, Controls, InputError, Simulation, Start, Vehicle
from carsim.car.tune import presets
from carsim.sim.bullet import pybullet


class World:
    def __init__(self, hz=120, gravity=(0, 0, -9.81), floor=True):
        self.client, self.hz = pybullet.connect(pybullet.DIRECT), hz
        self.on = {"physicsClientId": self.client}
        pybullet.setGravity(*gravity, **self.on)
        pybullet.setTimeStep(1 / hz, **self.on)
        if floor:
            up = [-part / math.hypot(*gravity) for part in gravity]
            shape = pybullet.createCollisionShape(pybullet.GEOM_PLANE, planeNormal=up, **self.on)
            self.floor = pybullet.createMultiBody(0, shape, **self.on)

    def box(self, half, position, mass_kg=0, rigid=False):
        shape = pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=half, **self.on)
        body = pybullet.createMultiBody(
            mass_kg, shape, basePosition=position, useMaximalCoordinates=rigid, **self.on
        )
        pybullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, **self.on)
        return body

    def position(self, body):
        return pybullet.getBasePositionAndOrientation(body, **self.on)[0]

    def velocity(self, body):
        return pybullet.getBaseVelocity(body, **self.on)[0]

    def drive(self, seconds, cars, before=lambda time_s: None):
        """`cars` gives each car's controls, or a function of the time that does."""
        for step in range(round(seconds * self.hz)):
            before(step / self.hz)
            for car, controls in cars.items():
                car.step(controls(step / self.hz) if callable(controls) else controls)
            pybullet.stepSimulation(**self.on)


@pytest.fixture
def make_world():
    worlds = []
    yield lambda *args, **options: worlds.append(World(*args, **options)) or worlds[-1]
    for world in worlds:
        if pybullet.isConnected(world.client):
            pybullet.disconnect(world.client)


def slalom(time_s):
    time_s = math.floor(time_s * 60 + 1e-6) / 60  # so that every rate gets the same steering
    return Controls(throttle=0.5, steer=0.4 * math.sin(math.tau * time_s / 2.5))


def drift(time_s):
    time_s += 1e-6
    if time_s < 4:
        return Controls(throttle=1)
    return Controls(throttle=0.7, handbrake=float(time_s < 4.4), steer=-0.8 if time_s < 7 else 0)


@pytest.mark.parametrize("hz", [60, 120, 240])
@pytest.mark.parametrize("controls", [slalom, drift])
@pytest.mark.parametrize("preset", presets())
def test_it_ends_where_a_simulation_does(make_world, preset, controls, hz):
    with Simulation("flat", preset) as sim:
        for tick in range(1200):
            sim.step(controls(tick / 120))
    world = make_world(hz)
    car = Vehicle(world.client, preset)
    world.drive(10, {car: controls})
    ours, theirs = sim.state, car.state
    apart_m = math.hypot(ours.x_m - theirs.x_m, ours.y_m - theirs.y_m)
    assert ours.distance_m > 50 and apart_m < 1e-4 * ours.distance_m
    assert (theirs.tick, theirs.time_s) == (10 * hz, approx(10))


def test_it_stands_settled_on_its_point_facing_its_yaw(make_world):
    world = make_world()
    world.box((5, 5, 1), (20, 7, 1))
    car = Vehicle(world.client, "stunt", position=(20, 7, 2), yaw_deg=120)
    before = car.state
    world.drive(1, {car: Controls()})
    assert (before.x_m, before.y_m, before.yaw_deg, before.grounded) == approx((20, 7, 120, 4))
    assert world.position(car.body) == approx((20, 7, before.z_m), abs=2e-3)
    assert car.state.fl_load_n == approx(1200 * 9.81 / 4, rel=0.01)


@pytest.mark.parametrize("gravity", [(0, 0, -1.62), (0, 0, -20), (0, -9.81, 0)])
def test_it_falls_and_drives_under_the_worlds_gravity(make_world, gravity):
    pull = math.hypot(*gravity)
    world = make_world(gravity=gravity)
    high = [-50 * part / pull for part in gravity]
    falling = Vehicle(world.client, position=high, overrides={"aero.drag": 0})
    driving = Vehicle(world.client, position=(20, 0, 0))
    world.drive(1, {falling: Controls(), driving: Controls(throttle=1)})
    assert world.velocity(falling.body) == approx(gravity, abs=1e-6)
    assert driving.state.vx_mps == approx(10, abs=1) and driving.state.grounded


@pytest.mark.parametrize("preset", ["arcade", "realistic"])
@pytest.mark.parametrize("rigid", [False, True])
def test_it_rides_a_platform_that_moves_and_rises_then_drives_on_it(make_world, preset, rigid):
    world = make_world(floor=False)
    platform = world.box((60, 8, 0.5), (0, 0, -0.5), 1e7, rigid)
    car = Vehicle(world.client, preset)

    def move(time_s):
        speed = min(time_s, 4)
        velocity = (speed, -0.5 * speed, 0.25 * speed + 9.81 / 120)
        pybullet.resetBaseVelocity(platform, velocity, (0, 0, 0), **world.on)

    def on_platform():
        return [a - b for a, b in zip(*map(world.position, (car.body, platform)), strict=True)]

    parked = on_platform()
    world.drive(6, {car: Controls(brake=1)}, move)
    assert world.position(platform) == approx((16, -8, 3.5), abs=0.1)
    assert on_platform() == approx(parked, abs=0.1)
    assert (car.state.forward_mps, car.state.vx_mps) == approx((0, 4), abs=0.01)
    world.drive(2, {car: Controls(throttle=0.5)}, lambda _: move(4))
    with Simulation("flat", preset) as sim:
        for _ in range(240):
            sim.step(Controls(throttle=0.5))
    assert on_platform()[:2] == approx([sim.state.x_m, 0], abs=0.15)


@pytest.mark.parametrize("rigid", [False, True])
def test_its_wheels_push_back_on_what_they_stand_on(make_world, rigid):
    world = make_world()
    raft = world.box((30, 4, 0.25), (0, 0, 0.25), 6000, rigid)
    pybullet.changeDynamics(raft, -1, lateralFriction=0, **world.on)
    car = Vehicle(world.client, position=(0, 0, 0.5), yaw_deg=180, overrides={"aero.drag": 0})
    world.drive(1, {car: Controls(throttle=1)})
    assert world.velocity(car.body)[0] < -5
    assert 6000 * world.velocity(raft)[0] == approx(-1200 * world.velocity(car.body)[0], rel=0.02)
    loads = pybullet.getContactPoints(raft, world.floor, **world.on)
    assert sum(contact[9] for contact in loads) == approx(7200 * 9.81, rel=0.02)


@pytest.mark.parametrize("mass_kg", [1, 20, 300])
def test_it_crosses_a_loose_plank_of_any_mass_without_throwing_it(make_world, mass_kg):
    world = make_world()
    plank = world.box((1.5, 1.5, 0.03), (8, 0, 0.03), mass_kg)
    car, fastest = Vehicle(world.client), []
    watch = lambda _: fastest.append(math.hypot(*world.velocity(plank)))  # noqa: E731
    world.drive(3, {car: Controls(throttle=0.6)}, watch)
    assert car.state.x_m > 15 and abs(car.state.y_m) < 0.5 and max(fastest) < 3


def test_it_pushes_a_box_and_is_slowed_by_its_mass(make_world):
    ends = []
    for mass_kg in (50, 800):
        world = make_world()
        box = world.box((0.6, 1.5, 0.6), (4, 0, 0.6), mass_kg)
        car = Vehicle(world.client)
        world.drive(3, {car: Controls(throttle=0.7)})
        assert world.position(box)[0] > car.state.x_m + 2 > 8
        ends.append(car.state.x_m)
    assert ends[0] > ends[1] + 3


@pytest.mark.parametrize(("first", "second"), [("kart", "truck"), ("truck", "rocket")])
def test_a_new_size_gets_its_own_hull(make_world, first, second):
    world = make_world()
    world.box((1, 9, 3), (11, 0, 3))
    car = Vehicle(world.client, first)
    car.step()
    car.set_tune(second)
    world.drive(5, {car: Controls(throttle=0.25)})
    assert car.state.x_m == approx(10 - car.tune.number("body.length_m") / 2, abs=0.2)
    assert car.state.grounded == 4 and pybullet.getNumBodies(world.client) == 3


def test_it_rolls_up_a_kerb_and_over_a_gap(make_world):
    world = make_world()
    for middle in (20, 40.05):
        world.box((10, 5, 0.06), (middle, 0, 0.06))
    car, loads = Vehicle(world.client), []
    watch = lambda _: loads.append(car.state.fl_load_n) if car.state.x_m > 22 else None  # noqa: E731
    world.drive(6, {car: Controls(throttle=0.25)}, watch)
    assert 32 < car.state.x_m < 48 and car.state.fl_ground_z_m == approx(0.12, abs=0.005)
    assert min(loads) > 0.8 * max(loads)


def test_several_share_a_world_with_their_own_tunes_and_surfaces(make_world):
    world = make_world()
    ice = world.box((60, 3, 0.01), (50, 20, 0.01))
    cars = [
        Vehicle(world.client, name, position=(0, y, 0), surfaces={ice: "Ice"})
        for name, y in (("arcade", 0), ("realistic", 10), ("arcade", 20))
    ]
    world.drive(3, dict.fromkeys(cars, Controls(throttle=1)))
    for car, name in zip(cars[:2], ("arcade", "realistic"), strict=True):
        with Simulation("flat", name) as sim:
            for _ in range(360):
                sim.step(Controls(throttle=1))
        assert car.state.x_m == approx(sim.state.x_m, abs=0.01)
    assert cars[2].state.fl_surface == "ice" and cars[2].state.x_m < 0.5 * cars[0].state.x_m


def test_it_leaves_the_world_as_it_was_and_looking_changes_nothing(make_world):
    ends = []
    for look in (False, True):
        world = make_world(240)
        ball = world.box((1, 1, 1), (0, 30, 50), 1)
        settings = pybullet.getPhysicsEngineParameters(world.client)
        with Vehicle(world.client) as car:
            car.step(Controls(throttle=1))
            assert world.position(ball) == (0, 30, 50)
            world.drive(1, {car: slalom}, lambda _, car=car, look=look: look and car.state)
            ends.append(car.state)
        assert pybullet.getPhysicsEngineParameters(world.client) == settings
        assert pybullet.getNumBodies(world.client) == 2
    assert ends[0] == ends[1]


def test_a_flight_turns_as_in_a_simulation(make_world):
    controls = Controls(air_roll=0.5, air_pitch=0.3, air_yaw=0.2)
    world = make_world(floor=False)
    car = Vehicle(world.client, "stunt")
    world.drive(1, {car: controls})
    with Simulation("flat", "stunt", start=Start(at=(0, 0, 50))) as sim:
        for _ in range(120):
            sim.step(controls)
    for name in ("roll_deg", "pitch_deg", "yaw_deg"):
        assert getattr(car.state, name) == approx(getattr(sim.state, name), abs=0.5)


@pytest.mark.parametrize("ending", ["close", "disconnect", "reconnect", "reset"])
def test_every_method_says_when_the_car_is_gone(make_world, ending):
    world = make_world()
    car = Vehicle(world.client)
    if ending == "close":
        car.close()
    elif ending == "reset":
        pybullet.resetSimulation(physicsClientId=world.client)
    else:
        pybullet.disconnect(world.client)
    if ending == "reconnect":  # which gives the same ids to another client and another car
        assert Vehicle(make_world().client).body == car.body
    for act in (
        car.step,
        lambda: car.state,
        lambda: car.set("grip.bias", 0.1),
        lambda: car.set_tune("drift"),
        lambda: car.set_surface(0, "ice"),
        lambda: car.place((0, 0, 0)),
    ):
        with pytest.raises(CarsimError, match=r"closed|not connected|is gone"):
            act()
    car.close()
    assert ending != "reconnect" or pybullet.getNumBodies(world.client) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"car": "drfit"}, 'Did you mean "drift"'),
        ({"position": (0, math.nan, 0)}, '"position" must be three numbers'),
        ({"position": (1, 2)}, '"position" must be three numbers'),
        ({"yaw_deg": "north"}, '"yaw_deg" must be a number'),
        ({"surfaces": {0: "ise"}}, 'Did you mean "ice"'),
        ({"overrides": {"grip.slidin": 1}}, 'Did you mean "grip.sliding"'),
        ({"surfaces": ["ice"]}, "must be a dict"),
        ({"client": "direct"}, "what pybullet.connect returned"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_body(make_world, options, words):
    world = make_world()
    with pytest.raises(InputError, match=words):
        Vehicle(**{"client": world.client, **options})
    assert pybullet.getNumBodies(world.client) == 1


def test_bad_controls_and_a_long_time_step_are_refused(make_world):
    world = make_world()
    car = Vehicle(world.client)
    with pytest.raises(InputError, match='"steer" must be a number'):
        car.step(Controls(steer=math.nan))
    pybullet.setTimeStep(0.1, **world.on)
    with pytest.raises(InputError, match=r"time step is 0\.1 s"):
        car.step()


@pytest.mark.parametrize("width_m", [0.3, 1.8])
def test_an_overturned_car_that_is_lower_than_its_wheels_rests_on_its_roof(make_world, width_m):
    world = make_world()
    car = Vehicle(world.client, overrides={"body.height_m": 0.3, "body.width_m": width_m})
    overturned = pybullet.getQuaternionFromEuler((3, 0, 0))
    pybullet.resetBasePositionAndOrientation(car.body, (0, 0, 1), overturned, **world.on)
    world.drive(2, {car: Controls()})
    assert car.state.grounded == 0 and abs(car.state.roll_deg) == approx(180, abs=1)
