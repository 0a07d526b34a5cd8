import json

import pytest


def test_each_kind_of_rival_gives_its_own_run_which_verifies(carsim):
    digests = set()
    for kind in ("flock", "chasers", "runaways"):
        line = f"run ramps --driver roam --rivals 3 --rival-kind {kind} --seconds 3 --json"
        digests.add(json.loads(carsim(f"{line} --record {kind}.mcap").out)["digest"])
        assert carsim(f"replay {kind}.mcap --verify").status == 0
    assert len(digests) == 3


@pytest.mark.parametrize("command", ["run flat --seconds 1", "drive"])
@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--rivals 65", "64"),
        ("--rivals 2 --rival-kind flok", '"flock"'),
        ("--rival-kind flock", "--rivals 4"),
    ],
)
def test_bad_rivals_are_refused_with_the_remedy(carsim, no_display, command, options, remedy):
    result = carsim(f"{command} {options}")
    assert result.status == 2 and remedy in result.err
