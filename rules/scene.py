"""A board as shapes, for whatever draws it. Lengths are pixels, counted from the top left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

Point = tuple[float, float]


class Colour(StrEnum):
    """What a shape is painted as. The renderers choose the shades."""

    PAPER = auto()
    """The margin, where the coordinates stand."""
    BOARD = auto()
    STRIPE = auto()
    """Every other column, to lead the eye to its letter."""
    GRID = auto()
    INK = auto()
    ACCENT = auto()
    """The last move and the winning chain."""
    RED = auto()
    BLUE = auto()
    BLACK = auto()
    WHITE = auto()


@dataclass(frozen=True, slots=True)
class Disc:
    centre: Point
    radius: float
    colour: Colour


@dataclass(frozen=True, slots=True)
class Line:
    """A stroke through the points, with round ends and joints."""

    points: tuple[Point, ...]
    width: float
    colour: Colour


@dataclass(frozen=True, slots=True)
class Polygon:
    points: tuple[Point, ...]
    colour: Colour


@dataclass(frozen=True, slots=True)
class Label:
    centre: Point
    text: str
    size: int
    colour: Colour = Colour.INK


Shape = Disc | Line | Polygon | Label


@dataclass(frozen=True)
class Figure:
    """Shapes that are drawn once and used many times, later ones on top."""

    shapes: tuple[Shape, ...]
    backdrop: Colour = Colour.BOARD
    """What mostly lies under the figure. Its soft edges fade into this."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Renderers look a figure up for every piece of every picture.
        return hash((self.shapes, self.backdrop))


Stamp = tuple[Figure, int, int]
"""A figure, and the x and y at which its origin lies."""


class MoveTarget(NamedTuple):
    """Where to tap for a move."""

    move: str
    outline: tuple[Point, ...]


class LinkTarget(NamedTuple):
    """Where to tap for a link, which is named by its two holes: `d5e7`."""

    link: str
    side: int
    outline: tuple[Point, ...]


Target = MoveTarget | LinkTarget


@dataclass(frozen=True, eq=False)
class Scene:
    """One position, ready to draw."""

    width: int
    height: int
    ground: Figure
    """The empty board, which all positions of this kind and size share."""
    stamps: Sequence[Stamp]
    """The pieces and marks that are drawn over it, later ones on top."""
    targets: Callable[[], Iterable[Target]]
    """Lists the tap targets, later ones on top. A function, as a mail's picture needs none."""


def box(left: float, top: float, right: float, bottom: float) -> tuple[Point, ...]:
    """The corners of an upright rectangle."""
    return (left, top), (right, top), (right, bottom), (left, bottom)
