import signal
import subprocess
import sys
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.writer import Writer

from carsim import InputError
from carsim.play.playback import Playback
from carsim.recording import chunks
from carsim.recording.container import CHUNK, MAGIC, RECORD, Packer
from carsim.recording.contents import read_summary
from carsim.recording.layout import COLUMNS
from carsim.recording.messages import Topic
from carsim.recording.run import Run
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.recording.verify import verify
from carsim.sim.state import CRASHES
from carsim.world.gym import Mesh
from carsim.world.gym_file import load_gym
from tests.recording.drives import offsets, record, record_eventful, rewrite, stacked

SHARES = st.floats(0, 1, exclude_max=True)


class Whole(NamedTuple):
    """An undamaged recording."""

    data: bytes
    seen: np.ndarray
    """The cars on every tick."""
    header: range
    """The bytes of its first chunk."""
    blocks: list[tuple[range, range]]
    """Each block's bytes and ticks."""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "run.mcap"
    seen, data = record_eventful(path), path.read_bytes()
    spans, blocks = [], []
    with Run(path) as run:
        heads = iter(run.heads)
    for offset, messages in chunks.ChunkFile(path).scan():
        spans.append(range(offset, offset + RECORD.size + RECORD.unpack_from(data, offset)[1]))
        if Topic.BLOCK in dict(messages):
            head = next(heads)
            blocks.append((spans[-1], range(head.first, head.last)))
    assert [tick for _, ticks in blocks for tick in ticks] == list(range(len(seen) - 1))
    return Whole(data, seen, spans[0], blocks)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mcap"


def check_survives(path, whole, is_spared):
    """Every block whose bytes are spared must play, unless the file's start is damaged.

    Returns the frames.
    """
    spared = [ticks for span, ticks in whole.blocks if is_spared(span)]
    try:
        playback = Playback(path)
    except InputError as error:
        assert not (spared and is_spared(range(len(MAGIC))) and is_spared(whole.header)), error
        assert str(path) in str(error)
        return {}
    with playback:
        frames = dict(playback.frames())
        assert frames.keys() >= {tick for ticks in spared for tick in ticks}
        for tick, cars in frames.items():
            if tick < playback.ticks:  # the last may lack the command that followed it
                assert np.abs(cars["position"] - whole.seen[tick]["position"]).max() < 0.2
        if not playback.run.problems:
            assert np.array_equal(stacked(list(frames.values())), whole.seen)
        assert read_summary(path).gym == "flat"
    return frames


def check_cut_at(size, whole, path):
    path.write_bytes(whole.data[:size])
    frames = check_survives(path, whole, lambda span: span.stop <= size)
    for tick in list(frames)[:-1]:
        assert frames[tick] == whole.seen[tick]


@settings(max_examples=20)
@given(SHARES)
def test_a_truncated_file_plays_exactly_as_far_as_it_goes(whole, path, share):
    check_cut_at(int(share * len(whole.data)), whole, path)


@pytest.mark.parametrize("block", [0, 1, -1])
@pytest.mark.parametrize("lacking", [0, 1])
def test_a_block_needs_nothing_after_its_own_last_byte(whole, path, block, lacking):
    check_cut_at(whole.blocks[block][0].stop - lacking, whole, path)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.integers(1, 4), st.sampled_from([0, 1, 1, 500]))
def test_flipped_lost_or_added_bytes_cost_only_their_blocks(whole, path, random, count, length):
    data = bytearray(whole.data)
    places = sorted(random.sample(range(len(data)), count), reverse=True)
    for at in places:
        data[at : at + 1] = random.randbytes(length)
    path.write_bytes(data)
    check_survives(path, whole, lambda span: not any(at in span for at in places))


@pytest.mark.slow
@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.sampled_from(Topic))
def test_nonsense_under_a_right_checksum_gives_a_message_or_plays(whole, path, random, topic):
    def spoil(channel, data):
        if channel != topic or random.random() < 0.3:
            return data
        at = random.randrange(min(len(data), random.choice([60, 2000, 10_000])))
        return data[:at] + random.choice([b"9", b"\xff", b"\x7f", b"-", b""]) + data[at + 1 :]

    path.write_bytes(whole.data)
    rewrite(path, spoil)
    is_needed = topic not in (Topic.CAR, Topic.EVENT, Topic.SUMMARY)
    try:
        with Playback(path) as playback:
            frames = [cars for _, cars in playback.frames()]
            assert all(len(cars) == playback.run.header.cars for cars in frames)
            assert verify(playback.run).ticks <= playback.ticks
            assert is_needed or np.array_equal(stacked(frames), whole.seen)
    except InputError as error:
        assert is_needed and str(error)


def test_the_run_goes_on_after_a_damaged_block_which_is_named(path):
    seen = record(path)
    data = bytearray(path.read_bytes())
    data[offsets(path)[4] + 200] ^= 1
    path.write_bytes(data)
    with Playback(path) as playback:
        assert playback.run.problems == ["damaged: it lacks 1.00 to 1.50 s."]
        assert playback.cars_at(150) == seen[120] and playback.cars_at(290) == seen[290]
        assert verify(playback.run).differs_at == 121
        with pytest.raises(InputError, match=r"inputs from 1\.00 to 1\.50 s are lost"):
            playback.segment(0, 200)


def test_without_its_gym_a_run_still_plays_its_track(path):
    seen = record(path)
    data = bytearray(path.read_bytes())
    data[offsets(path)[1] + 100] ^= 1
    path.write_bytes(data)
    with Playback(path) as playback:
        assert "lacks a gym" in playback.run.problems[0]
        assert playback.cars_at(250)["position"] == pytest.approx(seen[250]["position"], abs=0.02)


def test_a_chunk_that_unpacks_to_more_than_it_says_or_than_the_limit_is_not_unpacked(
    path, monkeypatch
):
    record(path, 60)
    bomb, _ = Packer().chunk([(Topic.CAR, 0, bytes(3_000_000))])
    fields = list(CHUNK.unpack_from(bomb))
    fields[4] = 100
    path.write_bytes(path.read_bytes() + bomb + CHUNK.pack(*fields) + bomb[CHUNK.size :])
    sizes, real = [], zstandard.ZstdDecompressor().decompress
    monkeypatch.setattr(chunks, "MAX_CHUNK_BYTES", 1_000_000)
    file = chunks.ChunkFile(path)
    file._unpack = lambda packed: sizes.append(len(data := real(packed))) or data
    assert len(list(file.scan())) == len(sizes) == 5
    assert max(sizes) < 1_000_000


def test_a_file_that_is_too_large_packed_or_unpacked_is_refused(path, monkeypatch):
    record(path, 60)
    bomb, _ = Packer().chunk([(Topic.CAR, 0, bytes(3_000_000))])
    path.write_bytes(path.read_bytes() + bomb * 20)
    monkeypatch.setattr(chunks, "MAX_UNPACKED_BYTES", 10_000_000)
    with pytest.raises(InputError, match="unpacks to over"):
        Run(path)
    monkeypatch.setattr(chunks, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        Run(path)


def test_a_road_that_would_take_for_ever_to_lay_out_is_refused(path):
    def far(channel, data):
        if channel != Topic.BLOCK:
            return data
        at = data.index(b"keyframe") + 8 + 8 * COLUMNS.index("road_m")
        return data[:at] + np.float64(1e14).tobytes() + data[at + 8 :]

    def twisted(_, data):
        return data.replace(b'"curviness":1.0', b'"curviness":9e9')

    for change, cause in ((far, "further along"), (twisted, "gym cannot be used")):
        record(path, 10, gym="road")
        rewrite(path, change)
        with pytest.raises(InputError, match=cause):
            verify(Run(path))


@settings(max_examples=20)
@given(st.lists(st.integers(-(10**14), 10**14), min_size=3, max_size=3))
def test_an_index_in_a_keyframe_is_in_range_before_anything_uses_it(whole, path, values):
    def spoil(channel, data):
        if channel != Topic.BLOCK:
            return data
        data = bytearray(data)
        keyframe = np.frombuffer(data, np.int64, len(COLUMNS), data.index(b"keyframe") + 8)
        keyframe[[COLUMNS.index(name) for name in ("gear", "crashed", "wheels.2.surface")]] = values
        return bytes(data)

    path.write_bytes(whole.data)
    rewrite(path, spoil)
    with Playback(path) as playback, playback.take_over(0) as drive:
        for (car,) in (playback.cars_at(30), drive.sim.cars):
            assert -1 <= car["gear"] <= 9 and car["crashed"] in range(len(CRASHES))
            assert -1 <= car["wheels"]["surface"][2] < len(drive.sim.surfaces)


def with_part(gym, field, **changes):
    first, *others = getattr(gym, field)
    return replace(gym, **{field: (replace(first, **changes), *others)})


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("surfaces", {"grip": np.inf}),
        ("surfaces", {"name": "tarmac"}),
        ("surfaces", {"color": (0.0, 9e99, 0.0)}),
        ("spawns", {"position": (1e300, 0.0, 0.0)}),
        ("spawns", {"yaw_deg": np.inf}),
        ("pieces", {"surface": 4}),
        ("pieces", {"mesh": Mesh(np.eye(3), np.eye(3), np.array([[0, 1, 3]]))}),
        ("pieces", {"mesh": Mesh(np.eye(3), np.eye(3), np.array([[0, 1, -1]]))}),
    ],
)
def test_a_stored_gym_that_no_gym_file_could_give_is_refused(field, changes):
    flat = load_gym("flat")
    gym = with_part(
        replace(flat, surfaces=flat.surfaces[:4], pieces=flat.pieces[:1]), field, **changes
    )
    with pytest.raises(ValueError, match="out of range"):
        read_gym(pack_gym(gym).replace(b"Infinity", b"1e999999"))


def test_other_kinds_of_file_are_told_apart(path):
    for content, cause in ((b"", "empty"), (b"time_s\n", "not an MCAP"), (MAGIC, "header")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            Run(path)
    writer = Writer(str(path))
    writer.start()
    writer.add_message(writer.register_channel("/imu", "json", 0), 0, b"{}", 0)
    writer.finish()
    with pytest.raises(InputError, match="not a carsim recording"):
        Run(path)


KILLED = """
import os, sys, pathlib, carsim
from carsim.play.drive import Drive
drive = Drive(carsim.Simulation("flat"), record=pathlib.Path(sys.argv[1]))
for _ in range(419):
    drive.tick(carsim.Controls(throttle=1.0))
os.kill(os.getpid(), 9)
"""


def test_a_killed_drive_loses_under_half_a_second_and_spares_the_older_file(path):
    path.write_text("older")
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "older"
    with Run(path.with_name("run.new.mcap")) as run:
        assert (run.ticks, run.summary.ending, verify(run).differs_at) == (360, "cut off", None)
        assert run.summary.distance_m > 10 and "ends at 3.00 s" in run.problems[0]
