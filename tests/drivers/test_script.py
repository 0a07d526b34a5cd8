import pytest

from carsim.car.controls import Controls
from carsim.drivers.script import read_script
from carsim.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, warn=pytest.fail):
        (tmp_path / "in.csv").write_text(text)
        return read_script(tmp_path / "in.csv", warn)

    return read


def test_a_row_holds_until_the_next_and_all_else_is_zero(read):
    script = read("steer,time_s,throttle\n-1,0.5,1\n0.25,2,0\n")
    assert script.at(0) == script.at(59) == Controls()
    assert script.at(60) == script.at(239) == Controls(throttle=1, steer=-1)
    assert script.at(240) == script.at(10**7) == Controls(steer=0.25)
    assert script.last_tick == 240


def test_times_that_a_spreadsheet_rounded_find_their_own_ticks(read):
    script = read("time_s,brake\n" + "".join(f"{n / 120:.3f},{n / 500}\n" for n in range(500)))
    assert [script.at(n).brake for n in range(500)] == [n / 500 for n in range(500)]


def test_of_two_rows_on_one_tick_the_later_counts(read):
    assert read("time_s,brake\n1,0.5\n1,1\n").at(120).brake == 1


def test_telemetry_columns_pass_in_silence_and_others_get_a_warning(read):
    warnings = []
    script = read("time_s,x_m,fl_surface,stere,brake\n0,3,ice,1,1\n", warnings.append)
    assert script.at(0) == Controls(brake=1)
    (warning,) = warnings
    assert warning.endswith('ignoring the unknown column "stere". Did you mean "steer"?')


def test_a_file_without_any_control_gets_a_warning(read):
    warnings = []
    read("time_s\n0\n", warnings.append)
    assert "all controls are zero" in warnings[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("time_s,brake\n", "line 1: there are no rows"),
        ("time_s,brake,Brake\n0,1,1\n", 'line 1: the column "brake" is there twice'),
        ("time_s,brake\n0,-0.1\n", 'line 2: "brake" must be from 0 to 1'),
        ("time_s,steer\n0,0\n1,30\n", 'line 3: "steer" must be from -1 to 1'),
        ("time_s,steer\n-1,0\n", 'line 2: "time_s" must be from 0 to 86400'),
        ("time_s,steer\n1e30,0\n", 'line 2: "time_s" must be from 0 to 86400'),
        ("time_s,steer\n2,0\n1,0\n", 'line 3: "time_s" goes back from 2 to 1'),
    ],
)
def test_a_bad_script_names_the_line_and_the_rule(read, text, said):
    with pytest.raises(InputError, match=rf"in\.csv, {said}"):
        read(text)
