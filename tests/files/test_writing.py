import os
import stat
import sys
from contextlib import ExitStack

import pytest

from carsim.errors import InputError
from carsim.files import obstacles
from carsim.files.writing import check_writable, replacing, write_text
from tests.files.disk import held_open, synced_files


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    return path


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with replacing(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_checking_a_place_changes_no_file(old):
    check_writable(old)
    check_writable(old.with_name("other.txt"))
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_missing_folders_are_made(tmp_path):
    write_text(tmp_path / "a" / "b" / "c.txt", "°")
    assert (tmp_path / "a" / "b" / "c.txt").read_bytes() == "°".encode()


def test_a_link_stays_a_link_and_its_file_keeps_its_permissions(old):
    old.chmod(0o600)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write_text(link, "new")
    assert link.is_symlink()
    assert old.read_text() == "new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)


def test_a_saved_file_and_its_name_are_synced(old):
    with synced_files() as is_synced:
        write_text(old, "new")
    assert is_synced(old)
    assert is_synced(old.parent) or sys.platform == "win32"


def test_a_file_that_is_held_open_is_reported_by_the_check(old):
    with held_open(old), pytest.raises(InputError, match=r"has it open\). Close it"):
        check_writable(old)
    check_writable(old)
    assert list(old.parent.iterdir()) == [old]


def test_what_cannot_replace_a_held_file_is_kept_beside_it_and_overwrites_nothing(old):
    with held_open(old):
        for text, name in (("a", "kept.new.txt"), ("b", "kept.new-2.txt"), ("a", "kept.new.txt")):
            with pytest.raises(InputError, match=f"Close it.*kept as .*{name}"):
                write_text(old, text)
    assert {path.name: path.read_text() for path in old.parent.iterdir()} == {
        "kept.txt": "old",
        "kept.new.txt": "a",
        "kept.new-2.txt": "b",
    }


def test_a_file_that_is_held_only_for_a_moment_is_waited_for(old):
    with ExitStack() as scanner, pytest.MonkeyPatch.context() as patch:
        scanner.enter_context(held_open(old))
        patch.setattr(obstacles.time, "sleep", lambda *_: scanner.close())
        write_text(old, "new")
    assert old.read_text() == "new"


@pytest.mark.parametrize("name", ["out.txt", "车" * 83 + ".txt"])
def test_a_finished_draft_is_kept_whatever_keeps_it_from_its_place(tmp_path, name):
    with pytest.raises(InputError, match="kept as"), replacing(tmp_path / name) as draft:
        draft.write_text("new")
        (tmp_path / name).mkdir()
    assert [path.read_text() for path in tmp_path.glob("*.new.txt")] == ["new"]


def test_a_bad_place_is_named(old):
    with pytest.raises(InputError, match="this is a folder"):
        write_text(old.parent, "new")
    with pytest.raises(InputError, match=r"kept\.txt.inner: cannot write it"):
        write_text(old / "inner", "new")
