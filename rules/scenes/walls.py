"""A board of squares, which walls divide into spaces."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from math import cos, radians, sin

from pbem.rules.notation import Cell
from pbem.rules.scene import Colour, Disc, Figure, Point, Polygon, Scene, Shape, Stamp, box
from pbem.rules.scenes.grid import Grid
from pbem.rules.scenes.pieces import ORIGIN, Colours, side_colours

_RIM = 12
_HALF_WALL = 2

Joins = tuple[bool, ...]
"""Which squares round a square share its space: clockwise, starting with the one above."""


def walls_scene(
    size: int,
    spaces: Sequence[Sequence[Cell]],
    owners: Mapping[int, int],
    *,
    sides: tuple[str, str] = ("Red", "Blue"),
    last: int | None = None,
    chain: Collection[int] = (),
    goals: bool = True,
) -> Scene:
    """Spaces go by their index. With `goals`, side 0 owns the top and bottom, 1 the others."""
    grid, colours = Grid.fitted(size, size, rim=_RIM), side_colours(sides)
    pitch, (left, top) = grid.pitch, grid.centre((0, 0))
    stamps: list[Stamp] = []
    for index, squares in enumerate(spaces):
        colour = colours[owners[index]] if index in owners else Colour.PAPER
        # Boards all differ, but the same few shapes of space come up on each.
        first_column, first_row = squares[0]
        shape = tuple([(column - first_column, row - first_row) for column, row in squares])
        x, y = left + first_column * pitch, top + first_row * pitch
        for figure, dx, dy in _space(pitch, shape, colour, index == last, index in chain):
            stamps.append((figure, x + dx, y + dy))
    return Scene(
        grid.width,
        grid.height,
        _empty_board(grid, colours if goals else None),
        stamps,
        lambda: (grid.target(square) for squares in spaces for square in squares),
    )


@lru_cache(maxsize=2048)
def _space(
    pitch: int, shape: tuple[Cell, ...], colour: Colour, is_last: bool, in_chain: bool
) -> tuple[Stamp, ...]:
    steps = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
    squares, stamps = set(shape), []
    for column, row in shape:
        near = [(column + across, row + down) in squares for across, down in steps]
        for corner in (1, 3, 5, 7):
            near[corner] = near[corner] and near[corner - 1] and near[(corner + 1) % 8]
        figure = _square(pitch, tuple(near), colour, is_last, in_chain)
        stamps.append((figure, column * pitch, row * pitch))
    return tuple(stamps)


@lru_cache(maxsize=24)
def _empty_board(grid: Grid, colours: Colours | None) -> Figure:
    frame = grid.outline((0, 0), (grid.columns - 1, grid.rows - 1), grown=_HALF_WALL)
    shapes: list[Shape] = [Polygon(frame, Colour.GRID), *grid.labels()]
    if colours:
        (near, _), _, (far, _), _ = frame
        for start in (near - _RIM + _HALF_WALL, far + _HALF_WALL):
            end = start + _RIM - 2 * _HALF_WALL
            shapes.append(Polygon(box(near, start, far, end), colours[0]))
            shapes.append(Polygon(box(start, near, end, far), colours[1]))
    return Figure(tuple(shapes))


@lru_cache(maxsize=1024)
def _square(pitch: int, joins: Joins, colour: Colour, is_last: bool, in_chain: bool) -> Figure:
    layers = [(_HALF_WALL, colour)]
    if is_last:
        layers = [(0, Colour.INK), (_HALF_WALL, Colour.ACCENT), (pitch // 5, colour)]
    elif in_chain:
        layers = [(0, Colour.ACCENT), (_HALF_WALL + 2, colour)]
    # Each layer overlaps the next square a little more, or a scaled picture would show seams.
    shapes: list[Shape] = [
        Polygon(tuple(_outline(pitch / 2 - inset, pitch / 2 + overlap, pitch / 8, joins)), paint)
        for overlap, (inset, paint) in enumerate(layers, 1)
    ]
    # Dots help to count the squares of a large space. Red's are white, for colour-blind players.
    if in_chain:
        shapes.append(Disc(ORIGIN, pitch * 0.16, Colour.ACCENT))
    elif colour is Colour.RED:
        shapes.append(Disc(ORIGIN, pitch * 0.11, Colour.WHITE))
    elif colour is Colour.PAPER:
        shapes.append(Disc(ORIGIN, 2, Colour.GRID))
    return Figure(tuple(shapes), Colour.GRID)


def _outline(inner: float, outer: float, radius: float, joins: Joins) -> Iterator[Point]:
    """One square's part of its space. It reaches `inner` towards a wall and `outer` elsewhere."""
    for quarter in range(4):
        above, diagonal, right = (joins[(2 * quarter + step) % 8] for step in range(3))
        # The top right corner, which is then turned into its place.
        corner: list[Point]
        if diagonal:
            corner = [(outer, -outer)]
        elif above and right:
            corner = [(inner, -outer), (inner, -inner), (outer, -inner)]
        elif above or right:
            corner = [(inner, -outer) if above else (outer, -inner)]
        else:
            centre, turns = inner - radius, map(radians, range(0, 91, 15))
            corner = [(centre + radius * sin(turn), -centre - radius * cos(turn)) for turn in turns]
        for _ in range(quarter):
            corner = [(-y, x) for x, y in corner]
        yield from corner
