"""A small run of each simulation, which checks its own promises."""

import pytest

from tests.simulations.competitions import simulate


@pytest.mark.parametrize(
    ("kind", "players", "signs"),
    [
        ("roundrobin", 9, {"time", "withdrawals"}),
        ("swiss", 9, {"time", "withdrawals", "bye"}),
        ("knockout", 13, {"withdrawals", "bye"}),
        ("ladder", 8, {"resign"}),
    ],
)
def test_a_competition_gets_through_its_mishaps(tmp_path, kind, players, signs):
    assert signs <= set(+simulate(tmp_path, kind, players, seed=1))


def test_a_league_runs_five_seasons_while_people_come_and_go(tmp_path):
    seen = simulate(tmp_path, "league", 10, seed=1)
    assert seen["tournaments"] == 5
    assert {"withdrawals", "time", "draws", "overdue"} <= set(+seen)
