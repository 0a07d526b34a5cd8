import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import NonSeekingReader, make_reader

from carsim import Controls, InputError, Simulation
from carsim.car.controls import NAMES
from carsim.car.parameters import PARAMETERS
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.recording import layout
from carsim.recording.messages import FORMAT, Topic
from carsim.recording.run import Run
from carsim.recording.sections import pack_sections, read_sections
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.recording.verify import verify
from carsim.world.gym_file import built_in_gyms, load_gym
from tests.recording.drives import record, record_eventful, rewrite, stacked

FIXTURE = Path(__file__).parent / "data" / "format-1.mcap"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mcap"


def edit_header(path, edit):
    def change(channel, data):
        if channel != Topic.RUN:
            return data
        header = json.loads(data)
        edit(header)
        return json.dumps(header).encode()

    rewrite(path, change)


def test_the_first_release_s_recording_opens_whole_and_plays_its_track():
    with Playback(FIXTURE, simulate=False) as playback:
        assert playback.run.problems == []
        cars = stacked([cars for _, cars in playback.frames()])[:, 0]
        assert len(cars) == playback.ticks + 1 == 481
        assert playback.run.gym_at(0).road and playback.run.gym_at(0).pieces
        assert playback.run.tune_at(480).values["grip.sliding"] == 3.0
    assert cars["position"][-1, 0] > 50 and cars["rpm"].min() > 500


@pytest.mark.parametrize("reader", [make_reader, NonSeekingReader])
def test_the_mcap_library_reads_every_channel_and_json_has_schemas(path, reader):
    record_eventful(path)
    with path.open("rb") as file:
        found = list(reader(file, validate_crcs=True).iter_messages())
    assert {channel.topic for _, channel, _ in found} == {
        f"/{t.name.lower()}" for t in Topic if t not in (Topic.MODEL, Topic.GYM_PART)
    }
    for schema, channel, message in found:
        if channel.message_encoding == "json":
            assert json.loads(message.data).keys() == json.loads(schema.data)["properties"].keys()
    times = [message.log_time for _, channel, message in found if channel.topic == "/car"]
    assert times == [n * 100_000_000 for n in range(36)]


def test_a_minute_of_noise_on_every_control_over_bumps_takes_under_a_megabyte(path):
    flat, noise = load_gym("flat"), random.Random(1)
    rough = replace(flat, pieces=(replace(flat.pieces[0], roughness="D"),))
    with Simulation(rough) as sim, Drive(sim, record=path) as drive:
        for _ in range(7200):
            air = [noise.uniform(-1, 1) for _ in range(4)]
            drive.tick(Controls(noise.random(), noise.random() / 9, noise.random() / 9, *air))
    assert sim.state.distance_m > 300
    assert path.stat().st_size < 1_000_000


@pytest.mark.parametrize("name", built_in_gyms())
def test_a_stored_gym_equals_the_built_one(name):
    gym = load_gym(name)
    stored = read_gym(pack_gym(gym))
    apart = {name: getattr(stored, name) for name in ("pieces", "props", "course")}
    assert vars(stored) == vars(gym) | apart | {"files": ()}
    if gym.course:
        assert all(map(np.array_equal, vars(stored.course).values(), vars(gym.course).values()))
    for prop, built in zip(stored.props, gym.props, strict=True):
        assert vars(prop) == vars(built) | {"mesh": prop.mesh, "hull": prop.hull, "where": ""}
    for ours, theirs in zip(stored.pieces, gym.pieces, strict=True):
        assert vars(ours) == vars(theirs) | {"mesh": ours.mesh}
        assert all(map(np.array_equal, vars(ours.mesh).values(), vars(theirs.mesh).values()))


def test_a_gym_stored_with_other_rules_gets_today_s_defaults():
    data = pack_gym(load_gym("road"))
    older = data.replace(b'"ceiling_m"', b'"forgotten"').replace(b'"hills"', b'"dales"')
    assert older != data
    assert read_gym(older).rules == load_gym("road").rules
    assert read_gym(older).road == load_gym("road").road


def test_a_gym_whose_faces_point_outside_its_vertices_is_refused():
    with pytest.raises(ValueError, match="doesn't have"):
        read_gym(pack_gym(load_gym("flat"))[:-4] + (99).to_bytes(4, "little"))


def test_a_newer_format_is_refused_by_name(path):
    record(path, 10)
    edit_header(path, lambda header: header.update(format=FORMAT + 1, build="9.1", cars="new"))
    with pytest.raises(InputError, match=rf"format {FORMAT + 1}, from carsim 9\.1.*Update"):
        Run(path)


def test_a_run_with_other_fields_and_parameters_plays_by_name_and_says_why_it_differs(path):
    seen = record(path)

    def edit(header):
        header["columns"][layout.COLUMNS.index("distance_m")] = "odometer_m"
        header["tune"]["grip.gone"] = header["tune"].pop("aero.drag")

    edit_header(path, edit)
    with Playback(path) as playback:
        assert not playback.is_exact(200)
        assert playback.cars_at(200)["position"] == pytest.approx(seen[200]["position"], abs=0.02)
        assert playback.cars_at(200)["distance_m"] == 0
        assert playback.run.tune_at(0).values["aero.drag"] == PARAMETERS["aero.drag"].default
        verdict = verify(playback.run)
    assert (verdict.differs_at, "aero.drag, grip.gone" in verdict.cause) == (1, True)


def edit_sections(path, edit):
    def change(channel, data):
        if channel != Topic.BLOCK:
            return data
        at = data.index(b"keyframe") - 5
        sections = read_sections(memoryview(data)[at:])
        return b"".join([data[:at], *pack_sections(edit(sections))])

    rewrite(path, change)


@pytest.mark.parametrize(
    "stored", [NAMES[::-1], ("horn", *NAMES, "lights"), ("steer", "throttle", "handbrake", "brake")]
)
def test_a_run_with_more_or_fewer_controls_and_unknown_sections_verifies(path, stored):
    with Simulation("flat", cars=2) as sim, Drive(sim, record=path) as drive:
        for tick in range(150):
            drive.tick(Controls(1, 0.1, tick > 100, 0.3), Controls(0.5, steer=-1))

    def edit(sections):
        rows = np.frombuffer(bytes(sections["inputs"])).reshape(-1, len(NAMES))
        columns = [rows[:, NAMES.index(n)] if n in NAMES else rows[:, 0] * 0 + 1 for n in stored]
        return {"weather": b"rain", **sections, "inputs": np.stack(columns, 1).tobytes()}

    edit_sections(path, edit)
    edit_header(path, lambda header: header.update(controls=stored))
    with Playback(path) as playback:
        assert playback.run.problems == [] and playback.inputs_at(120) == Controls(1, 0.1, 1, 0.3)
        verdict = verify(playback.run)
    assert (verdict.differs_at, verdict.digest) == (None, sim.digest())


def test_verify_names_the_very_tick_at_which_the_cars_were_changed(path):
    with Simulation("flat") as sim, Drive(sim, record=path) as drive:
        for tick in range(200):
            sim.cars["position"][0, 1] += 1e-9 * (tick == 133)
            drive.tick(Controls(throttle=1.0))
    with Run(path) as run:
        assert verify(run).differs_at == 134


def test_a_recorded_tune_keeps_the_preset_that_its_car_file_is_based_on(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "drift"')
    record(tmp_path / "run.mcap", 5, car=tmp_path / "mine.toml")
    with Run(tmp_path / "run.mcap") as run:
        assert (run.tune_at(0).name, run.tune_at(0).preset) == ("mine", "drift")
