import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim.errors import InputError
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.world.gym_file import load_gym
from tests.world.track.courses import EXAMPLE, STRAIGHT, circle, eight, track

HAIRPIN = [[0, 0], [50, 0], [100, 0], [104, 3], [100, 6], [50, 30], [0, 40]]
SPIRAL = [[60 * math.cos(n), 60 * math.sin(n), n * 0.6] for n in range(1500)]


def stretch(**keys):
    return track(STRAIGHT, {"from_m": 0, "to_m": 9, "walls": True}, keys)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (track(None), '"points" is missing'),
        (track(file="a.csv"), '"points" and "file" both'),
        (track(None, file="a.csv"), "a.csv: cannot read it"),
        (track([]), "it has no points, but an open track needs at least 2"),
        (track([[0, 0]]), "it ends at point 1, but an open track needs at least 2"),
        (track(EXAMPLE[:2], closed=True), "ends at point 2, but a closed track needs at least 3"),
        (track([*EXAMPLE[:3], *EXAMPLE[2:]]), "point 4 repeats point 3"),
        (track([[0, 0], [1, 2, 3, 4]]), "point 2 must be [x, y] or [x, y, z]"),
        (track([[0, 0], [50, "0"]]), "point 2 must be [x, y] or [x, y, z]"),
        (track().replace("160", "nan"), "point 3 must be [x, y] or [x, y, z]"),
        (track([[0, 0], [50, 0], [50, 0, 9]]), "from point 2 to point 3 the height changes by 9"),
        (track([[0, 0], [9, 0], [5e5, 0]]), "limit is 100 km. Its longest step, after point 2"),
        (track([[0, 0], [0.1, 0]]), "only 0.1 m long"),
        (track([[2e6, 0], [2e6, 50]]), "point 1 is over 1,000,000 m from the origin"),
        (track(HAIRPIN), "folds over itself at point 4"),
        (track([[0, 0], [100, 0], [50, 0]]), "folds over itself at point 2"),
        (track(STRAIGHT, closed=True), "folds over itself at point 1"),
        (track(circle(5), closed=True), "radius of 4.9 m there"),
        (track(eight(0), closed=True), "near point 7 it runs into the part near point 1"),
        (track(eight(2), closed=True), "make a bridge by raising one 3 m or more"),
        (track(SPIRAL), "wind over the same ground too often"),
        (track(width_m=[10, 12]), '"width_m" has 2 numbers, but there are 4 points'),
        (track(width_m=[10, 12, -1, 9]), "at point 3 the road reaches -0.5 m"),
        (track(width_m="wide"), '"width_m" is "wide", but must be a number'),
        (track(bank_deg=[0, 0, 0, 75]), "at point 4 the road is banked by 75°"),
        (track(gaps=[4]), "a gap must begin at a point from 1 to 3"),
        (track(gaps=[1, 2, 3]), "no road at all"),
        (track(walls="lfet"), 'Did you mean "left"?'),
        (track(walls=1), 'must be true, false, "left" or "right"'),
        (track(trees=5), 'Add land = "grass"'),
        (track(verge="gras"), 'unknown surface "gras". Did you mean "grass"?'),
        (track(stretch=3), "Start each with the line [[piece.stretch]]"),
        (stretch(to_m=5, surface="ice"), "stretch 2: say where it begins"),
        (stretch(from_m=5, surface="ice"), "stretch 2: say where it ends"),
        (stretch(from_m=5, to_m=9), 'stretch 2: "surface" is missing'),
        (stretch(from_m=9, to_m=5, surface="ice"), "stretch 2: it runs from 9 m to 5 m"),
        (stretch(from_m=5, to_m=900, surface="ice"), "the track is 300 m long"),
        (stretch(from_point=5, to_m=9, surface="ice"), "the track has 4 points"),
        (stretch(from_m=5, to_m=9, surface="ice", width_m=2, left_m=8), "off the road"),
        (stretch(from_m=5, lenght_m=9), 'Did you mean "length_m"?'),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_bad_track_names_the_place_and_the_rule(refusal, text, said):
    assert said in refusal(text)


POINTS = st.tuples(st.integers(-4, 4), st.integers(-4, 4), st.sampled_from([0, 0, 0.1, 0.3]))


@settings(max_examples=25)
@given(
    st.lists(POINTS, min_size=2, max_size=5, unique=True),
    st.fixed_dictionaries(
        {"scale": st.sampled_from([1, 8, 20]), "width_m": st.sampled_from([2, 12])},
        optional={
            "closed": st.booleans(),
            "bank_deg": st.sampled_from([-60, 10]),
            "gaps": st.lists(st.integers(1, 4), max_size=2),
            "smooth_m": st.sampled_from([1e-9, 3, 1000]),
            "verge_m": st.sampled_from([0, 100]),
            "walls": st.just(True),
            "land": st.just("sand"),
        },
    ),
)
def test_any_points_give_a_message_or_a_gym_that_can_be_recorded(tmp_path, points, keys):
    (path := tmp_path / "any.toml").write_text(track(points, **keys))
    try:
        gym = load_gym(path)
    except InputError as error:
        assert "point" in str(error)
    else:
        assert len(read_gym(pack_gym(gym)).course.gates_m) == 4 - gym.course.closed
