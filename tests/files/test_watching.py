from carsim.files.watching import Watch


def polls(watch, count):
    return [watch.changed() for _ in range(count)]


def test_a_save_is_reported_once_when_it_has_held_for_two_polls(tmp_path):
    first, second = tmp_path / "a", tmp_path / "b"
    first.write_text("1")
    second.write_text("1")
    watch = Watch([first, second])
    assert polls(watch, 2) == [False, False]
    second.write_text("22")
    assert polls(watch, 3) == [False, True, False]


def test_an_editor_that_deletes_and_rewrites_a_file_counts_as_one_save(tmp_path):
    path = tmp_path / "a"
    path.write_text("1")
    watch = Watch([path])
    path.unlink()
    assert not watch.changed()
    path.write_text("22")
    assert polls(watch, 3) == [False, True, False]
