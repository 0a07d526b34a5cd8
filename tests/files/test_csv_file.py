from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.errors import InputError
from carsim.files.csv_file import CsvFile
from carsim.world.track.centre_line_file import read_centre_line


def read(text):
    table = CsvFile(Path("in.csv"), iter(text.splitlines(keepends=True)), "time_s")
    rows = []
    for cells in table.rows():
        table.watch_thousands(cells[0])
        rows.append({name: table.number(cells, index) for index, name in enumerate(table.names)})
    return rows


@pytest.mark.parametrize(
    "text",
    [
        "time_s,air_yaw\n0,1\n1.5,-0.25\n",
        "time_s;air_yaw\n0;1\n1,5;-0,25",
        "time_s\tair_yaw\n0\t1\n1.5\t-0.25\n",
        'time_s,air_yaw\n"0","1"\n"1,5","-0,25"\n',
        "Lap one\n\nTime (s), Air Yaw\n0, 1\n\n,\n1.5, -0.25\n\n",
        "sep=;\ntime_s;air_yaw;;\n0;TRUE;;\n1.5;-25%;;\n",
        "# time_s, then yaw\ntime_s,air_yaw\n0,1\n#1,0\n####\n## Turn\n15E-1,−.25\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(text):
    assert read(text) == [{"time_s": 0, "air_yaw": 1}, {"time_s": 1.5, "air_yaw": -0.25}]


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#REF!", "#NAME?", "#WERT!", "#NV", "#####"])
def test_a_spreadsheet_error_in_the_first_cell_is_not_taken_for_a_comment(cell):
    with pytest.raises(InputError, match='line 3: "time_s" must be a finite number'):
        read(f"time_s,steer\n0,1\n{cell},0\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", 'no column is called "time_s"'),
        ("0,1\n1,0\n", 'no column is called "time_s"'),
        ("time_s,steer\n0,nan\n", 'line 2: "steer" must be a finite number'),
        ("time_s,steer\n0,1_0\n", 'line 2: "steer" must be a finite number'),
        ("Title\ntime_s,steer\n\n0,\n", 'line 4: "steer" is empty'),
        ("time_s,steer\n0\n", "line 2: the header has 2 columns, but this row has 1"),
        ("time_s,steer\n0,0,5\n", "line 2: .*If a comma is a decimal mark"),
        ('time_s,steer\n0,"1\n', "line 2: not valid CSV"),
        ('time_s,steer\n"1,200",1\n', 'line 2: "1,200" could be a decimal or .* thousands'),
        ("time_s;steer\n0;0,5\n1.200;1\n", 'line 3: "1.200" could be a decimal or .* thousands'),
    ],
)
def test_a_malformed_table_names_the_line_and_the_rule(text, said):
    with pytest.raises(InputError, match=rf"in\.csv.*{said}"):
        read(text)


@given(st.text('019.,;"#%e-\n\t x', max_size=30))
def test_any_rows_give_finite_numbers_or_bad_input(text):
    try:
        rows = read("time_s,steer\n" + text)
    except InputError as error:
        assert str(error).startswith("in.csv, line ")
    else:
        assert all(abs(value) < float("inf") for row in rows for value in row.values())


def test_too_many_title_lines_name_the_limit_and_a_missing_column_does_not():
    assert read("title\n" * 100 + "time_s\n1\n") == [{"time_s": 1.0}]
    for title in ("title\n", "# note\n", "\n"):
        with pytest.raises(InputError, match="At most 100 title lines"):
            read(title * 101 + "time_s\n1\n")
    with pytest.raises(InputError, match=r'no column is called "time_s"\. Name'):
        read("t,steer\n" + "0,1\n" * 50)


def test_a_centre_line_under_too_many_title_lines_names_the_limit_too(tmp_path):
    (path := tmp_path / "line.csv").write_text("# note\n" * 150 + "x,y\n0,0\n9,0\n")
    with pytest.raises(InputError, match="At most 100 title lines"):
        read_centre_line(path)
