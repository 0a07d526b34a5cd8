"""Boards, lanes and sector gates beside a track."""

import numpy as np
import pytest

from carsim.world.gym_file import load_gym
from carsim.world.track.guides import BOARD_RED
from carsim.world.track.markings import WHITE, YELLOW


def ring(tmp_path, radius_m, width_m, way=1):
    """The gym, and the corners of its scenery of each colour."""
    angles = way * np.arange(12) * np.pi / 6
    points = (radius_m * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])).tolist()
    path = tmp_path / "ring.toml"
    path.write_text(f'[[piece]]\ntype="track"\nclosed=true\nwidth_m={width_m}\npoints={points}')
    gym = load_gym(path)
    return gym, {p.color: p.mesh.vertices for p in gym.pieces if not p.solid}


@pytest.mark.parametrize("way", [1, -1])
def test_boards_stand_outside_a_tight_bend_and_point_into_it(tmp_path, way):
    _, scenery = ring(tmp_path, 30, 10, way)
    assert np.hypot(*scenery[BOARD_RED][:, :2].T).min() > 36
    white = scenery[WHITE]
    tips, tails = (white[np.isclose(white[:, 2], z_m)] for z_m in (1.8, 1.4))
    assert np.hypot(*tips[:, :2].T).mean() < np.hypot(*tails[:, :2].T).mean() - 0.2


@pytest.mark.parametrize("width_m", [10, 18])
def test_a_wide_bend_has_no_boards_and_only_a_wide_road_has_lanes(tmp_path, width_m):
    _, scenery = ring(tmp_path, 80, width_m)
    in_lane = np.abs(np.abs(np.hypot(*scenery[WHITE][:, :2].T) - 80) - width_m / 6) < 0.2
    assert BOARD_RED not in scenery and (in_lane.sum() > 500) == (width_m == 18)


def test_a_yellow_line_lies_where_each_sector_ends(tmp_path):
    gym, scenery = ring(tmp_path, 80, 10)
    x, y, _ = scenery[YELLOW].T
    along_m = 80 * (np.arctan2(y, x) % (2 * np.pi))
    apart_m = np.abs(along_m[:, None] - gym.course.gates_m[1:])
    assert apart_m.min(axis=1).max() < 1 and apart_m.min(axis=0).max() < 0.5
