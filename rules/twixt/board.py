"""The holes of a TwixT board, the links that it has room for, and which of them cross.

A link's index is its direction times `plane`, plus the index of its upper hole. So a set of
links is one integer, made of four masks over the grid.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from pbem.rules.diagrams.twixt import TwixtDiagram
from pbem.rules.grid import Grid, grid_of, indexes
from pbem.rules.notation import Cell
from pbem.rules.turns import Pair

DIRECTIONS = ((-2, 1), (2, 1), (-1, 2), (1, 2))
"""From a link's upper hole to its lower one."""


def _cross(step: Cell, start: Cell, other_step: Cell) -> bool:
    """Whether a link from (0, 0) and a link from `start` meet between their ends."""
    turn = step[0] * other_step[1] - step[1] * other_step[0]
    return bool(turn) and all(
        0 < (start[0] * rise - start[1] * run) / turn < 1 for run, rise in (step, other_step)
    )


@dataclass(frozen=True)
class Pegboard:
    """The geometry of one size of board. All positions of that size share it and its tables."""

    grid: Grid

    @cached_property
    def holes(self) -> Pair:
        """Where each side may place a peg."""
        top, bottom, left, right = self.grid.borders
        return self.grid.everything & ~(left | right), self.grid.everything & ~(top | bottom)

    @cached_property
    def borders(self) -> tuple[Pair, Pair]:
        """The two borders that each side must join."""
        top, bottom, left, right = self.grid.borders
        first, second = self.holes
        return (top & first, bottom & first), (left & second, right & second)

    @cached_property
    def plane(self) -> int:
        """How many bits of a set of links each direction takes."""
        return self.grid.stride * (self.grid.rows + 2)

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """By direction, how far the lower hole's index lies beyond the upper one's."""
        return tuple(map(self.grid.index, DIRECTIONS))

    def by_direction(self, links: int) -> list[int]:
        """The upper holes of the links in each direction."""
        everything = self.grid.everything
        return [links >> direction * self.plane & everything for direction in range(4)]

    def links_between(self, some: int, others: int) -> int:
        """The links that would join a hole of one mask to a hole of the other."""
        return sum(
            (some & others >> step | others & some >> step) << direction * self.plane
            for direction, step in enumerate(self.steps)
        )

    def crossing(self, links: int) -> int:
        """The links that would cross any of these."""
        crossed = 0
        for uppers, shifts in zip(self.by_direction(links), self._crossing_shifts, strict=True):
            if uppers:
                for shift in shifts:
                    crossed |= uppers << shift
        return crossed >> self.plane

    @cached_property
    def _crossing_shifts(self) -> list[list[int]]:
        """For each direction, the shifts that turn a link into the links that cross it.

        Each is one `plane` too large so that none is negative, and `crossing` shifts back.
        """
        return [
            [
                (direction + 1) * self.plane + self.grid.index(start)
                for direction, other_step in enumerate(DIRECTIONS)
                for start in product(range(-3, 4), range(-1, 2))
                if _cross(step, start, other_step)
            ]
            for step in DIRECTIONS
        ]

    def ends(self, link: int) -> tuple[int, int]:
        """The indexes of a link's holes, the left one first."""
        direction, upper = divmod(link, self.plane)
        lower = upper + self.steps[direction]
        return (upper, lower) if DIRECTIONS[direction][0] > 0 else (lower, upper)

    def link_ends(self, links: int) -> list[tuple[str, str]]:
        """The links as pairs of names, from left to right."""
        cells, names = self.grid.cells, self.grid.names
        pairs = []
        while links:
            link = links.bit_length() - 1
            links ^= 1 << link
            pairs.append(self.ends(link))
        pairs.sort(key=lambda pair: (cells[pair[0]], cells[pair[1]]))
        return [(names[left], names[right]) for left, right in pairs]

    def link_names(self, links: int) -> tuple[str, ...]:
        return tuple(left + right for left, right in self.link_ends(links))

    @cached_property
    def link_index(self) -> dict[str, int]:
        """By the link's name, which has its left hole first."""
        names, everything = self.grid.names, self.grid.everything
        return {
            "".join(names[hole] for hole in self.ends(link)): link
            for link in indexes(self.links_between(everything, everything))
        }

    @cached_property
    def link_cells(self) -> list[tuple[Cell, Cell]]:
        """The holes of the link at each index."""
        return [
            ((column, row), (column + run, row + rise))
            for run, rise in DIRECTIONS
            for row in range(self.grid.rows + 2)
            for column in range(self.grid.stride)
        ]

    @cached_property
    def diagram(self) -> TwixtDiagram:
        return TwixtDiagram(self.grid, self.holes[0] | self.holes[1], DIRECTIONS)


@lru_cache(maxsize=12)
def pegboard(columns: int, rows: int) -> Pegboard:
    return Pegboard(grid_of(columns, rows))
