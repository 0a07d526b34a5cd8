import re

import pytest
from PIL import Image

from carsim.car.parameters import PARAMETERS
from carsim.lab.catalogue import METRICS, measure
from carsim.lab.report.text import markdown
from tools.guide import DOCS, draw, symptoms


@pytest.mark.parametrize("symptom", list(symptoms()), ids=lambda symptom: symptom.metric.name)
def test_a_cure_changes_its_metric_about_twofold_or_more_and_has_a_plot(symptom):
    name = symptom.metric.name
    before, after = (measure(tune, [name])[name] for tune in (symptom.before, symptom.after))
    assert (after / before if name.endswith("_kept") else before / after) > 1.8
    assert (DOCS / symptom.picture).is_file()


def test_every_plot_of_the_guide_is_one_that_the_command_draws(tmp_path):
    shown = re.findall(r"pictures/.*\.png", (DOCS / "tuning.md").read_text(encoding="utf-8"))
    assert [symptom.picture for symptom in symptoms()] == shown != []
    draw(next(symptoms()), tmp_path / "new.png")
    with Image.open(tmp_path / "new.png") as new, Image.open(DOCS / shown[0]) as old:
        assert new.size == old.size


def test_the_page_of_metrics_is_up_to_date():
    assert (DOCS / "metrics.md").read_text(encoding="utf-8") == markdown(), "Run tools/guide.py"


def test_the_guide_names_only_parameters_and_metrics_that_exist():
    names = re.findall(r"`([a-z]+[._][\w.]+)`", (DOCS / "tuning.md").read_text(encoding="utf-8"))
    assert len(names) > 20
    assert set(names) - {*PARAMETERS, *METRICS} == set()
