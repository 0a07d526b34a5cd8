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
        help="Averaged shares one viscous coefficient among the wheels, which forgives. "
             "Per wheel gives each tire its own load-limited friction, as on a real car.",
    )
    gripping: float = parameter(
        12.0, unit="1/s", low=0.1, high=60.0,
        help="How fast sideways speed dies away while the tires grip. Higher runs on rails.",
    )
    sliding: float = parameter(
        1.6, unit="1/s", low=0.1, high=30.0,
        help="How fast a slide dies away. Lower gives longer, wider drifts.",
    )
    let_go_mps: float = parameter(
        4.5, unit="m/s", low=0.2, high=30.0,
        help="The sideways speed at which a tire starts to slide. Higher is harder to unstick.",
    )
    regain: float = parameter(
        0.6, unit="share", low=0.05, high=0.95,
        help="A sliding tire grips again below this share of let_go_mps. Higher ends it sooner.",
    )
    blend_s: float = parameter(
        0.15, unit="s", low=0.0, high=1.0,
        help="The time to change between gripping and sliding. Higher is gentler and vaguer.",
    )
    bias: float = parameter(
        0.0, unit="share", low=-0.8, high=0.8,
        help="Moves the averaged grip to the front. Higher oversteers, lower understeers.",
    )
    traction_mps2: float = parameter(
        16.0, unit="m/s²", low=1.0, high=50.0,
        help="The most that averaged tires can drive or brake on asphalt. Lower spins the wheels.",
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
        help="The same for driving and braking. Higher squats and dives more.",
    )
    hold: bool = parameter(
        True, help="Static friction at a standstill. Off, averaged grip creeps down any slope.",
    )


@dataclass(frozen=True)
class Inertia:
    roll: float = parameter(
        1.5, unit="× natural", low=0.2, high=10.0,
        help="Higher leans more slowly and is thrown less by a one-sided bump.",
    )
    pitch: float = parameter(
        4.0, unit="× natural", low=0.5, high=10.0,
        help="Higher keeps the nose from dropping at a ramp's lip.",
    )
    yaw: float = parameter(
        1.0, unit="× natural", low=0.5, high=10.0,
        help="Higher turns in more lazily and carries a spin further.",
    )
    gyroscopic: bool = parameter(
        False,
        help="Couples the axes, as on a real body. With high pitch inertia a flat spin tumbles.",
    )


@dataclass(frozen=True)
class Drift:
    kick: float = parameter(
        3.5, unit="rad/s²", low=0.0, high=12.0,
        help="Yaw added while handbrake and steering are held. Higher throws the tail out faster.",
    )
    carry: float = parameter(
        0.7, unit="share", low=0.0, high=1.0,
        help="The share of the speed scrubbed in a slide that throttle wins back. "
             "At 0 a drift bogs down.",
    )
    angle_deg: float = parameter(
        32.0, unit="deg", low=0.0, high=70.0,
        help="The drift angle that full lock and full throttle ask for. Higher turns tighter.",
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
        help="How much throttle takes from the driven wheels' side grip. Rear drive then swings "
             "wide under power, and front drive pulls straight.",
    )
    mode: str = parameter(
        "tap", choices=("tap", "hold"),
        help="Tap: a touch of the handbrake starts a drift, and steering keeps it up. "
             "Hold: a hop, then a drift for as long as it is held, which charges a burst of speed.",
    )
    hop_mps: float = parameter(
        1.8, unit="m/s", low=0.0, high=8.0, help="Hold mode: the hop that begins a drift.",
    )
    least_steer: float = parameter(
        0.2, unit="share", low=0.0, high=1.0,
        help="Hold mode: the lock into the turn while steering out of it. Lower can run wider.",
    )
    most_steer: float = parameter(
        0.8, unit="share", low=0.0, high=1.0,
        help="Hold mode: the lock while steering into the turn.",
    )
    tightness: float = parameter(
        1.6, unit="× grip's", low=0.5, high=4.0,
        help="Hold mode: how sharply a drift turns, beside gripping tires at the same lock.",
    )
    charge_from_mps: float = parameter(
        10.0, unit="m/s", low=0.5, high=60.0, help="Hold mode: a slower drift charges nothing.",
    )
    level1: DriftLevel = DriftLevel()
    level2: DriftLevel = DriftLevel(after_s=3.0, speed_mps=6.5, time_s=4.0)
    level3: DriftLevel = DriftLevel(after_s=0.0, speed_mps=9.0, time_s=4.0)


@dataclass(frozen=True)
class Steering:
    lock_deg: float = parameter(
        34.0, unit="deg", low=5.0, high=50.0,
        help="Full lock at a standstill. Higher turns tighter at low speed.",
    )
    cornering_mps2: float = parameter(
        21.0, unit="m/s²", low=2.0, high=80.0,
        help="Lock shrinks with speed so as to ask for this much cornering. Higher turns tighter.",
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
        help="Turns the front wheels into a slide by this share of it. Higher catches spins.",
    )
    trail_m: float = parameter(
        0.04, unit="m", low=0.0, high=0.2,
        help="The lever of the aligning torque in the telemetry. It changes no handling.",
    )
    radius_curve: Curve = parameter(
        (), unit="m", low=0.1, high=1000.0,
        help="The turning radius at full lock, by speed. With points it replaces the lock and "
             "the cornering. The tires must still grip enough for it.",
    )


@dataclass(frozen=True)
class Suspension:
    frequency_hz: float = parameter(
        1.8, unit="Hz", low=0.7, high=12.0,
        help="Ride frequency. Higher is stiffer, leans less and follows every bump.",
    )
    damping_ratio: float = parameter(
        0.6, unit="ratio", low=0.05, high=2.0,
        help="How fast a bounce dies. Lower is floaty; 1 doesn't overshoot; higher is harsh.",
    )
    rebound: float = parameter(
        1.0, unit="× damping", low=0.1, high=4.0,
        help="Damping while a wheel extends. Lower springs back and bounces; higher stays low.",
    )
    travel_m: float = parameter(
        0.25, unit="m", low=0.005, high=1.2,
        help="From hanging free to the bump stop. Higher swallows more, and rides taller.",
    )
    anti_roll: float = parameter(
        0.1, unit="× spring", low=0.0, high=2.0,
        help="Stiffness of the bar across each axle. Higher leans less, rocks more on bumps.",
    )
    bottom_out: str = parameter(
        "stop", choices=("stop", "collision"),
        help="At the end of travel: a stop without friction or bounce, "
             "or an ordinary collision, which throws the car off line.",
    )


@dataclass(frozen=True)
class AirAxis:
    efficiency: float = parameter(
        2.5, unit="rad/s²", low=0.0, high=60.0,
        help="Angular acceleration at full input. The steady rate k is efficiency / damping.",
    )
    damping: float = parameter(
        4.0, unit="1/s", low=0.0, high=20.0,
        help="How fast rotation dies away. The time constant T is 1 / damping.",
    )


@dataclass(frozen=True)
class Air:
    roll: AirAxis = AirAxis()
    pitch: AirAxis = AirAxis()
    yaw: AirAxis = AirAxis(efficiency=13.0)
    fade_in_s: float = parameter(
        1.0, unit="s", low=0.0, high=4.0,
        help="Damping on an axis without input fades in over this time. Lower hides the take-off.",
    )
    leveling: float = parameter(
        1.0, unit="strength", low=0.0, high=2.0,
        help="The landing aid, before and just after touchdown. Higher rescues worse jumps.",
    )
    look_ahead_s: float = parameter(
        0.35, unit="s", low=0.05, high=1.5,
        help="How long before touchdown the landing aid begins. Higher leaves less to the driver.",
    )
    lip_catch: float = parameter(
        0.85, unit="share", low=0.0, high=1.0,
        help="How much of the springs' push away from a vertical wall is lost at its lip. "
             "Higher comes back down the wall, and lower lands on a half-pipe's floor.",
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
        help="Where torque peaks, as a share of the redline. Higher is peakier; lower is lazier.",
    )
    idle_rpm: float = parameter(
        900.0, unit="rpm", low=500.0, high=2000.0, help="Engine speed at rest.",
    )
    redline_rpm: float = parameter(
        7500.0, unit="rpm", low=4000.0, high=12000.0,
        help="Where the limiter cuts in. Higher sounds shriller at the same speed.",
    )
    gears: int = parameter(
        6, unit="gears", low=1, high=9, help="Forward gears. More stay nearer the peak of power.",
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
        help="Slowing at the redline with the throttle closed. Higher coasts less.",
    )
    rolling_resistance: float = parameter(
        0.015, unit="× load", low=0.0, high=1.0,
        help="Steady drag of the tires on asphalt. Higher rolls to a stop sooner.",
    )
    acceleration_curve: Curve = parameter(
        (), unit="m/s²", low=0.0, high=100.0,
        help="Acceleration at full throttle on level asphalt, by speed. With points it replaces "
             "the power, and gears only change the sound. Traction and top gear still limit it.",
    )


@dataclass(frozen=True)
class Brakes:
    strength_mps2: float = parameter(
        14.0, unit="m/s²", low=1.0, high=40.0,
        help="Slowing at full brake, if the tires allow it. Higher stops shorter.",
    )
    front_share: float = parameter(
        0.68, unit="share", low=0.0, high=1.0,
        help="Per-wheel grip only: the front axle's part of the braking. Lower locks the rear.",
    )
    handbrake_mps2: float = parameter(
        4.5, unit="m/s²", low=0.0, high=20.0,
        help="Slowing from the handbrake. Lower keeps more speed into a drift.",
    )


@dataclass(frozen=True)
class Tire:
    static_friction: float = parameter(
        1.1, unit="× load", low=0.1, high=4.0,
        help="Per-wheel grip only: the most force that a tire holds on asphalt.",
    )
    kinetic_share: float = parameter(
        0.85, unit="share", low=0.3, high=1.0,
        help="Per-wheel grip only: the share of that left in a slide. Lower lets go more suddenly.",
    )
    carcass_hz: float = parameter(
        4.0, unit="Hz", low=1.5, high=8.0,
        help="Per-wheel grip only: stiffness of the contact patch. Higher responds more sharply.",
    )
    peak_slip_deg: float = parameter(
        5.0, unit="deg", low=1.0, high=20.0,
        help="Per-wheel grip only: the slip angle at which a front tire lets go. Higher is vaguer.",
    )
    rear_grip: float = parameter(
        1.15, unit="× front", low=0.5, high=2.0,
        help="Per-wheel grip only: grip of the rear tires. Higher understeers, lower oversteers.",
    )


@dataclass(frozen=True)
class Aero:
    drag: float = parameter(
        0.0005, unit="1/m", low=0.0, high=0.01,
        help="Slowing per speed squared. Higher lowers the top speed and shortens jumps.",
    )
    downforce: float = parameter(
        0.001, unit="1/m", low=0.0, high=0.02,
        help="Push toward the ground per speed squared, while a wheel is down. Higher hugs crests.",
    )


@dataclass(frozen=True)
class OnSurface:
    grip: float = parameter(
        1.0, unit="× the gym's", low=0.1, high=6.0,
        help="Sideways friction on this surface and any like it. Lower slides sooner and further.",
    )
    traction: float = parameter(
        1.0, unit="× the gym's", low=0.1, high=4.0,
        help="How hard the car can drive and brake on it. Lower spins and locks the wheels.",
    )
    rolling: float = parameter(
        1.0, unit="× the gym's", low=0.0, high=10.0,
        help="Rolling resistance on it. Higher drags the car down, like sand.",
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
