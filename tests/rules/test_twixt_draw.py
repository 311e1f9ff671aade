"""The early draw, held to a search that tries every path."""

from itertools import pairwise, product

import pytest

from pbem.rules import Outcome, new_game
from pbem.rules.grid import select
from pbem.rules.notation import cell_named
from tests.rules.playing import played, random_game

KNIGHT = [(x, y) for x, y in product(range(-2, 3), repeat=2) if abs(x * y) == 2]


def cross(link, other):
    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    return all(turn(*a, b[0]) * turn(*a, b[1]) < 0 for a, b in ((link, other), (other, link)))


def could_connect(position, side, *, may_cross):
    grid, axis = position.board.grid, 1 - side
    ends = grid.columns - 1, grid.rows - 1
    theirs = set(select(grid.cells, position.pegs[1 - side]))
    walls = [tuple(map(cell_named, link)) for link in position.links]
    walls = [wall for wall in walls if wall[0] in theirs]
    everywhere = product(range(grid.columns), range(grid.rows))
    holes = {hole for hole in everywhere if 0 < hole[side] < ends[side]} - theirs
    ways = {
        (x, y): [
            to
            for to in ((x + run, y + rise) for run, rise in KNIGHT)
            if to in holes and not any(cross(((x, y), to), wall) for wall in walls)
        ]
        for x, y in holes
    }

    def usable(link, path):
        return link[1] not in path and not any(cross(link, old) for old in pairwise(path))

    def in_reach(path):
        reached = [path[-1]]
        for hole in reached:
            reached += [to for to in ways[hole] if to not in reached and usable((hole, to), path)]
        return any(hole[axis] == ends[axis] for hole in reached)

    def finishes(path):
        if path[-1][axis] == ends[axis]:
            return True
        onward = sorted(ways[path[-1]], key=lambda hole: -hole[axis])
        return in_reach(path) and any(
            finishes([*path, to]) for to in onward if usable((path[-1], to), path)
        )

    search = in_reach if may_cross else finishes
    return any(search([hole]) for hole in sorted(holes) if hole[axis] == 0)


@pytest.mark.parametrize(
    "options",
    [{"size": 5}, {"size": 6}, {"size": 7, "handicap": 2}, {"size": 8}, {"size": 6, "pp": True}],
    ids=str,
)
def test_the_draw_comes_exactly_when_neither_side_could_connect(options):
    answers = set()
    for seed in range(240 // options["size"] ** 2 * 2):
        for position in random_game(new_game("twixt", **options), seed):
            hopes = [could_connect(position, side, may_cross=position.pp) for side in (0, 1)]
            assert hopes == [position.could_connect(side) for side in (0, 1)]
            if not any(hopes):
                assert position.outcome == Outcome(None, "draw")
            elif position.outcome == Outcome(None, "draw"):
                taken = position.pegs[0] | position.pegs[1]
                assert not position.board.holes[position.side] & ~taken
            answers.update(hopes)
    assert answers == {True, False}


def test_a_way_that_must_cross_itself_is_no_way():
    position = played(
        "twixt",
        "k12 d6 k9 f2 b10 e9 j11 a10 b5 e4 f7 k10 d5 b3 f3 i9 b12 g11 k8 h7 g7 e11 i6 h8 j7 c11 i1 "
        "f9 d9 j9 b4 i4 h5 c6 g2 d3 g6 g9 j4 e3 c8 b7 i2 e8 j10 l3 h10 c4 h12 k6 j12 g3 k3 l6 g5 "
        "f5 e2 a7 d7 a6 c5 l7 h9 l11 d12 k4 i5 d4 j6 f4 d11 l4 f6 a9 h1 j5 e6 h4 f1 l10 d10 k5 c10 "
        "i10 c9 b6 k1 b8 k11 i7 h3 k7 f12 l9 e5 i11 k2 a2 e7 f11 d1 d8 e1 g4 j8 l2 b1 h11 b11 c2 "
        "g10 h6 h2 a5 c7 j3 j1 a11 e10 l5 f10",
        size=12,
    )
    assert position.outcome == Outcome(None, "draw")
    assert any(could_connect(position, side, may_cross=True) for side in (0, 1))
    assert not any(could_connect(position, side, may_cross=False) for side in (0, 1))
