"""A square board that walls divide into spaces."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128

from pbem.rules.diagrams.legend import with_legend
from pbem.rules.diagrams.walls import draw_walls
from pbem.rules.grid import grid_of, indexes
from pbem.rules.scene import Scene
from pbem.rules.scenes.walls import walls_scene
from pbem.rules.spaces import Spaces
from pbem.rules.stones import StonesPosition

_MOST_WALLS_AT_A_POINT = 3


@dataclass(frozen=True)
class Walls(Spaces):
    """The board of Random Links.

    Adjacent squares are either in one space or in neighbouring ones, so the search for chains
    can ignore the walls. They only decide which squares a move fills.
    """

    open_right: int
    """The squares whose space goes on to the right."""
    open_down: int

    @classmethod
    def with_gaps(cls, size: int, open_right: int, open_down: int) -> Walls:
        grid = grid_of(size, size)
        return cls(grid, grid.everything, grid.borders, open_right, open_down)

    @classmethod
    def from_text(cls, size: int, text: str) -> Walls:
        """Read what `text` wrote. Raises ValueError if it cannot be a board of this size."""
        row_mask, digits = (1 << size) - 1, _digits(size)
        if not re.fullmatch(f"[0-9a-f]{{{digits}}}", text):
            raise ValueError(f"the walls of a size {size} board are {digits} hexadecimal digits")
        grid, packed = grid_of(size, size), int(text, 16)
        right, down = (
            sum(
                (packed >> size * (row + first) & row_mask) << grid.stride * row
                for row in range(size)
            )
            for first in (0, size)
        )
        return cls.with_gaps(size, right & ~grid.borders[3], down & ~grid.borders[1])

    def text(self) -> str:
        """The stored form: one number, with a bit for each square in reading order that is open
        to the right, and above those a bit for each that is open downwards."""
        size, stride = self.grid.rows, self.grid.stride
        rows = [
            gaps >> stride * row & (1 << size) - 1
            for gaps in (self.open_right, self.open_down)
            for row in range(size)
        ]
        packed = sum(bits << size * place for place, bits in enumerate(rows))
        return f"{packed:0{_digits(size)}x}"

    def around(self, mask: int) -> int:
        down = self.grid.stride
        return mask << 1 | mask >> 1 | mask << down | mask >> down

    def whole(self, mask: int) -> int:
        right, down, stride = self.open_right, self.open_down, self.grid.stride
        before = 0
        while mask != before:
            before = mask
            mask |= (mask & right) << 1 | mask >> 1 & right
            mask |= (mask & down) << stride | mask >> stride & down
        return mask

    @cached_property
    def members(self) -> tuple[tuple[int, ...], ...]:
        space_of: dict[int, tuple[int, ...]] = {square: (square,) for square in indexes(self.cells)}
        for gaps, step in ((self.open_right, 1), (self.open_down, self.grid.stride)):
            for square in indexes(gaps):
                one, other = space_of[square], space_of[square + step]
                if one is not other:
                    joined = tuple(sorted(one + other))
                    for member in joined:
                        space_of[member] = joined
        return tuple(dict.fromkeys(space_of.values()))

    def without_loose_walls(self) -> Walls:
        """The same spaces, less the walls that have one space on both sides."""
        right = sum(space & space >> 1 for space in self.masks)
        down = sum(space & space >> self.grid.stride for space in self.masks)
        return self.with_gaps(self.grid.rows, right, down)

    def diagram(self, position: StonesPosition) -> str:
        picture = draw_walls(
            self.grid, self.open_right, self.open_down, position.stones, position.last_space
        )
        has_goals = "freestyle" not in position.flags
        return with_legend(picture, position, ("RR", "bb"), "*", goals=has_goals)

    def scene(self, position: StonesPosition) -> Scene:
        cell_at = self.grid.cells.__getitem__
        return walls_scene(
            self.grid.rows,
            [tuple(map(cell_at, space)) for space in self.members],
            {space: side for side in (0, 1) for space in self.numbers(position.stones[side])},
            sides=position.game.sides,
            last=next(iter(self.numbers(position.last_space)), None),
            chain=self.numbers(position.winning_chain),
            goals="freestyle" not in position.flags,
        )


def _digits(size: int) -> int:
    return (size * size + 1) // 2


def drop_walls(size: int, seed: int) -> Walls:
    """Add walls in an order given by the seed, until no more fit. Some lie inside a space."""
    grid = grid_of(size, size)
    stride = grid.stride
    _, bottom, _, right = grid.borders
    # An edge is the square before it and the step across it. A point has the index of the square
    # below and to the right of it. Points on the border have room for their one inner edge.
    edges = [(square, 1) for square in indexes(grid.everything & ~right)]
    edges += [(square, stride) for square in indexes(grid.everything & ~bottom)]
    # The order comes from a hash, as Python does not promise that a seeded shuffle stays the same.
    digest = shake_128(f"{size} {seed}".encode()).digest(8 * len(edges))
    order = sorted(range(len(edges)), key=lambda edge: digest[8 * edge : 8 * edge + 8])
    walls_at = [0] * (stride * (size + 1))
    gaps = {1: 0, stride: 0}
    for square, step in map(edges.__getitem__, order):
        start, end = square + step, square + stride + 1
        if _MOST_WALLS_AT_A_POINT in (walls_at[start], walls_at[end]):
            gaps[step] |= 1 << square
        else:
            walls_at[start] += 1
            walls_at[end] += 1
    return Walls.with_gaps(size, gaps[1], gaps[stride])
