"""Taking off, flying and landing."""

from dataclasses import replace

from carsim.lab.manoeuvre import Run
from carsim.lab.manoeuvres import jumping
from carsim.lab.trial import Chart, Metric, Topic, Trial, never
from carsim.lab.trials.charts import HEADING, HEIGHT, SPEED

ON_ITS_ROOF_DEG = 120.0

# fmt: off


def _on_its_roof(run: Run) -> str | None:
    """In a pipe a car stands on its tail, which is no rollover."""
    hit_s = run.first_s((run.tilt_deg > ON_ITS_ROOF_DEG) & (run["scraping"] > 0))
    return f"It comes down on its roof after {hit_s:.1f} s." if hit_s >= 0.0 else None


def _air(axis: str) -> Trial:
    efficiency, damping = f"air.{axis}.efficiency", f"air.{axis}.damping"
    k = Metric(
        f"air_{axis}_k_dps", f"{axis.capitalize()} rate k", "deg/s",
        f"The {axis} rate that full input settles at.",
        rises_with=(efficiency,), falls_with=(damping,), decimals=1,
    )
    t = Metric(
        f"air_{axis}_t_s", f"{axis.capitalize()} time T", "s",
        "The time to 63% of that rate. More is floatier.", falls_with=(damping,),
    )
    title = f"{axis.capitalize()} rate, deg/s"
    chart = Chart(title, lambda run: run[f"{axis}_rate_dps"], until_s=3.0)
    return Trial(jumping.air_response(axis, seconds=12.0), (k, t), (chart,), never)


RAMP = Topic("Ramp exit", "Coasts off a ramp of 15° at about 72 km/h, hands off.", (
    Trial(
        jumping.ramp_exit(),
        (
            Metric(
                "ramp_pitch_rate_dps", "Nose drop at the lip", "deg/s",
                "The pitch rate just after take-off. Positive is nose down.",
                falls_with=("inertia.pitch",), decimals=1,
            ),
            Metric(
                "ramp_pitch_deg", "Pitch in flight", "deg",
                "A second after take-off. Positive is nose down; the ramp itself is at −15°.",
                falls_with=("inertia.pitch", "air.pitch.damping"), decimals=1,
            ),
        ),
        (
            Chart("Pitch, deg (positive is nose down)", lambda run: run["pitch_deg"]),
            replace(HEIGHT, x_label="m ahead", x=lambda run: run["position"][:, 0]),
        ),
        never,
    ),
))

LANDING = Topic(
    "One-wheel landing",
    "Comes down on one front wheel at 72 km/h, rolled and pitched by 15°, as if from 3 m.",
    (Trial(
        jumping.one_wheel_landing(),
        (
            Metric(
                "landing_yaw_deg", "Thrown off line", "deg", "How far its heading has changed.",
                falls_with=("air.leveling",),
                depends_on=("suspension.bottom_out",), decimals=1,
            ),
            Metric(
                "landing_speed_kept", "Speed after landing", "share",
                "As a share of its speed over the ground before.",
                depends_on=("suspension.bottom_out",),
            ),
            Metric(
                "landing_rebound", "Bounce", "share",
                "The fastest that it rises again, as a share of the speed of its fall.",
                falls_with=("suspension.damping_ratio",),
            ),
            Metric(
                "landing_settle_s", "Time to settle", "s",
                "From first touch until all four wheels stay down.",
                falls_with=("air.leveling", "suspension.damping_ratio"),
            ),
        ),
        (
            replace(HEIGHT, until_s=2.0),
            Chart("Tilt, deg", lambda run: run.tilt_deg, until_s=2.0),
            replace(HEADING, until_s=2.0),
        ),
    ),),
)

PIPE = Topic(
    "Half-pipe",
    "Coasts up a wall of 10 m radius at 76 km/h, yaws until the nose points down, and drops in.",
    (Trial(
        jumping.half_pipe_turn(),
        (
            Metric(
                "half_pipe_turn_deg", "Turn in the air", "deg",
                "Its heading back on the floor: 180° is nose first, and 0° is tail first.",
                rises_with=("air.yaw.efficiency",), decimals=0,
            ),
            Metric(
                "half_pipe_tilt_deg", "Tilt at touchdown", "deg",
                "The angle between the car's floor and the wall.",
                falls_with=("air.leveling",), decimals=1,
            ),
            Metric(
                "half_pipe_speed_kept", "Speed out of the pipe", "share",
                "Forward speed on the floor, as a share of that going in. Negative is tail first.",
                rises_with=("air.lip_catch",),
            ),
        ),
        (replace(HEIGHT, until_s=6.5), replace(SPEED, until_s=6.5)),
        _on_its_roof,
    ),),
)

AIR = Topic(
    "Air response", "Full input on one axis, far from the ground.",
    tuple(_air(axis) for axis in jumping.AXES), shared_scale=True,
)

TOPICS = (RAMP, LANDING, PIPE, AIR)
