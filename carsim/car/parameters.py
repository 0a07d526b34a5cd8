"""Every parameter of the car. The defaults are the `arcade` preset.

Forces are per unit mass, so they read as accelerations.
"""

from dataclasses import dataclass

from carsim.car.move_parameters import Boost, DriftLevel, Jumping
from carsim.car.size_parameters import Bodywork, Rear, Wheels
from carsim.parameters import Curve, Schema, parameter

# fmt: off


@dataclass(frozen=True)
class Grip:
    model: str = parameter(
        "averaged", choices=("averaged", "per_wheel"),
        help="Averaged gives all wheels one shared grip value, which is forgiving. "
             "Per wheel gives each tire its own friction, limited by its load, as on a real car.",
    )
    gripping: float = parameter(
        12.0, unit="1/s", low=0.1, high=60.0,
        help="How fast the car loses sideways speed while the tires grip. Higher slips less.",
    )
    sliding: float = parameter(
        1.6, unit="1/s", low=0.1, high=30.0,
        help="How fast the car loses sideways speed in a slide. Lower gives longer, wider drifts.",
    )
    let_go_mps: float = parameter(
        4.5, unit="m/s", low=0.2, high=30.0,
        help="The sideways speed at which a tire starts to slide. Higher grips for longer.",
    )
    regain: float = parameter(
        0.6, unit="share", low=0.05, high=0.95,
        help="A sliding tire grips again below this share of let_go_mps. Higher grips sooner.",
    )
    blend_s: float = parameter(
        0.15, unit="s", low=0.0, high=1.0,
        help="The time to change between gripping and sliding. Higher is gentler but less sharp.",
    )
    bias: float = parameter(
        0.0, unit="share", low=-0.8, high=0.8,
        help="Moves the averaged grip to the front. Higher oversteers, lower understeers.",
    )
    traction_mps2: float = parameter(
        16.0, unit="m/s²", low=1.0, high=50.0,
        help="Averaged grip only: the limit of drive and braking on asphalt. "
             "Lower spins the wheels sooner.",
    )
    lifted_share: float = parameter(
        0.5, unit="share", low=0.0, high=1.0,
        help="How much a lifted wheel still grips while another is down. "
             "Higher steers in a wheelie and calms a landing on one axle.",
    )
    roll_lever: float = parameter(
        0.5, unit="share", low=0.0, high=1.0,
        help="Where side forces act, from the centre of mass (0) to the ground (1). "
             "Higher leans more in corners, and can roll the car over.",
    )
    pitch_lever: float = parameter(
        0.7, unit="share", low=0.0, high=1.0,
        help="Where drive and brake forces act, from the centre of mass (0) to the ground (1). "
             "Higher squats and dives more.",
    )
    hold: bool = parameter(
        True, help="Holds a stopped car in place. Without it, averaged grip creeps down slopes.",
    )


@dataclass(frozen=True)
class Inertia:
    roll: float = parameter(
        1.5, unit="× natural", low=0.2, high=10.0,
        help="Resistance to roll. Higher leans more slowly, and rocks less on a one-sided bump.",
    )
    pitch: float = parameter(
        4.0, unit="× natural", low=0.5, high=10.0,
        help="Resistance to pitch. Higher keeps the nose from dropping at the end of a ramp.",
    )
    yaw: float = parameter(
        1.0, unit="× natural", low=0.5, high=10.0,
        help="Resistance to yaw. Higher starts a turn more slowly, and spins for longer.",
    )
    gyroscopic: bool = parameter(
        False,
        help="Adds gyroscopic torque, as on a real body. "
             "With high pitch inertia, a flat spin then becomes a tumble.",
    )


@dataclass(frozen=True)
class Drift:
    kick: float = parameter(
        3.5, unit="rad/s²", low=0.0, high=12.0,
        help="Yaw added while handbrake and steering are held. Higher throws the tail out faster.",
    )
    carry: float = parameter(
        0.7, unit="share", low=0.0, high=1.0,
        help="How much of the speed lost in a slide the throttle gives back. "
             "At 0 a drift slows the car a lot.",
    )
    angle_deg: float = parameter(
        32.0, unit="deg", low=0.0, high=70.0,
        help="The drift angle at full steering and full throttle. Higher turns tighter.",
    )
    control: float = parameter(
        8.0, unit="1/s", low=0.0, high=20.0,
        help="How firmly steering sets the angle of a slide. At 0 the tires alone decide.",
    )
    power_slide: bool = parameter(
        False, help="A slide under throttle and steering becomes a drift without the handbrake.",
    )
    throttle_steer: float = parameter(
        0.0, unit="share", low=0.0, high=1.0,
        help="How much the throttle lowers the driven wheels' side grip. Rear drive then "
             "oversteers under power, and front drive understeers.",
    )
    mode: str = parameter(
        "tap", choices=("tap", "hold"),
        help="Tap: a tap of the handbrake starts a drift, and steering keeps it going. "
             "Hold: the car hops, then drifts while the handbrake is held, which charges a boost.",
    )
    hop_mps: float = parameter(
        1.8, unit="m/s", low=0.0, high=8.0, help="Hold mode: upward speed of the opening hop.",
    )
    least_steer: float = parameter(
        0.2, unit="share", low=0.0, high=1.0,
        help="Hold mode: the share of full lock while you steer out of the turn. Lower is wider.",
    )
    most_steer: float = parameter(
        0.8, unit="share", low=0.0, high=1.0,
        help="Hold mode: the share of full lock while you steer into the turn.",
    )
    tightness: float = parameter(
        1.6, unit="× grip's", low=0.5, high=4.0,
        help="Hold mode: how sharply a drift turns, relative to gripping at the same lock.",
    )
    charge_from_mps: float = parameter(
        10.0, unit="m/s", low=0.5, high=60.0, help="Hold mode: the lowest speed that charges.",
    )
    level1: DriftLevel = DriftLevel()
    level2: DriftLevel = DriftLevel(after_s=3.0, speed_mps=6.5, time_s=4.0)
    level3: DriftLevel = DriftLevel(after_s=0.0, speed_mps=9.0, time_s=4.0)


@dataclass(frozen=True)
class Steering:
    lock_deg: float = parameter(
        34.0, unit="deg", low=5.0, high=50.0,
        help="The largest steering angle (full lock), at a standstill. Higher turns tighter.",
    )
    cornering_mps2: float = parameter(
        21.0, unit="m/s²", low=2.0, high=80.0,
        help="At speed, steering is limited to this sideways acceleration. Higher turns tighter.",
    )
    frequency_hz: float = parameter(
        4.5, unit="Hz", low=0.5, high=12.0,
        help="How fast the steering follows the input and returns to centre. Lower feels heavier.",
    )
    damping_ratio: float = parameter(
        1.0, unit="ratio", low=0.2, high=3.0,
        help="Below 1 the steering overshoots and wobbles. Higher is more sluggish.",
    )
    ackermann: float = parameter(
        1.0, unit="share", low=0.0, high=1.0,
        help="At 1 the inner wheel turns further, so that neither scrubs. At 0 they are parallel.",
    )
    counter_steer: float = parameter(
        0.0, unit="share", low=0.0, high=1.0,
        help="Automatic counter-steer, as a share of the slip angle. Higher catches more spins.",
    )
    trail_m: float = parameter(
        0.04, unit="m", low=0.0, high=0.2,
        help="The lever arm for the steering torque in the telemetry. It does not affect handling.",
    )
    radius_curve: Curve = parameter(
        (), unit="m", low=0.1, high=1000.0,
        help="The turning radius at full lock, by speed. If it has points, it replaces lock_deg "
             "and cornering_mps2. The tires must still have enough grip.",
    )


@dataclass(frozen=True)
class Suspension:
    frequency_hz: float = parameter(
        1.8, unit="Hz", low=0.7, high=12.0,
        help="Ride frequency. Higher is stiffer, leans less and follows every bump.",
    )
    damping_ratio: float = parameter(
        0.6, unit="ratio", low=0.05, high=2.0,
        help="How fast bouncing stops. Lower is floaty; 1 doesn't overshoot; higher is harsh.",
    )
    rebound: float = parameter(
        1.0, unit="× damping", low=0.1, high=4.0,
        help="Damping while a wheel extends. Lower springs back and bounces; higher stays low.",
    )
    travel_m: float = parameter(
        0.25, unit="m", low=0.005, high=1.2,
        help="From full extension to the bump stop. Higher absorbs bigger bumps, and rides taller.",
    )
    anti_roll: float = parameter(
        0.1, unit="× spring", low=0.0, high=2.0,
        help="Stiffness of each axle's anti-roll bar. Higher leans less, rocks more on bumps.",
    )
    bottom_out: str = parameter(
        "stop", choices=("stop", "collision"),
        help="What happens at the end of the travel. Stop has no friction or bounce. "
             "Collision has both, and can throw the car off course.",
    )


@dataclass(frozen=True)
class AirAxis:
    efficiency: float = parameter(
        2.5, unit="rad/s²", low=0.0, high=60.0,
        help="Angular acceleration at full input. The steady rate k is efficiency / damping.",
    )
    damping: float = parameter(
        4.0, unit="1/s", low=0.0, high=20.0,
        help="How fast rotation slows down. The time constant T is 1 / damping.",
    )


@dataclass(frozen=True)
class Air:
    roll: AirAxis = AirAxis()
    pitch: AirAxis = AirAxis()
    yaw: AirAxis = AirAxis(efficiency=13.0)
    fade_in_s: float = parameter(
        1.0, unit="s", low=0.0, high=4.0,
        help="Air damping fades in over this time, on each axis that has no input. "
             "Lower removes the spin from the take-off sooner.",
    )
    leveling: float = parameter(
        1.0, unit="strength", low=0.0, high=2.0,
        help="Strength of the landing aid, which levels the car. Higher rescues worse jumps.",
    )
    look_ahead_s: float = parameter(
        0.35, unit="s", low=0.05, high=1.5,
        help="How long before touchdown the landing aid begins. Higher leaves less to the driver.",
    )
    lip_catch: float = parameter(
        0.85, unit="share", low=0.0, high=1.0,
        help="Removes this share of the speed away from a vertical wall at take-off. "
             "Higher comes back down on the wall. Lower lands on a half-pipe's floor.",
    )


@dataclass(frozen=True)
class Drivetrain:
    layout: str = parameter(
        "all", choices=("front", "rear", "all"),
        help="The driven wheels. Two have less traction than four.",
    )
    power_wpkg: float = parameter(
        160.0, unit="W/kg", low=10.0, high=1000.0,
        help="Power at the redline, per kilogram. Higher accelerates harder in every gear.",
    )
    torque_peak: float = parameter(
        0.65, unit="share", low=0.3, high=1.0,
        help="Where torque peaks, as a share of the redline. Lower pulls harder at low revs.",
    )
    idle_rpm: float = parameter(
        900.0, unit="rpm", low=500.0, high=2000.0, help="Engine speed at rest.",
    )
    redline_rpm: float = parameter(
        7500.0, unit="rpm", low=4000.0, high=12000.0,
        help="The rev limit. Higher gives a higher engine note at the same speed.",
    )
    gears: int = parameter(
        6, unit="gears", low=1, high=9, help="Forward gears. More keep the revs near peak power.",
    )
    first_gear_mps: float = parameter(
        17.0, unit="m/s", low=1.0, high=40.0,
        help="Speed at the redline in first gear and in reverse. Lower pulls away harder.",
    )
    top_gear_mps: float = parameter(
        68.0, unit="m/s", low=2.0, high=140.0,
        help="Speed at the redline in top gear, which caps the top speed.",
    )
    shift_s: float = parameter(
        0.12, unit="s", low=0.0, high=1.0, help="The pause in drive during a shift.",
    )
    engine_braking: float = parameter(
        1.5, unit="m/s²", low=0.0, high=8.0,
        help="Deceleration at the redline with no throttle. Higher coasts less.",
    )
    rolling_resistance: float = parameter(
        0.015, unit="× load", low=0.0, high=1.0,
        help="Steady drag of the tires on asphalt. Higher rolls to a stop sooner.",
    )
    acceleration_curve: Curve = parameter(
        (), unit="m/s²", low=0.0, high=100.0,
        help="Acceleration at full throttle on level asphalt, by speed. If it has points, it "
             "replaces power_wpkg, and gears only change the sound. "
             "Traction and top gear still limit it.",
    )


@dataclass(frozen=True)
class Brakes:
    strength_mps2: float = parameter(
        14.0, unit="m/s²", low=1.0, high=40.0,
        help="Deceleration at full brake, if the tires allow it. Higher stops shorter.",
    )
    front_share: float = parameter(
        0.68, unit="share", low=0.0, high=1.0,
        help="Per-wheel grip only: the front share of the braking. Lower locks the rear sooner.",
    )
    handbrake_mps2: float = parameter(
        4.5, unit="m/s²", low=0.0, high=20.0,
        help="Deceleration from the handbrake. Lower keeps more speed into a drift.",
    )


@dataclass(frozen=True)
class Tire:
    static_friction: float = parameter(
        1.1, unit="× load", low=0.1, high=4.0,
        help="Per-wheel grip only: the most force that a tire holds on asphalt.",
    )
    kinetic_share: float = parameter(
        0.85, unit="share", low=0.3, high=1.0,
        help="Per-wheel grip only: the share of static_friction that is left in a slide. "
             "Lower loses grip more suddenly.",
    )
    carcass_hz: float = parameter(
        4.0, unit="Hz", low=1.5, high=8.0,
        help="Per-wheel grip only: stiffness of the contact patch. Higher responds more sharply.",
    )
    peak_slip_deg: float = parameter(
        5.0, unit="deg", low=1.0, high=20.0,
        help="Per-wheel grip only: the slip angle at which a front tire starts to slide. "
             "Higher makes the steering less precise.",
    )
    rear_grip: float = parameter(
        1.15, unit="× front", low=0.5, high=2.0,
        help="Per-wheel grip only: grip of the rear tires. Higher understeers, lower oversteers.",
    )


@dataclass(frozen=True)
class Aero:
    drag: float = parameter(
        0.0005, unit="1/m", low=0.0, high=0.01,
        help="Air drag, per speed squared. Higher lowers the top speed and shortens jumps.",
    )
    downforce: float = parameter(
        0.001, unit="1/m", low=0.0, high=0.02,
        help="Push toward the ground per speed squared, while a wheel is down. "
             "Higher keeps the car on the ground over crests.",
    )


@dataclass(frozen=True)
class OnSurface:
    grip: float = parameter(
        1.0, unit="× the gym's", low=0.1, high=6.0,
        help="Sideways friction on this surface and any like it. Lower slides sooner and further.",
    )
    traction: float = parameter(
        1.0, unit="× the gym's", low=0.1, high=4.0,
        help="Drive and braking grip on this surface. Lower spins and locks the wheels sooner.",
    )
    rolling: float = parameter(
        1.0, unit="× the gym's", low=0.0, high=10.0,
        help="Rolling resistance on this surface. Higher slows the car, as sand does.",
    )


@dataclass(frozen=True)
class Surfaces:
    asphalt: OnSurface = OnSurface()
    dirt: OnSurface = OnSurface()
    ice: OnSurface = OnSurface()
    bumpy: OnSurface = OnSurface()
    grass: OnSurface = OnSurface()
    sand: OnSurface = OnSurface()
    boost: OnSurface = OnSurface()


@dataclass(frozen=True)
class Sound:
    pack: str = parameter("v8", help="The engine's sound pack: a built-in name or a folder.")


@dataclass(frozen=True)
class CarParameters:
    grip: Grip = Grip()
    inertia: Inertia = Inertia()
    drift: Drift = Drift()
    steering: Steering = Steering()
    suspension: Suspension = Suspension()
    air: Air = Air()
    drivetrain: Drivetrain = Drivetrain()
    brakes: Brakes = Brakes()
    tire: Tire = Tire()
    surface: Surfaces = Surfaces()
    aero: Aero = Aero()
    body: Bodywork = Bodywork()
    wheels: Wheels = Wheels()
    rear: Rear = Rear()
    boost: Boost = Boost()
    jump: Jumping = Jumping()
    sound: Sound = Sound()


PARAMETERS = Schema(CarParameters())
