"""Every preset drives in Godot as it does in carsim, by the export's own check script."""

import re

import godot_project
import pytest

from carsim.car.tune import presets

CHECK = "--headless", "--fixed-fps", 60, "--quit-after", 100_000, "--script", "check.gd"
RATES_HZ = 50, 60, 120


@pytest.mark.parametrize("rate_hz", RATES_HZ)
def test_each_preset_meets_every_figure_of_its_traces(physics_project, rate_hz):
    done = godot_project.run(physics_project, *CHECK, "--", rate_hz, *presets())
    print(done.stdout)
    assert done.returncode == 0 and "MISS" not in done.stdout and "ERROR" not in done.stdout
    physics = (physics_project / "override.cfg").read_text().split('"')[1]
    assert f"Physics engine: {physics}" in done.stdout
    met = set(re.findall(rf"^ok +{rate_hz} Hz +(\S+) +(\w+)", done.stdout, re.MULTILINE))
    for preset in presets():
        figures = {"slalom": "top_speed_mps", "drift": "drift_deg", "jump": "air_s"}
        figures |= {"braking": "top_speed_mps"} | (
            {} if preset == "drift" else {"loop": "height_m"}
        )
        for trace, figure in figures.items():
            assert {(f"{preset}/{trace}", name) for name in (figure, "end_error_m")} <= met


def test_the_check_fails_for_a_car_that_drives_otherwise(project):
    (project / "traces/tune.json").write_text('{"grip.sliding": 2.4}')
    for trace in ("loop", "jump", "slalom"):
        (project / f"traces/{trace}.txt").unlink()
    done = godot_project.run(project, *CHECK)
    assert done.returncode == 1
    assert re.search(r"MISS .*drift", done.stdout) and not re.search(r"MISS .*braking", done.stdout)
