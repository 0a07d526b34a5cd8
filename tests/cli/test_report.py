import base64
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from carsim.car.warnings import ON_STOPS
from carsim.lab.catalogue import GROUPS, METRICS, SECTIONS
from carsim.lab.figures import COLORS

SOFT = "suspension.frequency_hz = 0.9"
PROMISED = {
    *("zero_to_100_s", "top_speed_mps", "braking_100_m", "skidpad_mps2", "drift_recovery_s"),
    *("split_yaw_deg", "ramp_pitch_rate_dps", "landing_yaw_deg", "crashes_per_km"),
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


def test_the_table_explains_every_metric_and_says_why_one_has_no_number(carsim):
    status, out, _ = carsim("report --set drivetrain.top_gear_mps=20 --set body.gravity_scale=4")
    words = " ".join(out.split())
    assert status == 0
    assert words.startswith(f"Warning for arcade (changed): {ON_STOPS}")
    assert "its manoeuvres are driven at up to 65 km/h." in words
    assert re.search(r"zero_to_100_s [\d.]+ s 0 to 65 km/h", words)
    assert "boost_tank_s – s Tank It has no boost." in words
    assert float(re.search(r"top_speed_mps (\S+) m/s", words)[1]) == pytest.approx(20, rel=0.01)
    assert all(m.meaning in words and m.moved_by[0] in words for m in METRICS.values())


def test_a_comparison_gives_json_and_a_page_that_stands_alone(carsim):
    Path("<b>&$x$.toml").write_text("inertia.pitch = 1\nair.roll.efficiency = 0\n" + SOFT)
    status, out, _ = carsim("report --vs <b>&$x$.toml -o new/r.html --json")
    document, page = json.loads(out), Page("new/r.html")
    mine, theirs, differences = (document[part] for part in ("metrics", "vs", "differences"))
    assert status == 0
    assert PROMISED <= set(mine) == set(theirs)
    nose = "ramp_pitch_rate_dps"
    assert differences[nose] == theirs[nose] - mine[nose] > 10
    assert theirs["air_roll_t_s"] is differences["air_roll_t_s"] is None
    assert document["vs_reasons"].keys() - document["reasons"].keys() == {"air_roll_t_s"}
    assert all(reason.startswith("It has no") for reason in document["reasons"].values())
    assert (document["warnings"], document["vs_warnings"]) == ([], [ON_STOPS])
    assert f"<b>&$x$: {ON_STOPS}" in page.text

    assert f"{theirs[nose]:.1f}" in page.text
    assert "<b>&$x$: It has no control on this axis." in page.text
    assert {"b", "script", "link"}.isdisjoint(tag for tag, _ in page.tags)
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert {*METRICS, "parameters"} <= set(ids)
    assert set(page.values("href")) <= {f"#{name}" for name in ids}
    assert len(page.values("src")) == len(GROUPS) - len(SECTIONS["Arcade moves"])
    for source in page.values("src"):
        svg = base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")).decode()
        assert ElementTree.fromstring(svg).tag.endswith("svg")
        assert all(color in svg for color in COLORS)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report --vs drfit", 'Did you mean "drift"?'),
        ("report -o .", "this is a folder"),
        ("report --vs mine.toml -o mine.toml", "would overwrite"),
    ],
)
def test_bad_input_is_refused_before_the_work(carsim, line, message):
    Path("mine.toml").write_text('base = "drift"')
    status, out, err = carsim(line)
    assert (status, out) == (2, "")
    assert message in err
