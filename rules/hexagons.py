"""Boards of hexagonal cells."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from pbem.rules.diagrams.hexes import HexesDiagram
from pbem.rules.diagrams.legend import with_legend
from pbem.rules.grid import grid_of, select
from pbem.rules.notation import Cell
from pbem.rules.scene import Scene
from pbem.rules.scenes.hexes import Lean, Rim, hexes_scene
from pbem.rules.spaces import Spaces
from pbem.rules.stones import StonesPosition

Region = Callable[[int, int], bool]
"""Takes a column and a row, counted from 0, and says whether that cell is in the region."""


@dataclass(frozen=True)
class Hexagons(Spaces):
    """A board on which each space is one hexagonal cell with up to six neighbours."""

    lean: Lean
    rim: Rim

    @classmethod
    def cut(
        cls,
        columns: int,
        rows: int,
        inside: Region,
        *sides: Region,
        lean: Lean = "right",
        rim: Rim = "shared",
    ) -> Hexagons:
        """Cut the region `inside` out of a grid of at most 26 columns. `sides` are its edges."""
        grid = grid_of(columns, rows)
        cells = grid.where(inside)
        return cls(grid, cells, tuple(cells & grid.where(side) for side in sides), lean, rim)

    def around(self, mask: int) -> int:
        down, slant = self._steps
        return mask << 1 | mask >> 1 | mask << down | mask >> down | mask << slant | mask >> slant

    @cached_property
    def _steps(self) -> tuple[int, int]:
        return self.grid.stride, self.grid.stride + (-1 if self.lean == "right" else 1)

    @cached_property
    def middle(self) -> Cell:
        columns, rows = zip(*self._cell_list, strict=True)
        return sum(columns) // len(columns), sum(rows) // len(rows)

    def diagram(self, position: StonesPosition) -> str:
        # X is Black and O is White in every game, whichever of them starts.
        first, second = position.game.sides
        marks = "OX" if first == "White" or second == "Black" else "XO"
        picture = self._diagram.draw(position.stones, marks, position.last_space)
        return with_legend(picture, position, marks, "[ ]", lean=self.lean)

    def scene(self, position: StonesPosition) -> Scene:
        cells = self.grid.cells
        return hexes_scene(
            self._cell_list,
            {cell: side for side in (0, 1) for cell in select(cells, position.stones[side])},
            sides=position.game.sides,
            columns_lean=self.lean,
            rim=self.rim,
            last=next(select(cells, position.last_space), None),
            chain=set(select(cells, position.winning_chain)),
        )

    @cached_property
    def _cell_list(self) -> tuple[Cell, ...]:
        return tuple(select(self.grid.cells, self.cells))

    @cached_property
    def _diagram(self) -> HexesDiagram:
        return HexesDiagram(self.grid, self.cells, 1 if self.lean == "right" else -1)
