"""Sets of cells as the bits of one integer, so that a whole board is worked on at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, count
from typing import TypeVar

from pbem.rules.notation import Cell, cell_name

T = TypeVar("T")

_DIGITS_TO_FLAGS = bytes.maketrans(b"01", b"\0\1")
_PADDING = 3  # Unused indexes after each row keep a sideways shift out of the next row.


def select(items: Iterable[T], mask: int) -> Iterator[T]:
    """The items whose places are set in `mask`."""
    return compress(items, f"{mask:b}".encode()[::-1].translate(_DIGITS_TO_FLAGS))


def indexes(mask: int) -> Iterator[int]:
    return select(count(), mask)


def first_index(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


@dataclass(frozen=True)
class Grid:
    """A rectangle whose cells are indexed row by row, with a few unused indexes between rows."""

    columns: int
    rows: int

    @cached_property
    def stride(self) -> int:
        return self.columns + _PADDING

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """By index."""
        return tuple((column, row) for row in range(self.rows) for column in range(self.stride))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """By index."""
        return tuple(map(cell_name, self.cells))

    @cached_property
    def bits(self) -> dict[str, int]:
        """By name."""
        return {self.names[index]: 1 << index for index in indexes(self.everything)}

    @cached_property
    def everything(self) -> int:
        return self.where(lambda column, row: True)

    @cached_property
    def borders(self) -> tuple[int, int, int, int]:
        """Top, bottom, left and right."""
        top = (1 << self.columns) - 1
        left = self.where(lambda column, row: column == 0)
        return top, top << self.stride * (self.rows - 1), left, left << self.columns - 1

    @cached_property
    def _column_l(self) -> int:
        return self.where(lambda column, row: column == ord("l") - ord("a"))

    @property
    def middle(self) -> Cell:
        return (self.columns - 1) // 2, (self.rows - 1) // 2

    def index(self, cell: Cell) -> int:
        return cell[1] * self.stride + cell[0]

    def name(self, mask: int) -> str:
        """The name of the mask's first cell."""
        return self.names[first_index(mask)]

    def where(self, test: Callable[[int, int], bool]) -> int:
        """The mask of the cells whose column and row pass the test."""
        return sum(
            1 << index
            for index, (column, row) in enumerate(self.cells)
            if column < self.columns and test(column, row)
        )

    def nearest(self, cell: Cell, mask: int) -> int:
        """Those of the mask's cells that are closest to `cell`; `cell` itself if it has none.

        They serve as examples, so column l comes last: people read l11 as 111.
        """
        mask = mask & ~self._column_l or mask
        near = 1 << self.index(cell)
        while mask and not near & mask:
            near |= near << 1 | near >> 1 | near << self.stride | near >> self.stride
        return near & mask or near


@lru_cache(maxsize=48)
def grid_of(columns: int, rows: int) -> Grid:
    """The shared grid of this size, so that its tables are built only once."""
    return Grid(columns, rows)
