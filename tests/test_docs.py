"""The README and the manual work as printed: their commands, their code and their links."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
import trimesh

from carsim import Controls, Drive, Simulation, make_driver
from carsim.files.writing import write_text
from carsim.recording.library import Library
from carsim.units import TICK_HZ
from tests.manual_pages import (
    ROOT,
    TUTORIAL,
    blocks,
    command_lines,
    open_and_close,
    opens_a_window,
    run,
)
from tests.meshes.models import save
from tools.virtual_screen import virtual_screen

PAGES = {
    path.relative_to(ROOT).as_posix(): (path, path.read_text(encoding="utf-8"))
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
SHORTER = {
    "--video": "--size 64x64 --fps 10",
    "bloopers": "--size 64x64 --fps 10",
    "fit": "--trials 5",
    "--score": "--passes 1",
    "new": "--seconds 1 --passes 1",
}
"""A command gets the options of the first of these words that it has. They only speed it up."""


def commands(text):
    lines = (words for block in blocks(text, "sh") for words in command_lines(block))
    return [words[1:] for words in lines if words[0] == "carsim"]


@pytest.fixture(scope="module")
def a_users_folder(tmp_path_factory):
    """What the pages ask their reader to have: a run with a crash, a saved car, a mesh, a loop."""
    folder = tmp_path_factory.mktemp("reader") / "première heure"
    write_text(folder / "home/cars/my-arcade.toml", "inertia.pitch = 5")
    trimesh.creation.box((8, 1, 8)).export(folder / "kicker.obj")
    trimesh.creation.box((200, 1, 200)).export(folder / "level.glb")
    save(folder / "van.glb")
    (folder / "my-motor").mkdir()
    soundfile.write(folder / "my-motor/engine.wav", np.arange(48_000) % 480 / 480 - 0.5, 48_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARSIM_HOME", str(folder / "home"))
        driver = make_driver("autopilot")
        with Simulation("road", seed=3) as sim, Drive(sim, record=Library()) as drive:
            while not sim.cars[0]["resets"]:
                early = sim.tick < 16 * TICK_HZ
                drive.tick(driver.controls(sim) if early else Controls(throttle=1, steer=0.2))
    return folder


@pytest.fixture(scope="module")
def display():
    with virtual_screen((320, 180)) as name:
        yield name


@pytest.fixture
def reader(a_users_folder, display, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(a_users_folder, tmp_path / a_users_folder.name))
    monkeypatch.setenv("CARSIM_HOME", str(Path("home").resolve()))
    monkeypatch.setenv("DISPLAY", display)


def run_quickly(words):
    run([*words, *next((SHORTER[key].split() for key in SHORTER if key in words), ())])


@pytest.mark.manual
@pytest.mark.parametrize(
    "name", [name for name, (path, text) in PAGES.items() if commands(text) and path != TUTORIAL]
)
def test_a_pages_commands_succeed_in_turn(name, reader):
    """The tutorial needs Godot, and has a test of its own."""
    text = PAGES[name][1]
    for block in blocks(text, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", block):
            write_text(Path(named[1]), block)
    for words in commands(text):
        if not opens_a_window(words):
            run_quickly(words)
            continue
        open_and_close(words)
        if "--player" in words:  # nobody is there to finish the passes, so a model does
            run_quickly([*words[:3], "--driver", "human", "--runs", "1"])


@pytest.mark.manual
@pytest.mark.parametrize("name", [n for n, (_, text) in PAGES.items() if blocks(text, "python")])
def test_a_pages_python_runs_and_prints_how_far_it_got(name, reader, capsys):
    for block in blocks(PAGES[name][1], "python"):
        exec(block, {})
        assert float(capsys.readouterr().out.removeprefix("ready").split()[0]) > 10


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_and_named_files_are_there(name):
    path, text = PAGES[name]
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = path.parent / target if target else path
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (target, anchor)
    for file in re.findall(r"[` ]((?:\w+/)+\w+\.py)\b", text):
        assert (ROOT / file).exists() or (ROOT / "carsim" / file).exists(), file


def test_the_readme_leads_to_the_index_and_the_index_to_every_page():
    assert "(docs/README.md)" in PAGES["README.md"][1]
    index = PAGES["docs/README.md"][1]
    names = {path.name for path, _ in PAGES.values()} - {"README.md"}
    assert [name for name in names if f"]({name})" not in index] == []
