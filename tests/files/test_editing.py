import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.errors import InputError
from carsim.files.editing import save_values
from carsim.files.reading import read_toml

KEYS = ["base", "grip.sliding", "grip.bias", "air.leveling", "air.roll.damping", "air.yaw.damping"]
LAYOUTS = [
    "",
    "base = 1\n[grip]\nsliding = 1\n[air.roll]\ndamping = 1\n",
    "grip.sliding = 1\nair.roll.damping = 1\ngrip.bias = 1\nair.leveling = 1",
    '"grip.sliding" = 1\n"air.roll".damping = 1\n',
    "grip = { sliding = 1 }\nair = { roll = { damping = 1 } }\n",
    "[Air.Roll]\nDamping = 1\n[GRIP]\nbias = 1\n[Air.Yaw]\ndamping = 1\n[Air]\nleveling = 1\n",
    "[air.roll]\ndamping = 1\n[grip]\nbias = 1\n[air.yaw]\ndamping = 1\n",
    "[air]\nroll.damping = 1\n",
    "grip.sliding = 1\n[air]\nroll.damping = 1\nleveling = 1\nroll.x = 1\n[other]\n",
]


def dotted(table, prefix=""):
    values = {}
    for name, value in table.items():
        nested = isinstance(value, dict)
        values |= dotted(value, f"{prefix}{name}.") if nested else {prefix + name: value}
    return values


def test_comments_and_order_survive_a_save(tmp_path):
    path = tmp_path / "car.toml"
    path.write_text("# Mine.\n[grip]\nsliding = 2.0  # loose\nbias = 0.1\nhold = true\n")
    save_values(path, {"grip.hold": True, "grip.sliding": 3.5})
    assert path.read_text() == "# Mine.\n[grip]\nsliding = 3.5  # loose\nhold = true\n"


@pytest.mark.parametrize("layout", LAYOUTS)
@given(values=st.dictionaries(st.sampled_from(KEYS), st.floats(-9, 9)))
def test_a_file_of_any_layout_holds_exactly_what_was_saved(tmp_path, layout, values):
    path = tmp_path / "car.toml"
    path.write_text(layout)
    save_values(path, values)
    assert dotted(read_toml(path)) == values


def test_a_half_edited_file_is_not_overwritten(tmp_path):
    path = tmp_path / "car.toml"
    path.write_text("# An evening's notes.\nsliding = \n")
    with pytest.raises(InputError, match="not saved"):
        save_values(path, {"sliding": 1.0})
    assert path.read_text() == "# An evening's notes.\nsliding = \n"
