"""Recordings, given to the indexed reader that Foxglove uses."""

import hashlib
from collections import Counter
from pathlib import Path

import pytest
from mcap.reader import NonSeekingReader
from node_project import link_packages, run_script

from carsim import Simulation
from carsim.play.drive import Drive
from carsim.recording.copying import copy_whole
from carsim.recording.library import Library
from carsim.recording.messages import Topic
from tests.recording.drives import drive_on, offsets, record, record_eventful

SECOND_NS = 1_000_000_000
FORMAT_1 = Path(__file__).parents[1] / "recording" / "data" / "format-1.mcap"


def copied_from_the_library(path):
    """Its level is in the library's folder, and the copy takes it in."""
    with Simulation("kart-track") as sim, Drive(sim, record=Library()) as drive:
        drive_on(drive, 300)
    copy_whole(drive.recorder.path, path)


def cut_off_and_copied(path):
    record(path, 400)
    path.write_bytes(path.read_bytes()[: offsets(path)[-3] + 100])
    copy_whole(path, path)


def released_and_copied(path):
    copy_whole(FORMAT_1, path)


def read_indexed(path):
    (link_packages(path.parent) / "package.json").write_text('{"type": "module"}')
    script = Path(__file__).with_name("read_mcap.js")
    return run_script(path.parent, script, path, SECOND_NS, 2 * SECOND_NS)


@pytest.mark.parametrize(
    "make", [record_eventful, copied_from_the_library, cut_off_and_copied, released_and_copied]
)
def test_the_indexes_lead_to_every_message_and_the_statistics_count_them(make, tmp_path):
    make(path := tmp_path / "run.mcap")
    with path.open("rb") as file:  # this reader uses no index
        written = [
            [channel.topic, message.log_time, hashlib.sha256(message.data).hexdigest()]
            for _, channel, message in NonSeekingReader(file).iter_messages()
        ]
    found = read_indexed(path)
    assert found["all"] == written == found["backwards"][::-1]
    assert [time for _, time, _ in found["sought"]] == [n * 100_000_000 for n in range(10, 21)]

    statistics = found["statistics"]
    counts = Counter(str(Topic[topic[1:].upper()].value) for topic, _, _ in written)
    assert statistics["channelMessageCounts"] == counts
    assert statistics["messageCount"] == len(written)
    assert statistics["messageStartTime"] == written[0][1]
    assert 0 <= statistics["messageEndTime"] - written[-1][1] < SECOND_NS / 2
    for kind in ("chunk", "schema", "channel"):
        assert statistics[f"{kind}Count"] == found[f"{kind}s"]


def test_the_reader_does_refuse_a_file_without_message_indexes(tmp_path):
    (path := tmp_path / "old.mcap").write_bytes(FORMAT_1.read_bytes())
    with pytest.raises(RuntimeError, match="without message indexes"):
        read_indexed(path)
