"""Spaces and neighbours: the board of every game in which stones fill spaces."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pbem.rules.grid import Grid, indexes, select
from pbem.rules.notation import Cell

if TYPE_CHECKING:
    from pbem.rules.scene import Scene
    from pbem.rules.stones import StonesPosition


@dataclass(frozen=True)
class Spaces(ABC):
    """A board whose cells are grouped into spaces. A move fills one whole space.

    A space is one cell, except in Random Links. Every set of cells is a mask over the grid.
    """

    grid: Grid
    cells: int
    sides: tuple[int, ...]
    """The cells on each side of the board. A goal is to join some of these."""

    @abstractmethod
    def around(self, mask: int) -> int:
        """The cells next to any of the mask's, also those off the board."""

    @abstractmethod
    def diagram(self, position: StonesPosition) -> str: ...

    @abstractmethod
    def scene(self, position: StonesPosition) -> Scene: ...

    @property
    def middle(self) -> Cell:
        return self.grid.middle

    def whole(self, mask: int) -> int:
        """The spaces that the mask's cells lie in."""
        return mask

    def reach(self, seeds: int, within: int) -> int:
        """All of `within` that is joined to a seed in it."""
        rest = within
        front = seeds & within
        while front:
            rest ^= front
            front = self.around(front) & rest
        return within ^ rest

    def chains(self, stones: int, touching: int) -> Iterator[int]:
        """Each chain of stones that has one on a cell of `touching`."""
        seeds = stones & touching
        while seeds:
            chain = self.reach(seeds & -seeds, stones)
            yield chain
            seeds &= ~chain

    def joins(self, stones: int, sides: tuple[int, ...]) -> bool:
        """Whether one chain touches all these sides."""
        return all(stones & side for side in sides) and any(
            all(chain & side for side in sides) for chain in self.chains(stones, sides[0])
        )

    # The same board as a graph, whose spaces are numbered in reading order.

    @cached_property
    def members(self) -> tuple[tuple[int, ...], ...]:
        """Each space's cells by index."""
        return tuple((index,) for index in indexes(self.cells))

    @cached_property
    def masks(self) -> tuple[int, ...]:
        return tuple(sum(1 << index for index in space) for space in self.members)

    @cached_property
    def names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(self.grid.names.__getitem__, space)) for space in self.members)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        return tuple(self.numbers(self.around(mask) & ~mask) for mask in self.masks)

    def numbers(self, mask: int) -> tuple[int, ...]:
        """The spaces that have a cell in the mask."""
        return tuple(sorted(set(select(self._number_at, mask & self.cells))))

    @cached_property
    def _number_at(self) -> list[int]:
        number_at = [0] * self.cells.bit_length()
        for number, space in enumerate(self.members):
            for index in space:
                number_at[index] = number
        return number_at
