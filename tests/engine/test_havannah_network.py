"""What Havannah's network is shown, and what it makes of it."""

from random import Random

import pytest

from tests.engine.games import after  # isort: skip

from pbem.engine.cells import havannah_encoding as features
from pbem.engine.cells.playout_search import PlayoutSearch
from pbem.engine.cells.styles import STYLES
from pbem.engine.cells.tree import ROOT


def judged(moves):
    """The network's chance for the mover, and the mover's features by cell."""
    style = STYLES["havannah"]
    style = style._replace(tuning=style.tuning._replace(examine_after=0.0, opinion_weight=1e4))
    position = after("havannah", moves, size=4)
    search = PlayoutSearch(position, 2, Random(0), style=style)
    search.simulate(2)
    opinion = 1 - search.tree.wins[ROOT] / search.tree.visits[ROOT]
    return opinion, {
        names[0]: search.encoder.encoding.features[search.encoder.node_of[cell], features.BY_ROLE :]
        for cell, names in enumerate(position.board.names)
    }


def test_the_cells_of_the_shortest_bridge_have_no_detour():
    _, cells = judged("a1 f5 a2 e6")
    detours = {cell: own[features.BY_WAYS + features.DETOUR] for cell, own in cells.items()}
    best = {cell for cell, closeness in detours.items() if closeness == max(detours.values())}
    assert best == {"a1", "a2", "a3", "a4"}


def test_it_sees_the_moves_that_threaten_a_ring():
    _, cells = judged("c3 a1 d3 a3 e4 c1 e5 g5")
    assert {cell for cell, own in cells.items() if own[features.RING_THREAT]} == {"c4", "d5"}


def test_a_mirror_image_has_the_same_chance():
    assert judged("c2 e4 b3 f5")[0] == pytest.approx(judged("b3 d5 c2 e6")[0], abs=1e-3)


def test_it_prefers_two_corners_that_are_nearly_joined_to_stones_on_the_sides():
    assert judged("a1 f3 b3 g6 a4 e7")[0] > 0.7 > 0.3 > judged("f3 a1 g6 b3 e7 a4")[0]
