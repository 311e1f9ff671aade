"""Any board of hexagonal cells."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pbem.rules.notation import Cell, cell_name, column_name
from pbem.rules.scene import (
    Colour,
    Disc,
    Figure,
    Label,
    Line,
    MoveTarget,
    Point,
    Polygon,
    Scene,
    Shape,
    Stamp,
)
from pbem.rules.scenes.pieces import ORIGIN, Colours, piece, side_colours

Lean = Literal["right", "left"]
"""Which way a column runs on its way down."""

Rim = Literal["owned", "shared", "corners"]
"""How the edge is drawn.

`owned`: top and bottom in side 0's colour, and left and right in side 1's. `shared`: all in grey.
`corners`: in grey, with the corner cells marked.
"""

_PLAY_WIDTH = 580
_LABEL_SIZE = 20
_LABEL_GAP = 28
_MARGIN = _LABEL_GAP + 15


def hexes_scene(
    cells: tuple[Cell, ...],
    stones: Mapping[Cell, int],
    *,
    sides: tuple[str, str],
    columns_lean: Lean = "right",
    rim: Rim = "shared",
    last: Cell | None = None,
    chain: Collection[Cell] = (),
) -> Scene:
    """`stones` gives each stone's side."""
    colours = side_colours(sides)
    layout, ground = _board(cells, columns_lean, rim, colours)
    centres = layout.centres
    stamps: list[Stamp] = [
        (_highlight(layout.half, outlined=False), *centres[cell]) for cell in chain
    ]
    figures = [_stone(layout.half, colour) for colour in colours]
    stamps += [(figures[side], *centres[cell]) for cell, side in stones.items() if cell != last]
    if last is not None:
        stamps.append((_highlight(layout.half, outlined=True), *centres[last]))
        stamps.append((_stone(layout.half, colours[stones[last]], is_last=True), *centres[last]))
    stamps += [
        (_chain_marker(layout.half, colours[stones[cell]]), *centres[cell]) for cell in chain
    ]
    return Scene(
        layout.width,
        layout.height,
        ground,
        stamps,
        lambda: (MoveTarget(cell_name(cell), layout.outline(cell)) for cell in cells),
    )


@dataclass(frozen=True)
class _Layout:
    """Where each cell of a board lies in its picture."""

    half: int
    """Half the width of a cell."""
    lean: int
    """1 if a column runs down to the right, else -1."""
    centres: Mapping[Cell, tuple[int, int]]
    width: int
    height: int

    def outline(self, cell: Cell, inset: float = 0) -> tuple[Point, ...]:
        return _hexagon(self.centres[cell], self.half, inset)

    def outer_walls(self, cell: Cell) -> Iterator[tuple[Cell, tuple[Point, Point]]]:
        """The walls of a cell that lie on the rim, each with the missing cell behind it."""
        corners = self.outline(cell)
        # From the top right wall clockwise, in half cells across and rows down.
        for wall, (halves, down) in enumerate(
            ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))
        ):
            beyond = cell[0] + (halves - self.lean * down) // 2, cell[1] + down
            if beyond not in self.centres:
                yield beyond, (corners[wall], corners[(wall + 1) % 6])


def _rise(half: int) -> int:
    """The distance between rows: whole pixels, so that every cell is drawn alike."""
    return round(half * 3**0.5)


def _hexagon(centre: Point, half: int, inset: float) -> tuple[Point, ...]:
    scale = 1 - inset / half
    across, third = half * scale, _rise(half) / 3 * scale
    steps = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
    return tuple((centre[0] + dx * across, centre[1] + dy * third) for dx, dy in steps)


def _lay_out(cells: tuple[Cell, ...], lean: int) -> _Layout:
    halves = [2 * column + lean * row for column, row in cells]
    rows = [row for _, row in cells]
    left, top = min(halves), min(rows)
    span, depth = max(halves) - left + 2, max(rows) - top
    half = min(26, max(14, _PLAY_WIDTH // span))
    rise = _rise(half)
    edge = _MARGIN + half
    centres = {
        cell: (edge + (across - left) * half, edge + (cell[1] - top) * rise)
        for cell, across in zip(cells, halves, strict=True)
    }
    return _Layout(half, lean, centres, span * half + 2 * _MARGIN, depth * rise + 2 * edge)


@lru_cache(maxsize=24)
def _board(
    cells: tuple[Cell, ...], lean: Lean, rim: Rim, colours: Colours
) -> tuple[_Layout, Figure]:
    layout = _lay_out(cells, 1 if lean == "right" else -1)
    shapes = [*_coordinates(layout), *_rim(layout, colours if rim == "owned" else None)]
    shapes += [Polygon(layout.outline(cell, -1), Colour.GRID) for cell in cells]
    for cell in cells:
        shapes.append(Polygon(layout.outline(cell, 0.75), _tint(cell)))
        if rim == "corners" and len(list(layout.outer_walls(cell))) > 2:
            shapes.append(Polygon(layout.outline(cell, layout.half * 0.6), Colour.GRID))
    return layout, Figure(tuple(shapes))


def _tint(cell: Cell) -> Colour:
    return Colour.STRIPE if cell[0] % 2 else Colour.BOARD


def _rim(layout: _Layout, colours: Colours | None) -> list[Shape]:
    rows = {row for _, row in layout.centres}
    walls = [wall for cell in layout.centres for wall in layout.outer_walls(cell)]
    if colours is None:
        return [Line(ends, 6, Colour.GRID) for _, ends in walls]
    outline: list[Shape] = [Line(ends, 15, Colour.INK) for _, ends in walls]
    return outline + [Line(ends, 12, colours[beyond[1] in rows]) for beyond, ends in walls]


def _coordinates(layout: _Layout) -> Iterator[Shape]:
    """Each label stands in line with its cells, and a letter's pointer shows the way they run."""
    centres, half, rise = layout.centres, layout.half, _rise(layout.half)
    taken: set[Cell] = set()
    # If a spot already has a label, the other row or column is labelled only at its far end.
    for across, down in ((0, -1), (-1, 0), (1, 0), (0, 1)):
        dx, dy = across + layout.lean * down / 2, down * rise / (2 * half)
        for (column, row), (x, y) in centres.items():
            spot = column + across, row + down
            if spot in centres or spot in taken:
                continue
            taken.add(spot)
            tip = x + dx * half, y + dy * half
            at = tip[0] + dx * _LABEL_GAP, tip[1] + dy * _LABEL_GAP
            if down:
                yield Line((tip, at), 5, Colour.GRID)
                yield Disc(at, _LABEL_SIZE * 0.65, _tint(spot))
            yield Label(at, column_name(column) if down else str(row + 1), _LABEL_SIZE)


@lru_cache(maxsize=128)
def _stone(half: int, colour: Colour, *, is_last: bool = False) -> Figure:
    if is_last:
        return Figure(piece(colour, half * 0.68), Colour.ACCENT)
    return Figure(piece(colour, half * 0.82))


@lru_cache(maxsize=64)
def _highlight(half: int, *, outlined: bool) -> Figure:
    """The cell of the last move, or of a stone in the winning chain."""
    if not outlined:
        return Figure((Polygon(_hexagon(ORIGIN, half, -1), Colour.ACCENT),), Colour.ACCENT)
    layers = (-4, Colour.INK), (-2, Colour.ACCENT)
    return Figure(tuple(Polygon(_hexagon(ORIGIN, half, inset), paint) for inset, paint in layers))


@lru_cache(maxsize=64)
def _chain_marker(half: int, stone: Colour) -> Figure:
    """The mark on a stone of the winning chain."""
    radius = half * 0.36
    shapes = Disc(ORIGIN, radius + 1.5, Colour.INK), Disc(ORIGIN, radius, Colour.ACCENT)
    return Figure(shapes, stone)
