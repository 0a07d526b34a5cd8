import json
import shutil

import pytest
from mcap.reader import make_reader

from carsim import InputError, Simulation
from carsim.car.tune import load_tune, save_tune
from carsim.play.drive import Drive
from carsim.recording import shared_files
from carsim.recording.copying import copy_whole
from carsim.recording.library import Library
from carsim.recording.messages import Topic
from carsim.recording.run import Run
from carsim.recording.verify import verify
from tests.meshes.models import save, save_textured
from tests.recording.drives import FAST, drive_on, record, rewrite


@pytest.fixture
def model(tmp_path):
    return save_textured(tmp_path / "private/car.obj")


def attempts(library, car, count, ticks=30):
    with Simulation("flat", car, start=FAST) as sim, Drive(sim, record=library) as drive:
        for _ in range(count):
            drive_on(drive, ticks)
            sim.restart()


def stored(library):
    return list((library.folder / "models").iterdir())


def topics(path):
    with path.open("rb") as file:
        return [channel.topic for _, channel, _ in make_reader(file, True).iter_messages()]


def test_a_file_holds_each_cars_model_once_and_plays_after_they_are_deleted(tmp_path, model):
    small, path = save(model.parent / "small.glb", scale=0.5), tmp_path / "a.mcap"
    hashes = [load_tune(car).mesh.content_hash for car in (model, small)]
    with Simulation("flat", cars=[model, small]) as sim, Drive(sim, record=path) as drive:
        for car in (small, "arcade", model):
            drive_on(drive, 20)
            sim.set_tune(car, car=0)
    shutil.rmtree(model.parent)
    assert topics(path).count("/model") == 2
    with Run(path) as run:
        tunes = [run.tune_at(0), run.tune_at(30), run.tunes_at(0).of(1), run.tune_at(50)]
        assert verify(run).differs_at is None and not run.problems
        assert "private" not in str([run.header, run.commands])
    assert [tune.mesh and tune.mesh.content_hash for tune in tunes] == [*hashes, hashes[1], None]
    assert tunes[0].mesh.body[0].material.texture.pixels[0, 0, 0] == 255


def test_a_recorded_model_lives_on_in_a_take_over_and_in_a_saved_car(tmp_path, model):
    digest = load_tune(model).mesh.content_hash
    record(tmp_path / "a.mcap", 10, car=model)
    shutil.rmtree(model.parent)
    with Run(tmp_path / "a.mcap") as run:
        tune = run.tune_at(0).changed({"inertia.yaw": 2})
    attempts(library := Library(), tune, 1)
    with Run(library.find("last")) as run:
        assert run.tune_at(0).mesh.content_hash == digest
    assert save_tune(tune, tmp_path / "mine.toml").mesh.content_hash == digest


def test_a_path_in_a_recording_is_never_opened(tmp_path, model):
    def with_path(channel, data):
        if channel != Topic.RUN:
            return data
        header = json.loads(data)
        return json.dumps(header | {"tune": header["tune"] | {"body.model": str(model)}}).encode()

    record(tmp_path / "a.mcap", 10)
    rewrite(tmp_path / "a.mcap", with_path)
    with Run(tmp_path / "a.mcap") as run:
        assert run.header.tune["body.model"] == str(model)
        assert (run.tune_at(0).model, run.tune_at(0).values["body.model"]) == (None, "")


def test_the_library_stores_a_model_once_and_a_run_can_be_copied_out_whole(tmp_path, model):
    attempts(library := Library(), model, 3)
    assert len(stored(library)) == 1
    assert ["/model" in topics(entry.path) for entry in library.entries()] == [False] * 3
    plain, mended = (shutil.copy(library.find("last"), tmp_path / f"{n}.mcap") for n in "ab")
    copy_whole(library.find("last"), tmp_path / "whole.mcap")
    copy_whole(mended, mended)
    shutil.rmtree(library.folder)
    for path in (tmp_path / "whole.mcap", mended):
        assert topics(path).count("/model") == 1
        with Run(path) as run:
            assert run.tune_at(0).mesh and not run.problems and verify(run).differs_at is None
    with Run(plain) as run:
        assert run.tune_at(0).mesh is None and "lacks the model 'car.obj'" in run.problems[0]
    with pytest.raises(InputError, match="lacks its car's model"):
        copy_whole(plain, plain)


def test_a_model_is_pruned_with_the_last_run_that_uses_it(tmp_path, model, monkeypatch):
    library = Library()
    for car in (model, save(tmp_path / "other.glb"), "arcade"):
        attempts(library, car, 2, ticks=60 if car == "arcade" else 30)
    kept, *_ = entries = library.entries()
    library.keep(kept.path)
    library.set_limit((sum(entry.size for entry in entries) + library.shared.size - 1) / 1e6)
    assert (library.prune(), len(stored(library))) == ([entries[1].path], 2)
    library.set_limit(0)
    monkeypatch.setattr(shared_files, "JUST_STORED_S", -1)
    library.prune()
    left = {digest for entry in library.entries() for digest in entry.shared}
    assert {path.stem for path in stored(library)} == left == set(kept.shared)
