import hashlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim import InputError
from carsim.world.gym import RoadSettings
from carsim.world.gym_file import load_gym
from carsim.world.meshes import doubled_areas
from carsim.world.road.road import LEFT_EDGE, RIGHT_EDGE, STATION_M, Road

GYM = load_gym("road")


def road(seed=0, **changes):
    return Road(replace(GYM.road, **changes), GYM.surfaces, seed)


def test_the_built_in_file_shows_the_defaults():
    assert GYM.road == RoadSettings()


def test_a_seed_gives_the_same_road_in_any_order_of_asking():
    forward, jumping = road(4), road(4)
    far = jumping.stations(40_000, 41_000)
    assert forward.stations(0, 41_000)[-len(far) :].tobytes() == far.tobytes()
    assert forward.stations(0, 900).tobytes() == jumping.stations(0, 900).tobytes()
    assert road(5).stations(0, 900).tobytes() != forward.stations(0, 900).tobytes()


def test_the_road_that_scores_and_recordings_rely_on_does_not_change():
    stations = road(1).stations(0, 20_000)
    rounded = np.column_stack(
        [stations["position"][::40].round(1) + 0.0, stations["surface"][::40]]
    )
    assert hashlib.sha256(rounded.tobytes()).hexdigest()[:16] == "e5fe009218a6fe27"


@pytest.mark.parametrize("seed", range(6))
def test_it_has_every_feature_and_changes_smoothly(seed):
    stations = road(seed).stations(-200, 20_000)
    bend = np.abs(stations["curvature"])
    assert (bend == 0).mean() > 0.15
    assert ((bend > 1 / 330) & (bend < 1 / 150)).mean() > 0.1
    assert bend.max() > 1 / 60
    assert np.abs(np.diff(stations["curvature"])).max() < 0.25 * bend.max()
    assert 0.05 < np.abs(stations["grade"]).max() < 0.25
    assert stations["crest"].max() * 30**2 > 9.81, "a crest launches the car at 30 m/s"
    assert (stations["bank_rad"] * stations["curvature"])[bend > 0.01].max() <= 0
    assert np.degrees(np.abs(stations["bank_rad"]).max()) > 4
    steps = np.diff(stations["position"], axis=0)
    assert np.hypot(steps[:, 0], steps[:, 1]) == approx(STATION_M, rel=0.002)


@pytest.mark.parametrize("seed", range(10))
def test_any_three_kilometres_hold_three_surfaces(seed):
    surfaces, window = road(seed).stations(0, 30_000)["surface"], round(3000 / STATION_M)
    counts = np.cumsum(surfaces[:, None] == np.arange(4), axis=0)
    assert ((counts[window:] - counts[:-window]) > 4).sum(axis=1).min() >= 3


def test_it_grows_harder():
    early, late = (
        np.concatenate([road(seed).stations(start, start + 3000) for seed in range(8)])
        for start in (0, 40_000)
    )
    assert np.abs(late["curvature"]).mean() > 1.3 * np.abs(early["curvature"]).mean()
    assert (late["surface"] != 0).mean() > 1.3 * (early["surface"] != 0).mean()
    assert late["width_m"].max() < early["width_m"].min()


def test_settings_of_zero_give_a_straight_level_asphalt_road():
    plain = road(curviness=0.0, hills=0.0, crests=0.0, dirt=0.0, ice=0.0, bumpy=0.0)
    stations = plain.stations(0, 5000)
    assert not stations["position"][:, 1:].any()
    assert not stations["surface"].any()


amounts, shares = st.floats(0, 3), st.floats(0, 1)
any_settings = st.builds(
    RoadSettings,
    *(st.floats(4, 60), st.floats(0, 0.6), st.floats(1, 1e5), amounts, amounts, amounts),
    *(st.floats(0, 25), shares, shares, shares),
)


@settings(max_examples=40)
@given(any_settings, st.integers(-(2**63), 2**63), st.integers(-1, 60))
def test_any_road_never_crosses_itself_and_has_no_seam_or_fold(chosen, seed, leg):
    any_road = Road(chosen, GYM.surfaces, seed)
    sheets = [any_road.sheet(chunk) for chunk in range(leg * 10 - 1, leg * 10 + 10)]
    for one, following in zip(sheets, sheets[1:], strict=False):  # noqa: RUF007
        assert (one.points[-1] == following.points[0]).all()
        assert (one.normals[-1] == following.normals[0]).all()
        assert (np.diff(one.points[:, :, 0], axis=0) > 0).all(), "x grows along every column"
    for piece in any_road.pieces(leg * 10 + 3):
        assert (doubled_areas(piece.mesh.vertices[piece.mesh.faces])[:, 2] > 0).all()


def test_the_drawn_roadway_is_as_wide_as_the_stations_say():
    grid, stations = road().grid(12), road().stations(1200, 1300)
    across = grid[:, LEFT_EDGE] - grid[:, RIGHT_EDGE]
    assert np.hypot(across[:, 0], across[:, 1]) == approx(stations["width_m"])
    assert sum(len(piece.mesh.faces) for piece in road().pieces(12)) == 40 * 14 * 2


@given(st.integers(-500, 8000))
def test_a_point_on_the_road_is_found_again(station):
    x, y, _ = road(2).stations(station * STATION_M, station * STATION_M)["position"][0]
    assert road(2).locate(x, y) == station * STATION_M


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[road]\nwidht_m = 9", 'Did you mean "width_m"'),
        ("[road]\nice = 2", '"ice" is 2, but must be at most 1'),
        ("[[road]]\nice = 0", r"Start it with the line \[road\]"),
    ],
)
def test_a_bad_road_setting_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_gym(tmp_path / "mine.toml")
