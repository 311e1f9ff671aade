"""Havannah: make a ring, a bridge between two corners, or a fork to three sides."""

from functools import cache
from itertools import permutations

from pbem.rules.game import Setup
from pbem.rules.hexagons import Hexagons
from pbem.rules.notation import Cell
from pbem.rules.spaces import Spaces
from pbem.rules.stones import StonesGame
from pbem.rules.wording import BLACK, WHITE


class Havannah(StonesGame):
    """Its size is the number of cells on each side of the hexagon."""

    name = "havannah"
    title = "Havannah"
    sides = (WHITE, BLACK)
    can_draw = True
    sizes = range(2, 14)
    default_size = 10
    small_size = 4
    puzzle_size = 4
    size_names = ("size", "radius")

    def board(self, setup: Setup) -> Hexagons:
        return _hexagon(int(setup["size"]))

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        middle = int(setup["size"]) - 1
        turned = list(permutations((x - middle, middle - y, y - x), 2))
        return turned + [(-across, -down) for across, down in turned]

    def win(self, board: Spaces, stones: int, side: int) -> str | None:
        edge = corners = 0
        for board_side in board.sides:
            corners |= edge & board_side
            edge |= board_side
        for chain in board.chains(stones, edge):
            if (chain & corners).bit_count() >= 2:
                return "bridge"
            if sum(bool(chain & board_side & ~corners) for board_side in board.sides) >= 3:
                return "fork"
        # A ring cuts some other cell off from the edge, or has only its own stones inside.
        others = board.cells & ~stones
        if stones & ~edge & ~board.around(others) or board.reach(edge, others) != others:
            return "ring"
        return None


@cache
def _hexagon(size: int) -> Hexagons:
    """Each of its six sides includes both its corners."""
    last = 2 * size - 2
    return Hexagons.cut(
        last + 1,
        last + 1,
        lambda column, row: abs(column - row) < size,
        lambda column, row: row == 0,
        lambda column, row: column - row == size - 1,
        lambda column, row: column == last,
        lambda column, row: row == last,
        lambda column, row: row - column == size - 1,
        lambda column, row: column == 0,
        lean="left",
        rim="corners",
    )
