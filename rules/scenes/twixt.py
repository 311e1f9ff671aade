"""A board of holes, pegs and links."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from math import hypot

from pbem.rules.notation import Cell, cell_name
from pbem.rules.scene import (
    Colour,
    Disc,
    Figure,
    Line,
    LinkTarget,
    Polygon,
    Scene,
    Shape,
    Stamp,
    Target,
    box,
)
from pbem.rules.scenes.grid import Grid
from pbem.rules.scenes.pieces import ORIGIN, Colours, piece, side_colours

Link = tuple[Cell, Cell]

_LEAST_SIZE_FOR_GUIDES = 9
"""On a smaller board they would look like links."""


def twixt_scene(
    columns: int,
    rows: int,
    pegs: Mapping[Cell, int],
    links: Iterable[Link],
    *,
    sides: tuple[str, str] = ("Red", "Black"),
    last: Cell | None = None,
    chain: Collection[Cell] = (),
) -> Scene:
    """Side 0 owns the top and bottom rows. `pegs` gives each peg's side."""
    grid, colours = Grid.fitted(columns, rows, rim=2), side_colours(sides)
    pitch, (left, top) = grid.pitch, grid.centre((0, 0))
    all_links, winning_pegs = list(links), set(chain)

    # On a small board the pieces grow less than the gaps, or links would run into other pegs.
    unit = min(pitch, 36)

    def bar(link: Link, width: float, colour: Colour) -> Stamp:
        (column, row), (far_column, far_row) = link
        figure = _bar((far_column - column) * pitch, (far_row - row) * pitch, width, colour)
        return figure, left + column * pitch, top + row * pitch

    stamps = [
        bar(link, unit * 0.62, Colour.ACCENT) for link in all_links if winning_pegs.issuperset(link)
    ]
    stamps += [(_highlight(unit, outlined=False), *grid.centre(cell)) for cell in winning_pegs]
    if last is not None:
        stamps.append((_highlight(unit, outlined=True), *grid.centre(last)))
    stamps += [bar(link, unit * 0.19, colours[pegs[link[0]]]) for link in all_links]
    figures = [_peg(unit, colour) for colour in colours]
    stamps += [
        (figures[side], left + column * pitch, top + row * pitch)
        for (column, row), side in pegs.items()
    ]

    def targets() -> Iterator[Target]:
        yield from map(grid.target, _holes(grid))
        for link in sorted(all_links):
            yield _link_target(grid, link, pegs[link[0]])

    return Scene(grid.width, grid.height, _empty_board(grid, colours), stamps, targets)


def _holes(grid: Grid) -> Iterator[Cell]:
    for row in range(grid.rows):
        inset = 1 if row in (0, grid.rows - 1) else 0
        for column in range(inset, grid.columns - inset):
            yield column, row


@lru_cache(maxsize=24)
def _empty_board(grid: Grid, colours: Colours) -> Figure:
    right, bottom = grid.columns - 1, grid.rows - 1
    shapes: list[Shape] = [Polygon(grid.outline((0, 0), (right, bottom)), Colour.BOARD)]
    shapes += [
        Polygon(grid.outline((column, 0), (column, bottom)), Colour.STRIPE)
        for column in range(1, grid.columns, 2)
    ]
    shapes += _guide_lines(grid)
    (x0, y0), _, (x1, y1), _ = grid.outline((1, 1), (right - 1, bottom - 1))
    shapes += [Polygon(box(x0 + 4, y - 2, x1 - 4, y + 2), colours[0]) for y in (y0, y1)]
    shapes += [Polygon(box(x - 2, y0 + 4, x + 2, y1 - 4), colours[1]) for x in (x0, x1)]
    shapes += [
        Disc(grid.centre(hole), 2.5 + grid.pitch // 40, Colour.GRID) for hole in _holes(grid)
    ]
    return Figure((*shapes, *grid.labels()))


def _guide_lines(grid: Grid) -> Iterator[Line]:
    """Two from each inner corner, along knight's moves. They show who wins a race to the edge."""
    width, height = grid.columns - 3, grid.rows - 3
    # A line ends where it meets one from the opposite corner.
    flat, steep = (2 * width - height) / 3, (2 * height - width) / 3
    if min(flat, steep) <= 0 or min(grid.columns, grid.rows) < _LEAST_SIZE_FOR_GUIDES:
        return
    for across, down in product((1, -1), repeat=2):
        x, y = grid.centre((1 + width * (across < 0), 1 + height * (down < 0)))
        for run, rise in ((2 * flat, flat), (steep, 2 * steep)):
            end = x + across * run * grid.pitch, y + down * rise * grid.pitch
            yield Line(((x, y), end), 0.8, Colour.GRID)


@lru_cache(maxsize=64)
def _peg(unit: int, colour: Colour) -> Figure:
    return Figure(piece(colour, unit * 0.35))


@lru_cache(maxsize=64)
def _highlight(unit: int, *, outlined: bool) -> Figure:
    if not outlined:
        return Figure((Disc(ORIGIN, unit * 0.55, Colour.ACCENT),))
    radius = unit * 0.7
    return Figure((Disc(ORIGIN, radius, Colour.INK), Disc(ORIGIN, radius - 2, Colour.ACCENT)))


@lru_cache(maxsize=512)
def _bar(across: int, down: int, width: float, colour: Colour) -> Figure:
    return Figure((Line((ORIGIN, (across, down)), width, colour),))


def _link_target(grid: Grid, link: Link, side: int) -> LinkTarget:
    """A narrow strip along the link, which leaves the holes beside it free to be tapped."""
    start, end = sorted(link)
    (x0, y0), (x1, y1) = grid.centre(start), grid.centre(end)
    scale = grid.pitch * 0.2 / hypot(x1 - x0, y1 - y0)
    dx, dy = (y0 - y1) * scale, (x1 - x0) * scale
    outline = (x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)
    return LinkTarget(cell_name(start) + cell_name(end), side, outline)
