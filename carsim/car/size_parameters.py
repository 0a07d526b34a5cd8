"""The parameters of a car's body and wheels. `parameters.py` has the rest."""

from dataclasses import dataclass

from carsim.car.size import STANDARD
from carsim.parameters import parameter

# fmt: off


@dataclass(frozen=True)
class Bodywork:
    mass_kg: float = parameter(
        1200.0, unit="kg", low=0.2, high=40000.0,
        help="Matters only in collisions with other bodies. All other forces are per unit mass.",
    )
    friction: float = parameter(
        0.35, unit="× load", low=0.0, high=1.5,
        help="Friction of the bodywork. Lower glances off walls and slides further on its roof.",
    )
    length_m: float = parameter(
        STANDARD.length_m, unit="m", low=0.3, high=14.0,
        help="From bumper to bumper. Longer has more inertia, so it turns and pitches more slowly.",
    )
    width_m: float = parameter(
        STANDARD.width_m, unit="m", low=0.12, high=4.0,
        help="The body's width. Wider rolls more slowly. Wheels that stick out also collide.",
    )
    height_m: float = parameter(
        STANDARD.height_m, unit="m", low=0.06, high=4.5,
        help="From the floor to the roof. Higher pitches and rolls more slowly.",
    )
    wheelbase_m: float = parameter(
        STANDARD.wheelbase_m, unit="m", low=0.12, high=11.0,
        help="Between the axles. Longer turns wider at low speed, and dives less.",
    )
    track_m: float = parameter(
        STANDARD.track_m, unit="m", low=0.08, high=4.0,
        help="Between the middles of the front wheels. Wider leans less and rolls over later.",
    )
    front_weight: float = parameter(
        0.5, unit="of body.wheelbase_m", low=0.1, high=0.9,
        help="The front axle's share of the weight. Higher moves the centre of mass forward.",
    )
    mass_height_m: float = parameter(
        0.0, unit="m", low=-1.0, high=2.5,
        help="Height of the centre of mass above the wheel hubs at full compression. "
             "Higher leans and dives more, and rolls over sooner.",
    )
    gravity_scale: float = parameter(
        1.0, unit="× the gym's", low=0.1, high=5.0,
        help="This car's own gravity. Higher makes jumps short and snappy; lower makes them float.",
    )
    stick: float = parameter(
        0.0, unit="share", low=0.0, high=1.0,
        help="Turns gravity toward the ground under the wheels. At 1 the car can park on a wall.",
    )
    style: str = parameter(
        "coupe", choices=("coupe", "kart", "rally", "truck", "rocket"),
        help="The built-in body that is drawn. It does not affect handling.",
    )
    color: str = parameter("", is_color=True, help="The paint. Empty keeps the preset's.")
    model: str = parameter(
        "", help="A glTF or OBJ file to draw as the body. The path is relative to the car file.",
    )
    model_reversed: bool = parameter(
        False, help="Turns the model round, if it drives backward.",
    )


@dataclass(frozen=True)
class Wheels:
    radius_m: float = parameter(
        STANDARD.wheel_radius_m, unit="m", low=0.01, high=1.5,
        help="Larger wheels ride taller, and roll over higher kerbs and wider gaps.",
    )
    width_m: float = parameter(
        STANDARD.wheel_width_m, unit="m", low=0.005, high=1.3,
        help="Wider wheels bridge wider slots and leave wider marks. Grip is not affected.",
    )


@dataclass(frozen=True)
class Rear:
    spring: float = parameter(
        1.0, unit="× front", low=0.2, high=4.0,
        help="Stiffness of the rear springs for the weight on them. Higher squats less.",
    )
    damper: float = parameter(
        1.0, unit="× front", low=0.2, high=4.0,
        help="Strength of the rear dampers for the weight on them. Higher bucks less after a bump.",
    )
    travel: float = parameter(
        1.0, unit="× front", low=0.3, high=2.0,
        help="The rear wheels' travel. The car stays level at rest.",
    )
    anti_roll: float = parameter(
        1.0, unit="× front", low=0.0, high=10.0,
        help="The rear anti-roll bar. With per-wheel grip, higher oversteers.",
    )
    track: float = parameter(
        1.0, unit="× front", low=0.4, high=2.0, help="Between the middles of the rear wheels.",
    )
    wheel_radius: float = parameter(
        1.0, unit="× front", low=0.4, high=2.5,
        help="The size of the rear wheels. The car stays level at rest.",
    )
    wheel_width: float = parameter(
        1.0, unit="× front", low=0.4, high=3.0, help="The width of the rear wheels.",
    )
