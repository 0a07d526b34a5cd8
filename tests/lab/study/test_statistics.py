import math
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from carsim.lab.study.estimates import beaten, chance_of_lead, estimate
from carsim.lab.study.participants import letter, orders


@given(st.integers(2, 20))
def test_over_the_orders_each_tune_is_in_each_place_and_after_each_other_equally_often(count):
    rows = orders(SimpleNamespace(candidates=[SimpleNamespace(name=str(n)) for n in range(count)]))
    places = Counter(pair for row in rows for pair in enumerate(row))
    follows = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(follows), len(set(follows.values()))) == (count * (count - 1), 1)


def test_letters_go_on_past_z():
    assert [letter(place) for place in (0, 25, 26, 27, 52)] == ["A", "Z", "AA", "AB", "BA"]


def test_the_interval_is_students_t_over_the_players_medians():
    found = estimate(np.array([[10, 0, 11], [14, 15, 90], [20, 20, 21], [np.nan] * 3]), 0)
    medians = [10, 15, 20]
    interval = stats.t.interval(0.95, 2, np.mean(medians), stats.sem(medians))
    assert (found.value, found.low, found.high) == approx((15, *interval))


def test_one_players_three_passes_hold_their_median_three_times_in_four():
    found = [estimate(row, 0) for row in np.random.default_rng(0).exponential(1, (1500, 1, 3))]
    held = np.mean([each.low < np.log(2) < each.high for each in found])
    assert held == approx(found[0].confidence, abs=0.03)
    assert found[0].confidence == 0.75


@pytest.mark.parametrize(("players", "tunes", "noise"), [(2, 3, 0.5), (4, 3, 3), (6, 12, 3)])
def test_among_equal_tunes_a_given_one_is_beaten_at_most_one_time_in_twenty(players, tunes, noise):
    random = np.random.default_rng(1)
    studies = random.normal(0, noise, (1500, players, tunes)) + random.normal(30, 9, (players, 1))
    assert np.mean([beaten(study.round())[0] for study in studies]) < 0.06


def test_a_small_steady_gap_shows_through_large_differences_between_players():
    skill = np.array([[5], [20], [41], [12], [33]])
    assert beaten(skill + np.array([[0.0, 2, 2]])) == [True, False, False]


@pytest.mark.parametrize("votes", [(0, 0), (1, 1), (0, 5), (6, 0), (9, 2), (3, 14), (1, 9, 2, 0)])
def test_a_choices_p_value_is_the_exact_sign_tests(votes):
    second, first = sorted(votes)[-2:]
    tail = sum(math.comb(first + second, count) for count in range(first, first + second + 1))
    assert chance_of_lead(votes) == pytest.approx(min(2 * tail / 2 ** (first + second), 1))


@pytest.mark.parametrize("tunes", [2, 3, 8])
def test_equal_tunes_are_seldom_said_to_be_preferred(tunes):
    studies = np.random.default_rng(1).multinomial(24, [1 / tunes] * tunes, 2000).tolist()
    assert np.mean([chance_of_lead(votes) <= 0.05 for votes in studies]) <= 0.05
