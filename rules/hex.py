"""Hex: join your two sides of a rhombus."""

from functools import lru_cache

from pbem.rules.game import Setup
from pbem.rules.grid import grid_of
from pbem.rules.hexagons import Hexagons
from pbem.rules.notation import Cell, tidy
from pbem.rules.options import Value, dimensions, read_number
from pbem.rules.spaces import Spaces
from pbem.rules.stones import StonesGame


class CrossingGame(StonesGame):
    """Hex's goal, on any board whose sides are top, bottom, left and right."""

    is_rectangular = True

    def win(self, board: Spaces, stones: int, side: int) -> str | None:
        start, end = board.sides[2 * side : 2 * side + 2]
        return "connection" if stones & end and board.reach(start, stones) & end else None

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        columns, rows = dimensions(setup)
        images = (x, y), (columns - 1 - x, rows - 1 - y)
        return [(down, across) if side else (across, down) for across, down in images]


class Hex(CrossingGame):
    """Its size may also be columns by rows, such as `3x11`."""

    name = "hex"
    title = "Hex"
    sizes = range(2, 27)
    default_size = 11
    small_size = 7
    puzzle_size = 6
    numbers = ("handicap",)

    def board(self, setup: Setup) -> Hexagons:
        return _rhombus(*dimensions(setup))

    def read_size(self, name: str, value: Value) -> int | str:
        across, by, down = tidy(str(value)).partition("x")
        if not by:
            return super().read_size(name, value)
        columns = read_number(name, across, self.sizes, axis=0)
        rows = read_number(name, down, self.sizes, axis=1)
        return columns if columns == rows else f"{columns}x{rows}"

    def may_be_rated(self, setup: Setup) -> bool:
        # On an oblong board, the side with the shorter way across has a known winning strategy.
        columns, rows = dimensions(setup)
        return columns == rows and super().may_be_rated(setup)


@lru_cache(maxsize=32)
def _rhombus(columns: int, rows: int) -> Hexagons:
    grid = grid_of(columns, rows)
    return Hexagons(grid, grid.everything, grid.borders, lean="right", rim="owned")
