import os
import stat

import pytest

from carsim.errors import InputError
from carsim.files.writing import check_writable, replacing, write_text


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


def test_a_bad_place_is_named(old):
    with pytest.raises(InputError, match="this is a folder"):
        write_text(old.parent, "new")
    with pytest.raises(InputError, match=r"kept\.txt/inner: cannot write it"):
        write_text(old / "inner", "new")
