"""Star: score with chains that touch many of the cells just beyond the edge."""

from functools import cache
from itertools import permutations

from pbem.rules.game import Outcome, Setup
from pbem.rules.hexagons import Hexagons
from pbem.rules.notation import Cell
from pbem.rules.spaces import Spaces
from pbem.rules.stones import StonesGame, StonesPosition


class Star(StonesGame):
    """Two passes in a row end it. With the flag `maxi`, only the best chain of each side scores."""

    name = "star"
    title = "Star"
    can_draw = True
    can_pass = True
    sizes = range(3, 15)
    default_size = 6
    small_size = 4
    flags = ("maxi",)

    def board(self, setup: Setup) -> Hexagons:
        return _uneven_hexagon(int(setup["size"]))

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        return list(permutations((x, y, 3 * int(setup["size"]) - 4 - x - y), 2))

    def scores(self, position: StonesPosition) -> tuple[int, int]:
        total = max if "maxi" in position.flags else sum
        first, second = (total([0, *_points(position.board, own)]) for own in position.stones)
        return first, second

    def judge(self, position: StonesPosition) -> Outcome | None:
        if position.passes < 2:
            return None
        first, second = self.scores(position)
        if first == second:
            return Outcome(None, "draw")
        return Outcome(position.person_on(int(second > first)), "score")


def _points(board: Spaces, stones: int) -> list[int]:
    """What each chain on the edge is worth: the border cells that it touches, less two."""
    (edge,) = board.sides
    # Shift the board down and right, so that the border cells above and left of it have bits.
    margin = board.grid.stride + 1
    border = ~(board.cells << margin)
    return [
        (board.around(chain << margin) & border).bit_count() - 2
        for chain in board.chains(stones, edge)
    ]


@cache
def _uneven_hexagon(size: int) -> Hexagons:
    """Its whole edge counts as one side."""
    last = 2 * size - 3
    low, high = size - 1, 3 * size - 4
    return Hexagons.cut(
        last + 1,
        last + 1,
        lambda column, row: low <= column + row <= high,
        lambda column, row: column in (0, last) or row in (0, last) or column + row in (low, high),
    )
