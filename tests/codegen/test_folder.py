import errno
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.codegen.folder import MANIFEST, exported_target, write_folder
from carsim.errors import InputError
from tests.files.disk import held_open, synced_files

FIRST = {"a.txt": b"one\n", "deep/b.txt": b"two\n", "old.txt": b"three\n"}
SECOND = {"a.txt": b"ONE\n", "deep/b.txt": b"TWO\n", "more/c.txt": b"four\n"}


def contents(folder, manifest=False):
    paths = (p for p in folder.rglob("*") if p.is_file() and (manifest or p.name != MANIFEST))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_second_export_replaces_and_removes_only_its_own_files(tmp_path):
    (tmp_path / "mine.txt").write_bytes(b"mine")
    write_folder(tmp_path, "c", FIRST)
    changes = write_folder(tmp_path, "c", SECOND)
    assert contents(tmp_path) == SECOND | {"mine.txt": b"mine"}
    assert (changes.removed, changes.kept) == (["old.txt"], [])
    assert write_folder(tmp_path, "c", SECOND).written == []


def test_an_edited_file_is_kept_and_a_newer_one_goes_beside_it_until_the_user_takes_it(tmp_path):
    write_folder(tmp_path, "c", FIRST)
    for name in ("a.txt", "old.txt"):
        (tmp_path / name).write_bytes(b"edited")
    changes = write_folder(tmp_path, "c", FIRST)
    assert (changes.kept, changes.written) == (["a.txt", "old.txt"], [])
    write_folder(tmp_path, "c", SECOND)
    kept = {"a.txt": b"edited", "old.txt": b"edited"}
    assert contents(tmp_path) == SECOND | kept | {"a.txt.new": b"ONE\n"}
    (tmp_path / "a.txt.new").replace(tmp_path / "a.txt")
    assert write_folder(tmp_path, "c", FIRST).kept == ["old.txt"]
    assert contents(tmp_path)["a.txt"] == b"one\n"


def test_other_line_endings_are_no_edit(tmp_path):
    write_folder(tmp_path, "c", FIRST)
    (tmp_path / "a.txt").write_bytes(b"one\r\n")
    write_folder(tmp_path, "c", SECOND)
    assert contents(tmp_path) == SECOND


NAMES = st.sampled_from(["a", "a.new", "b", "d/a", "d/b"])
EXPORTS = st.dictionaries(st.sampled_from(["a", "b", "d/a", "d/b"]), st.sampled_from([b"1", b"2"]))


@given(st.lists(st.tuples(st.sets(NAMES, max_size=2), EXPORTS, st.booleans()), max_size=4))
def test_no_run_of_edits_and_exports_loses_a_users_bytes(tmp_path_factory, turns):
    folder, users = tmp_path_factory.mktemp("turns"), {}
    (folder / "d").mkdir()
    for turn, (edited, files, whole) in enumerate(turns):
        for name in edited:
            users[name] = b"user %d" % turn
            (folder / name).write_bytes(users[name])
        write_folder(folder, "c", files, whole=whole)
        assert contents(folder).items() >= (files | users).items()


@pytest.mark.parametrize("failing", ["write_bytes", "replace", "unlink"])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_at_any_point_leaves_the_earlier_export_whole(tmp_path, failing, error):
    write_folder(tmp_path, "c", FIRST)
    before, real = contents(tmp_path, manifest=True), getattr(Path, failing)
    for allowed in range(1 if failing == "unlink" else len(SECOND) + 1):
        calls = iter(range(allowed, -99, -1))

        def flaky(*arguments, calls=calls, **options):
            if next(calls) == 0:
                raise error
            return real(*arguments, **options)

        expected = InputError if isinstance(error, OSError) else KeyboardInterrupt
        with pytest.MonkeyPatch.context() as patch, pytest.raises(expected):
            patch.setattr(Path, failing, flaky)
            write_folder(tmp_path, "c", SECOND)
        assert contents(tmp_path, manifest=True) == before
        assert {path.name for path in tmp_path.iterdir()} == {MANIFEST, "a.txt", "deep", "old.txt"}


def test_a_file_in_the_way_of_a_folder_is_named(tmp_path):
    (tmp_path / "deep").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"deep: cannot write it .* Nothing was changed"):
        write_folder(tmp_path, "c", FIRST)
    with pytest.raises(InputError, match="deep: this is a file"):
        write_folder(tmp_path / "deep" / "er", "c", FIRST)
    assert contents(tmp_path, manifest=True) == {"deep": b"mine"}


def test_one_target_does_not_replace_another(tmp_path):
    write_folder(tmp_path, "c", FIRST)
    with pytest.raises(InputError, match='holds an export for "c"'):
        write_folder(tmp_path, "godot", SECOND)
    assert (exported_target(tmp_path), contents(tmp_path)) == ("c", FIRST)


@pytest.mark.parametrize("text", ["", "[]", '{"files": 3}', "<<<<<<< HEAD"])
def test_with_a_broken_manifest_every_file_is_the_users(tmp_path, text):
    write_folder(tmp_path, "c", FIRST)
    (tmp_path / MANIFEST).write_text(text)
    assert write_folder(tmp_path, "c", SECOND).kept == ["a.txt", "deep/b.txt"]
    assert contents(tmp_path).items() > FIRST.items()


def test_nothing_outside_the_folder_is_changed_through_the_manifest_or_a_link(tmp_path):
    folder, outside = tmp_path / "export", tmp_path / "outside.txt"
    write_folder(folder, "c", FIRST)
    outside.write_bytes(FIRST["a.txt"])
    manifest = json.loads((folder / MANIFEST).read_text())
    for name in ("../outside.txt", str(outside)):
        manifest["files"][name] = manifest["files"]["a.txt"]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    (folder / "a.txt").unlink()
    (folder / "a.txt").symlink_to(outside)
    write_folder(folder, "c", SECOND)
    assert outside.read_bytes() == FIRST["a.txt"] and (folder / "a.txt").is_symlink()


def test_a_file_that_is_held_open_stops_the_export_only_if_it_has_to_change(tmp_path):
    write_folder(tmp_path, "c", FIRST)
    with held_open(tmp_path / "old.txt"):
        with pytest.raises(InputError, match=r"old\.txt: .* has it open.* Nothing was changed"):
            write_folder(tmp_path, "c", SECOND)
        assert contents(tmp_path) == FIRST
        assert write_folder(tmp_path, "c", FIRST | {"a.txt": b"1"}).written == ["a.txt"]


def test_every_file_is_synced(tmp_path):
    with synced_files() as is_synced:
        write_folder(tmp_path, "c", FIRST)
    assert all(is_synced(tmp_path / name) for name in (*FIRST, MANIFEST))
