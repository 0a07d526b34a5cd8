"""The state: everything that changes while a car drives, as one flat record.

Fields are grouped by the code that writes them. Vectors are in world space. Events are stored as
counters, so code that reads the state once a frame misses none. A field that is missing from a
recording is read as 0, so 0 must be a harmless value for any new field.
"""

from typing import Annotated

from carsim.records import Array, Quaternion, Struct, Vector2, Vector3


class WheelHit(Struct):
    """What is below a wheel. The host writes it, through `ground.py`."""

    contact: bool
    ground_near: bool  # in contact, or near enough to touch within a tick
    surface: int  # index into the host's surfaces; -1 in the air
    point: Vector3  # the contact; in the air, the tire's bottom
    normal: Vector3
    ground_velocity: Vector3  # at the contact
    reach_m: float  # the compression, before clamping to the travel; negative above the ground
    compression_m: float  # from 0 at full extension to the full travel on the bump stop
    mesh_normal: Vector3  # the normal without roughness
    bend: Vector3  # how far that normal turned in the last tick, in radians
    slack_m: float  # the part of the reach that the spring ignores; see `ease_in`
    was_near: bool
    roughness: float  # scale of the bumps here, if the host has any
    bump_m: float  # the bumps' height above the mesh, which `point` includes


class WheelPhysics(Struct):
    """A wheel's forces and grip. The force laws write it."""

    load_n: float
    bottomed: bool
    sliding: bool
    slide_blend: float  # follows `sliding` over grip.blend_s
    grip: float  # this wheel's own viscous coefficient, 1/s
    patch_m: Vector2  # per_wheel: the contact patch's stretch, forward and left
    tire_force_n: Vector3


class WheelDisplay(Struct):
    """For graphics and sound. It has no effect on the motion."""

    steer_deg: float  # positive is left
    slip_mps: float  # how fast the rubber slides over the ground; 0 while it grips
    rim_mps: float  # the tread's speed around the axle
    turn_rad: float  # angle around the axle, 0..2π, growing when rolling forward


class Wheel(WheelHit, WheelPhysics, WheelDisplay):
    pass


class Motion(Struct):
    """The body's motion. The host writes it after each step, and the force laws then change it."""

    position: Vector3
    orientation: Quaternion
    velocity: Vector3
    spin: Vector3  # rad/s
    touching: int  # not 0 if the hull may have touched something in this step
    hull_friction: float  # the hull's friction on the ground that it may touch


class Inputs(Struct):
    """The driver's controls. Values are clamped to their range."""

    throttle: float  # -1..1; negative reverses
    brake: float  # 0..1
    handbrake: float  # 0..1
    steer: float  # -1..1; +1 is right
    air_roll: float  # -1..1; +1 rolls to the right
    air_pitch: float  # -1..1; +1 lowers the nose
    air_yaw: float  # -1..1; +1 turns left
    boost: float  # 0..1
    jump: float  # 0..1


class Physics(Struct):
    """What the force laws keep from one tick to the next."""

    steer_rad: float  # the angle of an imaginary wheel on the centre line; positive is left
    steer_rate: float
    rpm: float
    gear: int  # -1 is reverse; forward gears count from 1
    shift_s: float  # time left in a shift
    limiter_s: float  # time left in the limiter's cut
    engine_load: float  # 0..1: the throttle that reaches the engine
    wheelspin_mps: float
    grip: float  # the averaged coefficient, 1/s
    drifting: bool  # in a drift, in which all wheels slide
    drift_grace_s: float  # time left before a drift with no slip angle ends
    drift_asked: bool  # the handbrake started the drift, and not the throttle
    pushing_s: float  # how long the steering has stayed to one side; negative to the left
    held_s: float  # hold mode: how long the handbrake has been down
    drift_side: float  # hold mode: 1 in a drift to the right, -1 to the left, or 0
    drift_charge_s: float
    drift_level: int  # the level that the charge has reached: 0 to 3
    boost_used: float  # the share of the tank that is empty, 0..1
    boosting: float  # the share of full boost that is applied in this tick
    burst_s: float  # time left in a burst from a pad or a drift
    burst_mps: float  # what the burst adds to the top speed
    pad_s: float  # time until a boost pad works again
    jump_down: bool  # the jump button was down in the last tick
    kicks: int  # 1 after a jump and 2 after a double jump, until the landing
    kick_s: float  # time since the last jump or double jump
    push_s: float  # time left in which a held jump pushes
    seated_hub_m: float  # the model's `hub_m` and `ride_m` in the last tick, or 0
    seated_ride_m: float
    last_velocity: Vector3  # at the start of the last tick
    aimed_velocity: Vector3  # after the force laws and before collisions


class Readouts(Struct):
    """Values derived after each step. The force laws read them."""

    speed_mps: float
    forward_mps: float  # along the nose and over the ground; negative in reverse
    slip_deg: float  # from the nose to the direction of travel over the ground; positive is left
    grounded: int  # how many wheels touch the ground
    ground_velocity: Vector3  # the mean velocity of the ground under them
    ground_normal: Vector3  # its mean normal; in the air, the normal at take-off
    ground_spin: Vector3  # how fast that normal turns, as in a half-pipe; rad/s
    takeoff: Vector3  # where the wheels were last down
    air_s: float  # time since the last wheel left the ground; 0 on the ground
    settle_s: float  # time left for the landing aid after touchdown
    scraping: bool  # the hull rubs on something
    tumbling: bool  # the hull has hit something since the wheels left the ground


class Display(Struct):
    """For telemetry, graphics and sound. It has no effect on the motion."""

    tick: int
    distance_m: float
    roll_deg: float
    pitch_deg: float
    yaw_deg: float
    roll_rate_dps: float
    pitch_rate_dps: float
    yaw_rate_dps: float
    accel_long_mps2: float
    accel_lat_mps2: float
    steer_torque_nm: float
    boost_left: float  # how full the tank is, 0..1; always 0 in a car without boost
    # The last completed jump. These are set when `jumps` increases.
    jumps: int
    jump_s: float
    jump_m: float  # horizontal distance
    landing_mps: float  # speed into the surface
    landing_tilt_deg: float  # between the car's up and the surface's
    # Running sums.
    hops: int  # jumps with the jump button, and hops into a drift
    bottom_outs: int
    impacts_mps: float  # the speed that bump stops and the hull absorbed
    work_jpkg: float  # the energy that the engine and the assists added
    kick_dps: float  # yaw rate, from drift.kick
    control_dps: float  # yaw rate, from drift.control
    carry_mps: float  # speed, from drift.carry
    leveling_dps: float  # rate about any axis, unsigned, from air.leveling


class State(Motion, Inputs, Physics, Readouts, Display):
    wheels: Annotated[Array[Wheel], 4]  # front left, front right, rear left, rear right
