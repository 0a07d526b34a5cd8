"""The whole state of a car, as one plain record.

Vectors are in the world's frame. Every field has eight-byte parts, so a record has no padding and
its bytes can be hashed. Flags are 0 or 1. Events are counters, so that a reader who looks once a
frame misses none.
"""

import numpy as np

from carsim.car.controls import Controls

WHEEL = np.dtype(
    [
        # What the wheel finds below it.
        ("contact", "i8"),
        ("ground_near", "i8"),  # in contact, or close enough to be within a tick
        ("surface", "i8"),  # index into the gym's surfaces; -1 in the air
        ("point", "f8", 3),  # the contact, roughness included; in the air, the tire's bottom
        ("normal", "f8", 3),
        ("mesh_normal", "f8", 3),  # the same, without roughness
        ("bend", "f8", 3),  # how far that turned in the last tick, in radians
        ("reach_m", "f8"),  # the compression that the ground asks for; negative across a gap
        ("roughness", "f8"),  # scale of the bumps here, eased from one piece to the next
        ("bump_m", "f8"),  # their height above the mesh
        # Suspension.
        ("compression_m", "f8"),  # 0 hangs free; suspension.travel_m is on the bump stop
        ("load_n", "f8"),
        ("bottomed", "i8"),
        # Tire.
        ("steer_deg", "f8"),  # positive is left
        ("sliding", "i8"),
        ("slide_blend", "f8"),  # follows `sliding` over grip.blend_s
        ("grip", "f8"),  # the coefficient that this wheel proposes, 1/s
        ("slip_mps", "f8"),  # how fast the rubber slides over the ground; 0 while it grips
        ("patch_m", "f8", 2),  # per_wheel: the contact patch's stretch, forward and left
        ("tire_force_n", "f8", 3),
        ("rim_mps", "f8"),  # the tread's speed around the axle
        ("turn_rad", "f8"),  # angle around the axle, 0..2π, growing when rolling forward
    ]
)

CAR = np.dtype(
    [
        # The rigid body.
        ("position", "f8", 3),
        ("orientation", "f8", 4),  # quaternion x, y, z, w
        ("velocity", "f8", 3),
        ("spin", "f8", 3),  # rad/s
        ("touching", "i8"),  # what the hull may touch this tick: TOUCH_ bits
        ("tick", "i8"),
        *((name, "f8") for name in Controls._fields),  # as applied in the last tick
        # Steering.
        ("steer_rad", "f8"),  # of a wheel on the centre line; positive is left
        ("steer_rate", "f8"),
        ("steer_torque_nm", "f8"),
        # Drivetrain.
        ("rpm", "f8"),
        ("gear", "i8"),  # -1 is reverse; forward gears count from 1
        ("shift_s", "f8"),  # time left in a shift
        ("limiter_s", "f8"),  # time left in the limiter's cut
        ("engine_load", "f8"),  # 0..1: the throttle that reaches the engine
        ("wheelspin_mps", "f8"),
        # Grip and drift.
        ("grounded", "i8"),  # how many wheels touch
        ("grip", "f8"),  # the averaged coefficient, 1/s
        ("drifting", "i8"),  # in a slide that the handbrake began
        ("drift_grace_s", "f8"),  # time left in which a drift survives passing through straight
        # Flight.
        ("air_s", "f8"),  # time since the last wheel left the ground; 0 on the ground
        ("settle_s", "f8"),  # time left for the landing aid after touchdown
        ("tumbling", "i8"),  # the hull has hit something since the wheels left the ground
        ("takeoff", "f8", 3),  # where the wheels were last down
        ("ground_normal", "f8", 3),  # under the wheels; in the air, where they left it
        ("ground_spin", "f8", 3),  # how fast that turns, as in a pipe; rad/s
        # The last jump that ended, set when `jumps` grows.
        ("jumps", "i8"),
        ("jump_s", "f8"),
        ("jump_m", "f8"),  # over the ground
        ("landing_mps", "f8"),  # speed into the surface
        ("landing_tilt_deg", "f8"),  # between the car's up and the surface's
        # Events.
        ("bottom_outs", "i8"),
        ("scraping", "i8"),  # the hull rubs on the gym or on a car
        ("impacts_mps", "f8"),  # running sum of the speed that bump stops and the hull absorbed
        ("resets", "i8"),  # times put back automatically
        ("placements", "i8"),  # times moved by any means but driving: don't interpolate across one
        ("distance_m", "f8"),
        ("score", "f8"),
        ("work_jpkg", "f8"),  # running sum of the energy that the engine and the assists added
        # Running sums of what each assist added. Nothing in the physics reads them.
        ("kick_dps", "f8"),  # yaw rate, from drift.kick
        ("control_dps", "f8"),  # yaw rate, from drift.control
        ("carry_mps", "f8"),  # speed, from drift.carry
        ("leveling_dps", "f8"),  # rate about any axis, unsigned, from air.leveling
        # The gym's rules.
        ("checkpoints", "i8"),  # how many were reached, in order
        ("road_m", "f8"),  # along the road
        ("road_offset_m", "f8"),  # from its middle; positive is left
        ("road_best_m", "f8"),  # the furthest so far
        ("off_road_s", "f8"),
        ("overturned_s", "f8"),
        ("crashed", "i8"),  # index into CRASHES; the next tick begins by putting the car back
        # Derived after every tick, for whoever reads the state.
        ("roll_deg", "f8"),
        ("pitch_deg", "f8"),
        ("yaw_deg", "f8"),
        ("speed_mps", "f8"),
        ("forward_mps", "f8"),  # along the nose; negative in reverse
        ("roll_rate_dps", "f8"),
        ("pitch_rate_dps", "f8"),
        ("yaw_rate_dps", "f8"),
        ("slip_deg", "f8"),  # from the nose to the direction of travel; positive is left
        ("accel_long_mps2", "f8"),
        ("accel_lat_mps2", "f8"),
        ("last_velocity", "f8", 3),  # at the start of the last tick
        ("aimed_velocity", "f8", 3),  # after the force laws and before collisions
        ("wheels", WHEEL, 4),  # in the order of shape.WHEEL_NAMES
    ]
)

CRASHES = ("", "Left the road", "Ended on the roof", "Tilted too far", "Hit the ceiling")

TOUCH_CAR = 1
TOUCH_GROUND = 2
