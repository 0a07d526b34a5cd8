import numpy as np
import pytest
from pytest import approx

from carsim.errors import CarsimWarning, InputError
from carsim.world.gym_file import load_gym
from carsim.world.track import centre_line_file
from carsim.world.track.centre_line_file import read_centre_line
from carsim.world.track.table import TrackTable
from tests.world.track.courses import Probe, circle, track

pytestmark = pytest.mark.filterwarnings("ignore::carsim.errors.CarsimNote")


@pytest.fixture
def write(tmp_path):
    def write(text, header=None, encoding="utf-8"):
        if header:
            text = "\n".join([header, *(",".join(map(str, row)) for row in text)])
        (path := tmp_path / "line.csv").write_bytes(text.encode(encoding))
        return path

    return write


def guesses(path):
    return " ".join(TrackTable(type="track", file=path.name).guesses(path.parent))


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n0,0,0\n50.5,-2,1.25\n",
        "\ufeffX (m);Y (m);Height (m);;\r\n0;0;0;;\r\n;;\r\n50,5;-2;1,25;;\r\n",
        "My circuit\n\n# x_m, y_m, z_m\n0, 0, 0\n50.5, -2, 1.25",
        '"# y_m","x_m","Elevation"\n"0","0","0"\n"-2","50,5","1,25"\n',
        "# x, y and z of my circuit\nx_cm\ty_mm\tz\n0\t0\t0\n5050\t-2000\t1.25\n",
        "Position.x,Position.y,Position.z\n0,0,0\n50.5,-2,1.25\n",
        "LocationX (cm),Y Coord,center_z\n0,0,0\n5050,-2,1.25\n",
        "0,0,0\n50.5,-2,1.25\n",
        "0;0;0\n50,5;-2;1,25\n",
        "# x y z\n0.0e+00 0.0e+00 0.0e+00\n 5.05e+01  -2.0e+00 1.25e+00\n",
        "0 0 0\n50.5 -2 1.25\n",
    ],
)
def test_a_centre_line_as_people_save_it_reads_like_a_clean_one(write, text):
    columns = read_centre_line(write(text)).columns
    assert {name: values.tolist() for name, values in columns.items()} == {
        "x": [0, 50.5],
        "y": [0, -2],
        "z": [0, 1.25],
    }


def test_a_racing_line_file_is_a_gym_with_each_sides_own_width(write):
    rows = [[x, y, 3, 7] for x, y, _ in circle(80, 50)]
    path = write(rows, "# x_m,y_m,w_tr_right_m,w_tr_left_m", "utf-16")
    assert guesses(path) == "A closed track of 50 points, 502 m long, 10 m wide."
    gym = load_gym(path)
    found = [Probe(gym).surface(0, y) for y in (-50, -4.2, -2.9, 6.9, 8.2)]
    assert found == ["grass", "grass", "asphalt", "asphalt", "grass"]
    assert gym.course.points[0] == approx((0, 2, 0)) and gym.files == (path.resolve(),)
    assert gym.spawns[0].position == approx((-6, 2.2, 0), abs=0.3)
    write([[x, y, 3, 8] for x, y, _, _ in rows], "# x_m,y_m,w_tr_right_m,w_tr_left_m")
    assert load_gym(path).digest != gym.digest


@pytest.mark.parametrize(("count", "closed"), [(40, True), (41, True), (37, False), (4, False)])
def test_a_file_is_closed_if_its_ends_meet(write, count, closed):
    assert load_gym(write((2 * circle(80, 40))[:count], "x,y,z")).course.closed == closed


def test_a_gyms_keys_win_over_the_files_columns(write, read):
    write([[x / 10, y / 10, 0.9, 20] for x, y, _ in circle(80)], "x,y,width,bank_deg")
    plain = read(track(None, file="line.csv", scale=10, kerbs=False)).course
    assert (plain.widths_m[0], plain.normals[0, 1]) == approx((9, 0.342), abs=0.001)
    keys = {"closed": False, "width_m": 14, "bank_deg": 0, "kerbs": False}
    own = read(track(None, file="line.csv", scale=10, **keys)).course
    assert (own.closed, own.widths_m[0], own.normals[0, 2]) == (False, 14, 1)


def test_a_game_engines_axes_a_maps_coordinates_and_degrees_give_the_same_track(write):
    points = np.array(circle(200, 24))
    points[:, 2] = points[:, 1] / 50
    x, y, z = points.T
    wanted = load_gym(write(points, "x,y,z")).course.points[::50]
    for header, columns, said in (
        ("x,y,z", (x, z, -y), "y is the height"),
        ("Easting,Northing,z", (x + 6e5, y + 58e5, z), "moved there"),
        ("lat,lon,ele", (60 + y / 111_412, 5 + x / 55_800, z), "1,253 m long"),
    ):
        path = write(np.column_stack(columns), header)
        assert load_gym(path).course.points[::50] == approx(wanted, abs=0.3)
        assert said in guesses(path)


def test_x_and_z_alone_are_a_level_road_from_a_game_engine(write):
    points = load_gym(write("x,z\n0,0\n100,10\n200,20\n")).course.points
    assert points[-1] == approx((200, -20, 0), abs=0.01)


def test_close_points_with_rounded_numbers_make_a_smooth_road(write):
    points = np.array(circle(100, 1500))
    points[:, 2] = points[:, 1] / 40
    path = write(points.round(2), "x,y,z")
    course = load_gym(path).course
    assert "smoothed over 3 m" in guesses(path)
    assert np.hypot(*(course.points[:, :2] - (0, 100)).T) == approx(100, abs=0.06)
    assert np.abs(np.diff(course.normals, axis=0)).max() < 0.002


def test_a_column_that_means_nothing_is_named_once(write):
    with pytest.warns(CarsimWarning, match='line 1: ignoring "widht", "note"') as told:
        load_gym(write("x,y,widht,note\n0,0,5,start\n90,0,5,\n"))
    assert [each.category for each in told].count(CarsimWarning) == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", 'no column is called "x"'),
        ("x,height\n0,0\n", 'line 1: no column is called "y"'),
        ("x,y\n", "line 1: there are no rows"),
        ("0,0,5,5\n50,0,5,5\n", "its columns have no names"),
        ("0,0\n50,0\n9,x\n", 'line 3: "y" must be a finite number'),
        ("x,y\n0,0\n1e300,0\n", "line 3: 1e+300 is too large"),
        ("x,y,z,height\n0,0,0,0\n", '"z" and "height" both give the z'),
        ("x,y,w_tr_left_m\n0,0,5\n", "one side only"),
        ("x;y\n0;0,5\n1.200;0\n", 'line 3: "1.200" could be a decimal or a number of thousands'),
        ("x,y\n0,0\n", "it ends at point 1 (line 2 of line.csv)"),
        ("Lap\nx,y\n0,0\n\n50,0\n50,0\n", "point 3 (line 6 of line.csv) repeats point 2 (line 5"),
        ("x,y\n" + "1,1\n" * 9, "line 10: there are more than 8 points"),
    ],
)
def test_a_bad_centre_line_names_the_line(write, monkeypatch, text, said):
    monkeypatch.setattr(centre_line_file, "MAX_POINTS", 8)
    with pytest.raises(InputError) as caught:
        load_gym(write(text))
    assert said in str(caught.value) and "line.csv" in str(caught.value)
