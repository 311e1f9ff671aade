"""Y: join all three sides of a triangle."""

from functools import cache
from itertools import permutations

from pbem.rules.game import Setup
from pbem.rules.hexagons import Hexagons
from pbem.rules.notation import Cell
from pbem.rules.stones import StonesGame


class Y(StonesGame):
    """Its goal is the default one: a chain that touches every side of the board."""

    name = "y"
    title = "Y"
    sizes = range(2, 27)
    default_size = 17
    small_size = 8
    puzzle_size = 8

    def board(self, setup: Setup) -> Hexagons:
        return _triangle(int(setup["size"]))

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        return list(permutations((x, y, int(setup["size"]) - 1 - x - y), 2))


@cache
def _triangle(size: int) -> Hexagons:
    return Hexagons.cut(
        size,
        size,
        lambda column, row: column + row < size,
        lambda column, row: row == 0,
        lambda column, row: column == 0,
        lambda column, row: column + row == size - 1,
    )
