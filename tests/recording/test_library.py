import os
import shutil

import pytest

from carsim import InputError, Simulation
from carsim.play.drive import Drive
from carsim.recording.library import Library
from tests.recording.drives import FAST, drive_on, offsets


@pytest.fixture
def library():
    return Library()


def attempts(library, *lengths, rewound=()):
    with Simulation("flat", start=FAST) as sim, Drive(sim, record=library, history_s=1) as drive:
        for ticks in lengths:
            drive_on(drive, ticks)
            drive.rewind(ticks in rewound)
            sim.restart()


def lengths(library):
    return [entry.summary.ticks for entry in library.entries() if entry.summary]


def test_last_is_the_newest_and_best_the_furthest_that_was_not_rewound(library):
    attempts(library, 30, 90, 200, 40, rewound=[200])
    paths = [entry.path for entry in library.entries()]
    assert (library.find("LAST"), library.find("best")) == (paths[3], paths[1])
    assert library.find(paths[2].stem) == paths[2]
    with pytest.raises(InputError, match="any run in road"):
        library.find("best", gym="road")


def test_pruning_takes_the_oldest_first_and_only_down_to_the_limit(library):
    attempts(library, 31, 32, 33, 34, 90)
    sizes = [entry.size for entry in library.entries()]
    library.set_limit((sum(sizes[2:]) + 1) / 1e6)
    library.prune()
    assert lengths(library) == [33, 34, 90]


def test_pruning_follows_each_drive_and_spares_kept_best_newest_and_foreign_files(library):
    attempts(library, 31, 90, 32, 33)
    first, _, third, _ = library.entries()
    library.keep(first.path)
    shutil.copy(third.path, library.folder / "mine.mcap")
    unreadable = library.folder / "20200101-000000-000-newer.mcap"
    unreadable.write_text("?")
    library.set_limit(0)
    attempts(library, 34)
    assert lengths(library) == [31, 90, 32, 34] and unreadable.exists()
    library.keep(first.path, False)
    assert library.prune() == [first.path]


def test_a_file_with_no_end_is_pruned_only_once_no_drive_can_have_it(library):
    attempts(library, 70, 200)
    cut = library.entries()[0].path
    cut.write_bytes(cut.read_bytes()[: offsets(cut)[-1] + 10])
    library.set_limit(0)
    assert library.entries()[0].summary.ending == "cut off" and library.prune() == []
    os.utime(cut, (0, 0))
    assert library.prune() == [cut]


def test_a_bad_limit_deletes_nothing_and_warns(library):
    attempts(library, 31, 32, 90)
    (library.folder / "library.toml").write_text("limit_mb = -1")
    with pytest.warns(UserWarning, match="library.toml.*limit_mb"):
        attempts(library, 33)
    assert lengths(library) == [31, 32, 90, 33]
