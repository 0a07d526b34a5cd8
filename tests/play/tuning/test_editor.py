import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.car.tune import Tune, load_tune
from carsim.play.notices import Notices
from carsim.play.tuning.editor import TuneEditor
from carsim.play.tuning.edits import Edits

PITCH, ROLL = "inertia.pitch", "inertia.roll"


class Shop(TuneEditor):
    def __init__(self, car="arcade"):
        self.notices, self.fitted = Notices(), load_tune(car) if isinstance(car, str) else car
        super().__init__(self.fitted, {}, lambda tune: setattr(self, "fitted", tune), self.notices)

    def drag(self, key, *values):
        for value in values:
            self.tune({key: value})
        self.settle()

    def value(self, key=PITCH):
        return self.fitted.values[key]


def drafts(home):
    return {path.name: load_tune(path).values[PITCH] for path in (home / "unsaved").glob("*.toml")}


@given(st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(0, 3)), max_size=12))
def test_undo_walks_back_through_every_state_and_redo_forward_again(steps):
    states = [dict.fromkeys("abc", 0)]
    edits = Edits(states[0])
    for step in steps:
        edits.settle(state := states[-1] | step)
        states += [state] * (state != states[-1])
    values = states[-1]
    for move, expected in ((edits.undo, states[-2::-1]), (edits.redo, states[1:])):
        assert [values := values | move(values) for _ in expected] == expected
        assert move(values) == {}


def test_a_whole_drag_is_one_step_and_revert_can_be_undone():
    shop = Shop()
    shop.drag(PITCH, 5, 6, 7)
    shop.drag(PITCH, 8, 9)
    shop.revert()
    seen = []
    for step in (shop.undo, shop.undo, shop.undo, shop.redo):
        step()
        seen.append(shop.value())
    assert seen == [9, 7, load_tune().values[PITCH], 7]
    shop.drag(ROLL, 3)
    assert not shop.car.slot.edits.can_redo


def test_each_slot_has_its_own_values_and_undo_and_outlasts_a_save():
    shop = Shop()
    shop.drag(PITCH, 7)
    shop.swap()
    assert shop.fitted.values == load_tune().values
    shop.drag(PITCH, 2)
    shop.save("light")
    shop.swap()
    assert (shop.fitted.name, shop.car.changes) == ("light", {PITCH: 7})
    shop.undo()
    shop.swap()
    assert shop.value() == 2


def test_a_saved_file_reaches_both_slots_under_their_changes(tmp_path):
    (file := tmp_path / "mine.toml").write_text("inertia.roll = 2\n")
    shop = Shop(str(file))
    shop.drag(PITCH, 7)
    shop.swap()
    file.write_text("inertia.roll = 3.25\n")
    for _ in range(2):
        shop.reload()
    shop.swap()
    assert (shop.value(), shop.value(ROLL)) == (7, 3.25)


def test_changes_in_both_slots_are_on_disk_without_a_quit_until_saved_or_reverted(carsim_home):
    shop = Shop()
    shop.drag(PITCH, 7)
    shop.swap()
    shop.drag(PITCH, 2)
    assert drafts(carsim_home) == {"arcade.toml": 7, "arcade-2.toml": 2}
    shop.save("light")
    shop.swap()
    shop.revert()
    shop.settle()
    assert drafts(carsim_home) == {}


def test_the_next_window_offers_them_for_that_car_and_never_writes_over_them(carsim_home):
    Shop().drag(PITCH, 7)
    assert Shop("drift").leftover is None
    shop = Shop()
    shop.drag(ROLL, 3)
    assert shop.leftover.changes == {PITCH: 7}
    shop.restore()
    assert (shop.value(), shop.value(ROLL), shop.leftover) == (7, 3, None)
    assert drafts(carsim_home) == {"arcade-2.toml": 7}
    Shop().discard()
    assert drafts(carsim_home) == {}
    shop.close()  # it was still open
    assert list(drafts(carsim_home).values()) == [7]


def test_a_folder_that_cannot_be_written_is_reported_once_and_stops_no_tuning(carsim_home, capsys):
    (carsim_home / "unsaved").write_text("in the way")
    shop = Shop()
    shop.drag(PITCH, 7)
    shop.settle()
    assert "not being kept" in shop.notices.problems["draft"] and shop.value() == 7
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("name", ["../../out", "", "a" * 400])
def test_a_recorded_car_s_name_leads_nowhere_else(carsim_home, name):
    Shop(Tune(name, load_tune().values)).drag(PITCH, 7)
    assert list(drafts(carsim_home).values()) == [7]
