"""Finds the columns of a log, under the headings that people give them."""

import re

from carsim.car.controls import LOWEST, NAMES
from carsim.files.csv_file import CsvFile

TIME, SPEED, AXES = "time_s", "speed_mps", ("x_m", "y_m", "z_m")
EXAMPLE = "time_s,throttle,brake,steer,x_m,y_m,z_m"
RANGES = {name: (low, 1.0) for name, low in zip(NAMES, LOWEST.row, strict=True)}

_PLACE_WORDS = ("pos", "position", "location", "global_position", "car", "p")
_SPELLINGS = {
    TIME: ("time", "t", "timestamp", "elapsed", "elapsed_time", "seconds"),
    SPEED: ("speed", "velocity", "forward_speed"),
    **{
        f"{axis}_m": (
            axis,
            f"{axis}_pos",
            *(f"{w}{gap}{axis}" for w in _PLACE_WORDS for gap in ("_", "")),
        )
        for axis in "xyz"
    },
    **{name: (name,) for name in NAMES},
    "throttle": ("throttle", "gas", "accelerator", "throttle_input"),
    "brake": ("brake", "brakes", "brake_input"),
    "handbrake": ("handbrake", "hand_brake", "ebrake", "e_brake", "handbrake_input"),
    "steer": ("steer", "steering", "steer_input", "steering_input"),
}
_OWN_UNITS = {
    TIME: ("s", "sec", "secs", "second", "seconds"),
    SPEED: ("mps", "m/s", "m_s", "m/sec", "m_per_s"),
    **dict.fromkeys(AXES, ("m", "metres", "meters", "metre", "meter")),
}
_WANTED = {TIME: "seconds", SPEED: "metres a second", **dict.fromkeys(AXES, "metres")}
_DIVISORS = {
    TIME: dict.fromkeys(("ms", "msec", "millis", "milliseconds"), "1000")
    | dict.fromkeys(("us", "µs", "usec"), "1000000"),
    SPEED: dict.fromkeys(("kmh", "km/h", "km_h", "kph", "kmph"), "3.6")
    | {"mph": "2.237", "cm/s": "100", "ft/s": "3.281"},
    **{axis: {"cm": "100", "uu": "100", "mm": "1000", "ft": "3.281"} for axis in AXES},
}
_OTHER_UNITS = {unit for each in _DIVISORS.values() for unit in each} | {
    *(
        "ns",
        "min",
        "minutes",
        "h",
        "ticks",
        "frames",
        "km",
        "feet",
        "in",
        "yd",
        "mi",
        "px",
        "units",
    ),
    *("fps", "knots", "kn", "deg", "degrees", "°", "rad", "%", "pct", "percent", "n", "nm"),
}


def is_header(names: list[str]) -> bool:
    """Two known columns, or only the time. A title seldom has either."""
    found = {quantity for name in names if (quantity := _quantity(name, bracketed=False)[0])}
    return len(found) >= 2 or any(name in (TIME, "time") for name in names)


def find_columns(table: CsvFile) -> dict[str, int]:
    """By carsim's own name for each. Other columns are ignored."""
    columns: dict[str, int] = {}
    other_units: dict[str, tuple[str, str]] = {}
    for column, (name, heading) in enumerate(zip(table.names, table.headings, strict=True)):
        quantity, unit = _quantity(name, bracketed=heading.endswith((")", "]")))
        if not quantity:
            continue
        if not _is_right(quantity, unit):
            other_units.setdefault(quantity, (heading, unit))
        elif quantity in columns:
            first = table.headings[columns[quantity]]
            raise table.error(f'"{first:.60}" and "{heading:.60}" both give {quantity}. Keep one.')
        else:
            columns[quantity] = column
    if wrong := [_unit_fault(q, *found) for q, found in other_units.items() if q not in columns]:
        raise table.error(" ".join(wrong))
    if missing := _missing(columns):
        raise table.error(
            f"the log has no column for {'; or for '.join(missing)}. A full header is {EXAMPLE}."
        )
    return columns


def _quantity(name: str, *, bracketed: bool) -> tuple[str, str]:
    """What a column holds and in which unit, or two empty strings."""
    name = re.sub(r"(?<=[a-z])\.(?=[a-z])", "_", name)
    spellings = ((each, quantity) for quantity, all_ in _SPELLINGS.items() for each in all_)
    for spelling, quantity in sorted(spellings, key=lambda pair: -len(pair[0])):
        if name == spelling or name.startswith(f"{spelling}_"):
            unit = name[len(spelling) + 1 :]
            # In brackets, any one word is a unit. But "Steer torque (Nm)" is another quantity.
            if _is_right(quantity, unit) or unit in _OTHER_UNITS or (bracketed and "_" not in unit):
                return quantity, unit
    return "", ""


def _is_right(quantity: str, unit: str) -> bool:
    if quantity in _OWN_UNITS:
        return unit in ("", *_OWN_UNITS[quantity])
    return re.fullmatch(r"([01](\.\.+|_|_to_|–)\+?1)?", unit) is not None  # as in "Brake (0-1)"


def _unit_fault(quantity: str, heading: str, unit: str) -> str:
    if quantity in RANGES:
        wanted = "a number from {:g} to {:g}".format(*RANGES[quantity])
        remedy = "Divide it by its value at full input"
    else:
        divisor = _DIVISORS[quantity].get(unit)
        wanted, remedy = _WANTED[quantity], f"Divide it by {divisor}" if divisor else "Convert it"
    return (
        f'"{heading:.60}" is in {unit:.20}, but carsim needs {wanted}. '
        f'{remedy}, and call the column "{quantity}".'
    )


def _missing(columns: dict[str, int]) -> list[str]:
    missing = [] if TIME in columns else [f'the time ("{TIME}", in seconds)']
    if "throttle" not in columns:
        missing.append('the throttle ("throttle", from -1 to 1)')
    if SPEED not in columns and sum(axis in columns for axis in AXES) < 2:
        missing.append(
            'the position (two or three of "x_m", "y_m" and "z_m", in metres) '
            f'or the speed ("{SPEED}", in metres a second)'
        )
    return missing
