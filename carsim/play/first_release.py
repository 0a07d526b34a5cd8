"""The first release's hashes for best scores, studies and sweeps, so that they stay valid.

That release hashed every field and parameter that it had. They are listed here. The lists are
frozen: never add a name to them.
"""

import hashlib
import json
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any

from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.files.reading import read_toml
from carsim.world.bare import bare_piece
from carsim.world.gym import Gym
from carsim.world.gym_file import built_in_name, pieces_as_first_released, surface_entries
from carsim.world.level.table import MeshFile


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


METRICS = _names("""
    zero_to_100_s top_speed_mps braking_100_m split_yaw_deg slope_creep_m skidpad_mps2
    skidpad_dirt_mps2 skidpad_ice_mps2 skidpad_bumpy_mps2 step_rise_s step_radius_m
    step_slip_deg step_tilt_deg release_s release_overshoot slalom_slip_deg slalom_tilt_deg
    handbrake_slip_deg drift_recovery_s drift_angle_deg drift_speed_kept drift_link_s
    patch_slip_deg ramp_pitch_rate_dps ramp_pitch_deg landing_yaw_deg landing_speed_kept
    landing_rebound landing_settle_s half_pipe_turn_deg half_pipe_tilt_deg half_pipe_speed_kept
    air_roll_k_dps air_roll_t_s air_pitch_k_dps air_pitch_t_s air_yaw_k_dps air_yaw_t_s
    crashes_per_km road_speed_mps
""")
_PARAMETERS = _names("""
    aero.downforce aero.drag air.fade_in_s air.leveling air.lip_catch air.look_ahead_s
    air.pitch.damping air.pitch.efficiency air.roll.damping air.roll.efficiency air.yaw.damping
    air.yaw.efficiency body.friction body.mass_kg brakes.front_share brakes.handbrake_mps2
    brakes.strength_mps2 drift.angle_deg drift.carry drift.control drift.kick drift.power_slide
    drivetrain.engine_braking drivetrain.first_gear_mps drivetrain.gears drivetrain.idle_rpm
    drivetrain.layout drivetrain.power_wpkg drivetrain.redline_rpm drivetrain.rolling_resistance
    drivetrain.shift_s drivetrain.top_gear_mps drivetrain.torque_peak grip.bias grip.blend_s
    grip.gripping grip.hold grip.let_go_mps grip.lifted_share grip.model grip.pitch_lever
    grip.regain grip.roll_lever grip.sliding grip.traction_mps2 inertia.gyroscopic inertia.pitch
    inertia.roll inertia.yaw steering.ackermann steering.cornering_mps2 steering.counter_steer
    steering.damping_ratio steering.frequency_hz steering.lock_deg steering.trail_m
    surface.asphalt.grip surface.asphalt.rolling surface.asphalt.traction surface.bumpy.grip
    surface.bumpy.rolling surface.bumpy.traction surface.dirt.grip surface.dirt.rolling
    surface.dirt.traction surface.ice.grip surface.ice.rolling surface.ice.traction
    suspension.anti_roll suspension.bottom_out suspension.damping_ratio suspension.frequency_hz
    suspension.travel_m tire.carcass_hz tire.kinetic_share tire.peak_slip_deg tire.rear_grip
    tire.static_friction
""")
_GYM_KEYS = _names("""
    name description piece spawn surface waypoint checkpoint rules road position yaw_deg like
    grip traction rolling roughness color gravity_mps2 constant_speed_mps crash_on_roof
    crash_tilt_deg ceiling_m checkpoint_radius_m width_m narrowing harder_over_m curviness hills
    crests banking_deg dirt ice bumpy type rotation_deg solid repeat step size angle_deg deck_m
    back_m foot_radius_m radius_m floor_m dish_deg turn arc_deg height_m file up scale
""")
_SURFACES = _names("asphalt dirt ice bumpy")
_FIELDS = MappingProxyType(
    {
        "RoadSettings": _names(
            "width_m narrowing harder_over_m curviness hills crests banking_deg dirt ice bumpy"
        ),
        "Rules": _names(
            "gravity_mps2 constant_speed_mps crash_on_roof crash_tilt_deg ceiling_m "
            "checkpoint_radius_m"
        ),
        "Spawn": _names("name position yaw_deg"),
        "Surface": _names("name like grip traction rolling roughness color"),
    }
)
_BUILT_IN_GYMS = MappingProxyType(
    {
        "f48a5f7bf9f46569": "15a030af809eaf25",  # air
        "f9958f49d49f01d0": "0a13fdaac2d11528",  # flat
        "871e13851710e575": "16a132ed5890c77a",  # halfpipe
        "d8a5bccafbfda7b6": "deb5de0578546128",  # handling
        "7499096230a910b1": "15698051c3a4c97a",  # playground
        "a872df817985aab2": "28567e03d7271e0c",  # ramps
        "947c16e967f0d537": "5f458ac00ba35869",  # road
        "9ac8329983e0fcf6": "2f9aaaa07ed42d3d",  # surfaces
    }
)
"""What a study stored for each built-in gym, and the `Gym.digest` of that same gym."""


def migrated_digest(stored: str) -> str:
    """A study's `gym_digest` in today's form, if the gym is built in. Any other is unchanged."""
    return _BUILT_IN_GYMS.get(stored, stored)


def study_digest(gym: Gym) -> str:
    """What a study stored for a gym that was read from a file. Empty for a bare mesh or CSV."""
    path = gym.files[0]
    if bare_piece(path):
        return ""
    document = read_toml(path)
    digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode())
    pieces = document.get("piece", [])
    entries = [pieces] if isinstance(pieces, dict) else pieces
    names = (entry["file"].strip() for entry in entries if "file" in entry)
    meshes = (MeshFile(type="mesh", file=name).path(path.parent).resolve() for name in names)
    for mesh in dict.fromkeys(meshes):
        digest.update(mesh.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def score_terms(gym: Gym, tune: Tune) -> str | None:
    """What a best score stored as `terms`. None if the gym or the car uses something newer."""
    names = _surface_names(gym)
    if names is None or not set(tune.handling) <= set(_PARAMETERS):
        return None
    by_name = {surface.name: surface for surface in gym.surfaces}
    surfaces = ", ".join(_repr("Surface", by_name[name]) for name in names)
    road, rules = _repr("RoadSettings", gym.road), _repr("Rules", gym.rules)
    handling = [(key, tune.values[key]) for key in _PARAMETERS]
    text = f"({road}, ({surfaces}), {rules}, {_repr('Spawn', gym.spawns[0])}, {handling!r})"
    terms = hashlib.blake2b(text.encode(), digest_size=8)
    is_built_in = gym.files and built_in_name(gym.files[0])  # then it is the road, which had none
    try:
        pieces = () if is_built_in else pieces_as_first_released(gym)
    except InputError:
        return None  # a file was damaged after the gym was read
    for piece in pieces:
        if (name := gym.surfaces[piece.surface].name) not in names:
            return None
        terms.update(repr((names.index(name), piece.roughness, piece.solid)).encode())
        terms.update(piece.mesh.vertices.tobytes())
    return terms.hexdigest()


def _surface_names(gym: Gym) -> list[str] | None:
    """In the release's order: its own four, then the file's. None if the file has a newer key."""
    known = [surface.name for surface in gym.surfaces]
    if not gym.files:
        return known
    try:
        document = read_toml(gym.files[0])
        own = surface_entries(document.get("surface", []))
        names = list(dict.fromkeys([*_SURFACES, *(each["name"].strip().lower() for each in own)]))
        if built_in_name(gym.files[0]):
            is_old = gym.digest in _BUILT_IN_GYMS.values()
        else:
            is_old = set(_keys({**document, "surface": own})) <= set(_GYM_KEYS)
    except (InputError, LookupError, TypeError, AttributeError):
        return None  # the file was damaged after the gym was read
    return names if is_old and set(names) <= set(known) else None


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _keys(each)


def _repr(kind: str, value: object) -> str:
    if value is None:
        return "None"
    return f"{kind}({', '.join(f'{name}={getattr(value, name)!r}' for name in _FIELDS[kind])})"
