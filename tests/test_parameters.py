import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.errors import InputError
from carsim.parameters import Schema, parameter


@dataclass(frozen=True)
class Spring:
    rate_hz: float = parameter(2.0, unit="Hz", low=0.5, high=4.0, help="Higher is stiffer.")
    coils: int = parameter(6, low=1, high=9, help="More is taller.")


@dataclass(frozen=True)
class Toy:
    front: Spring = Spring()
    rear: Spring = Spring(rate_hz=3.0)
    wound: bool = parameter(True, help="Whether it goes.")
    drive: str = parameter("rear", choices=("front", "rear"), help="Which axle pulls.")


TOY = Schema(Toy())


def test_a_group_used_twice_has_its_own_keys_and_defaults():
    assert TOY.defaults() == {
        "front.rate_hz": 2.0,
        "front.coils": 6,
        "rear.rate_hz": 3.0,
        "rear.coils": 6,
        "wound": True,
        "drive": "rear",
    }


def test_nested_tables_and_dotted_keys_build_the_same_dataclass():
    wanted = Toy(rear=Spring(rate_hz=3.0, coils=2))
    assert TOY.build(TOY.check({"rear": {"coils": 2}})) == wanted
    assert TOY.build(TOY.check({" Rear.Coils ": 2})) == wanted


@pytest.mark.parametrize(
    ("key", "given_value", "value"),
    [
        ("front.rate_hz", "0.5", 0.5),
        ("front.rate_hz", 4, 4.0),
        ("front.rate_hz", np.float32(1.5), 1.5),
        ("front.coils", 3.0, 3),
        ("wound", "Off", False),
        ("wound", np.True_, True),
        ("drive", " FRONT ", "front"),
    ],
)
def test_a_value_takes_the_type_of_its_parameter(key, given_value, value):
    checked = TOY.check({key: given_value})[key]
    assert (checked, type(checked)) == (value, type(value))


@pytest.mark.parametrize("value", [math.nan, "nan", math.inf, 0.49, 4.01, 10**400, True, [1], None])
def test_a_bad_number_names_the_place_the_key_and_the_range(value):
    said = r'toy\.toml: "front\.rate_hz" must be a number from 0\.5 to 4 Hz, not '
    with pytest.raises(InputError, match=said):
        TOY.check({"front.rate_hz": value}, "toy.toml")


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"front.coils": 2.5}, "a whole number from 1 to 9"),
        ({"wound": 2}, "true or false"),
        ({"drive": "all"}, '"front" or "rear"'),
        ({"frnt.coils": 2}, 'Did you mean "front.coils"'),
        ({"coils": 2}, 'Did you mean "front.coils"'),
        ({"zzz": 2}, "Choose from: front.rate_hz, "),
        ({"front.coils": 2, "front": {"coils": 3}}, "set twice"),
    ],
)
def test_any_other_fault_names_its_rule(values, said):
    with pytest.raises(InputError, match=said):
        TOY.check(values)


@given(st.floats())
def test_a_number_is_taken_exactly_when_it_is_in_range_typed_or_not(number):
    wanted = number if 0.5 <= number <= 4.0 else None
    assert TOY["front.rate_hz"].parse(number) == wanted
    assert TOY["front.rate_hz"].parse(repr(number)) == wanted
