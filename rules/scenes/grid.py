"""Where the cells and coordinates of a board of squares lie."""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.rules.notation import Cell, cell_name, column_name
from pbem.rules.scene import Label, MoveTarget, Point, box

_LABEL_ROOM = 28
_PLAY_WIDTH = 540


class Grid(NamedTuple):
    """A board's measures in pixels. `pitch` is the distance from one cell to the next."""

    columns: int
    rows: int
    pitch: int
    margin: int

    @classmethod
    def fitted(cls, columns: int, rows: int, *, rim: int) -> "Grid":
        """A grid that suits a phone, with `rim` pixels between the cells and the labels."""
        pitch = min(56, max(22, _PLAY_WIDTH // max(columns, rows) // 2 * 2))
        return cls(columns, rows, pitch, _LABEL_ROOM + rim)

    @property
    def width(self) -> int:
        return self.columns * self.pitch + 2 * self.margin

    @property
    def height(self) -> int:
        return self.rows * self.pitch + 2 * self.margin

    def centre(self, cell: Cell) -> tuple[int, int]:
        first = self.margin + self.pitch // 2
        return first + cell[0] * self.pitch, first + cell[1] * self.pitch

    def outline(self, first: Cell, last: Cell, *, grown: float = 0) -> tuple[Point, ...]:
        """The rectangle round a block of cells."""
        (left, top), (right, bottom) = self.centre(first), self.centre(last)
        reach = self.pitch / 2 + grown
        return box(left - reach, top - reach, right + reach, bottom + reach)

    def target(self, cell: Cell) -> MoveTarget:
        return MoveTarget(cell_name(cell), self.outline(cell, cell))

    def labels(self) -> Iterator[Label]:
        """The coordinates, on all four sides."""
        inset, size = _LABEL_ROOM // 2, 19
        for column in range(self.columns):
            x, _ = self.centre((column, 0))
            name = column_name(column)
            for y in (inset, self.height - inset):
                yield Label((x, y), name, size if len(name) == 1 else size - 4)
        for row in range(self.rows):
            _, y = self.centre((0, row))
            for x in (inset, self.width - inset):
                yield Label((x, y), str(row + 1), size)
