"""TwixT's rules, compiled. A new peg takes every legal link.

Holes are numbered row by row, with spare ones around the board. A link is known by its upper hole
and one of four directions, so that a whole board of links is four flat arrays.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Bytes, Ints, Words, at, compiled, copy, find, inlined, inner
from pbem.engine.references import by_reference
from pbem.engine.rows import CHANNELS
from pbem.rules.grid import select
from pbem.rules.notation import cell_name, cell_named
from pbem.rules.twixt.position import TwixtPosition

DIRECTIONS = ((1, 2), (-1, 2), (2, 1), (-2, 1))
"""Steps in columns and rows. The first two are steep for the side that joins top and bottom."""
NEAR, FAR, BOTH = 1, 2, 3
"""A side's borders, as bits."""
SPARE_ROWS = 3

Point = tuple[int, int]


@by_reference
class Grid(NamedTuple):
    """What never changes in a game."""

    columns: int
    rows: int
    stride: int
    start: int
    """The first hole's number; `stop` is past the last."""
    stop: int
    own_links_cross: tuple[bool, bool]
    """By side."""
    steps: tuple[int, ...]
    """By direction: from a link's upper hole to its lower."""
    allowed: Bytes
    """By side and hole: may it put a peg here?"""
    border: Bytes
    keys: Words
    """By hole: random numbers for each side's peg and for its four links."""


@by_reference
class Board(NamedTuple):
    grid: Grid
    owner: Bytes
    """1 + the side whose peg this is, or 0."""
    barred: Bytes
    """By side, direction and hole: how many things stand in the way of this link."""
    links: Bytes
    """By direction and hole: 1 + the side whose link this is, or 0."""
    parent: Ints
    reach: Bytes
    """The borders that a group touches, kept at its root."""
    pegs: Ints
    """In the order of play."""
    placed: Ints
    """One number: the pegs so far."""
    scratch: Ints


def _cross(step: Point, start: Point, other_step: Point) -> bool:
    """Whether a link from (0, 0) crosses one from `start`."""

    def straddles(line: Point, x: int, y: int, by: Point) -> bool:
        near = line[0] * y - line[1] * x
        return near * (near + line[0] * by[1] - line[1] * by[0]) < 0

    x, y = start
    return straddles(step, x, y, other_step) and straddles(other_step, -x, -y, step)


CROSSINGS = np.array(
    [
        [
            (other, x, y)
            for other, x, y in product(range(4), range(-3, 4), range(-1, 2))
            if _cross(step, (x, y), DIRECTIONS[other])
        ]
        for step in DIRECTIONS
    ]
)
"""By direction, the nine links that cross: their direction, and the step to their upper hole."""


def hole_at(grid: Grid, column: int, row: int) -> int:
    return grid.start + row * grid.stride + column


def new_board(columns: int, rows: int, own_links_cross: tuple[bool, bool]) -> Board:
    grid, *arrays = _empty_board(columns, rows, own_links_cross)
    return Board._make([grid, *(np.array(each) for each in arrays)])


@lru_cache(maxsize=8)
def _empty_board(columns: int, rows: int, own_links_cross: tuple[bool, bool]) -> Board:
    stride = columns + 1
    holes = (stride * (rows + 2 * SPARE_ROWS) // CHANNELS + 1) * CHANNELS
    row, column = np.divmod(np.arange(holes), stride)
    row -= SPARE_ROWS
    allowed, border = np.zeros((2, 2, holes), np.int8)
    for side, (along, length, across, width) in enumerate(
        [(row, rows, column, columns), (column, columns, row, rows)]
    ):
        allowed[side] = (along >= 0) & (along < length) & (across > 0) & (across < width - 1)
        border[side] = allowed[side] * (NEAR * (along == 0) + FAR * (along == length - 1))
    steps = tuple(x + y * stride for x, y in DIRECTIONS)
    barred = np.ones((2, 4, holes), np.int8)
    for side, direction in product(range(2), range(4)):
        lower = np.roll(allowed[side], -steps[direction])
        stays_on_row = np.roll(column, -steps[direction]) == column + DIRECTIONS[direction][0]
        barred[side, direction] = 1 - (allowed[side] & lower & stays_on_row)
    start = SPARE_ROWS * stride
    stop = start + rows * stride
    keys = np.random.default_rng(0).integers(1 << 63, size=(holes, 6))
    grid = Grid(columns, rows, stride, start, stop, own_links_cross, steps, allowed, border, keys)
    owner, reach = np.zeros((2, holes), np.int8)
    parent, pegs = np.arange(holes, dtype=np.int32), np.zeros(holes, np.int32)
    links = np.zeros((4, holes), np.int8)
    placed, scratch = np.zeros(1, np.int32), np.zeros((2, holes), np.int32)
    return Board(grid, owner, barred, links, parent, reach, pegs, placed, scratch)


@inner
def reset(board: Board, original: Board) -> None:
    copy(board.owner, original.owner)
    copy(board.parent, original.parent)
    copy(board.reach, original.reach)
    copy(board.pegs, original.pegs[: original.placed[0]])
    board.placed[0] = original.placed[0]
    for direction in range(4):
        copy(board.links[direction], original.links[direction])
        for side in range(2):
            copy(board.barred[side, direction], original.barred[side, direction])


@inlined
def is_free(board: Board, hole: int, side: int) -> bool:
    return bool(board.owner[hole] == 0 and board.grid.allowed[side, hole] != 0)


@inlined
def _linkable(board: Board, hole: int, side: int, way: int) -> int:
    """The peg that this hole would link to in one of its eight ways, or 0."""
    step = board.grid.steps[way % 4]
    other = hole + step if way < 4 else hole - step
    if board.owner[other] == side + 1 and not board.barred[side, way % 4, min(hole, other)]:
        return int(other)
    return 0


@inner
def _bar_crossings(board: Board, upper: int, direction: int, side: int, change: int) -> None:
    for index in range(9):
        other, x, y = CROSSINGS[direction, index]
        board.barred[side, other, upper + y * board.grid.stride + x] += change


@inlined
def _bar_hole(board: Board, hole: int, side: int, change: int) -> None:
    for direction in range(4):
        board.barred[side, direction, hole] += change
        board.barred[side, direction, hole - board.grid.steps[direction]] += change


@inner
def add_peg(board: Board, hole: int, side: int) -> None:
    """Put in a peg with no links."""
    board.owner[hole] = side + 1
    board.reach[hole] = board.grid.border[side, hole]
    board.pegs[board.placed[0]] = hole
    board.placed[0] += 1
    _bar_hole(board, hole, 1 - side, 1)


@inlined
def join_ends(board: Board, upper: int, direction: int) -> None:
    root = find(board.parent, upper)
    joined = find(board.parent, upper + board.grid.steps[direction])
    board.parent[joined] = root
    board.reach[root] |= board.reach[joined]


@inner
def change_link(board: Board, upper: int, direction: int, side: int, change: int) -> None:
    """Put in a link, or with a change of -1 take it off. The groups are left as they were."""
    board.links[direction, upper] += change * (side + 1)
    _bar_crossings(board, upper, direction, 1 - side, change)
    if not board.grid.own_links_cross[side]:
        _bar_crossings(board, upper, direction, side, change)


@inner
def add_link(board: Board, upper: int, direction: int, side: int) -> None:
    change_link(board, upper, direction, side, 1)
    join_ends(board, upper, direction)


@compiled
def _set_up(board: Board, pegs: Ints, links: Ints) -> None:
    """Fill an empty board from rows of (hole, side) and of (upper hole, direction, side)."""
    for row in range(len(pegs)):
        add_peg(board, pegs[row, 0], pegs[row, 1])
    for row in range(len(links)):
        add_link(board, links[row, 0], links[row, 1], links[row, 2])


def compiled_board(position: TwixtPosition, crossing_side: int | None = None) -> Board:
    """`crossing_side` may cross its own links, whatever the rules."""
    grid = position.board.grid
    cross = position.pp or crossing_side == 0, position.pp or crossing_side == 1
    board = new_board(grid.columns, grid.rows, cross)
    pegs = [
        (hole_at(board.grid, *cell), side)
        for side, mask in enumerate(position.pegs)
        for cell in select(grid.cells, mask)
    ]
    if position.last:
        last = hole_at(board.grid, *cell_named(position.last.peg))
        pegs.sort(key=lambda peg: peg[0] == last)
    links = [
        (hole_at(board.grid, x, y), DIRECTIONS.index((to_x - x, to_y - y)), side)
        for side, mask in enumerate(position.link_masks)
        for (x, y), (to_x, to_y) in select(position.board.link_cells, mask)
    ]
    _set_up(board, np.array(pegs, int).reshape(-1, 2), np.array(links, int).reshape(-1, 3))
    return board


def hole_name(grid: Grid, hole: int) -> str:
    row, column = divmod(hole - grid.start, grid.stride)
    return cell_name((column, row))


@inner
def key_of(board: Board, side: int) -> int:
    keys = board.grid.keys
    key = keys[0, side]
    for index in range(board.placed[0]):
        peg = at(board.pegs[index])
        key ^= keys[peg, board.owner[peg] - 1]
        for direction in range(4):
            key ^= keys[peg, 2 + direction] * (board.links[direction, peg] != 0)
    return int(key)


@inner
def play(board: Board, hole: int, side: int) -> None:
    add_peg(board, hole, side)
    for way in range(8):
        other = _linkable(board, hole, side, way)
        if other:
            add_link(board, min(hole, other), way % 4, side)


@inlined
def wins_at(board: Board, hole: int, side: int) -> bool:
    reach = board.grid.border[side, hole]
    for way in range(8):
        other = _linkable(board, hole, side, way)
        if other:
            reach |= board.reach[find(board.parent, other)]
    return bool(reach == BOTH)


@inner
def winning_hole(board: Board, side: int) -> int:
    """A hole where this side wins at once, or 0. It lies next to a group that has a border."""
    for peg in board.pegs[: board.placed[0]]:
        if board.owner[peg] == side + 1 and board.reach[find(board.parent, peg)]:
            for step in board.grid.steps:
                for hole in (peg + step, peg - step):
                    if is_free(board, hole, side) and wins_at(board, hole, side):
                        return int(hole)
    return 0


@inner
def _hinder(board: Board, hole: int, side: int, change: int) -> None:
    """Bar the opponent as a peg here would, or with a change of -1 take that back."""
    _bar_hole(board, hole, 1 - side, change)
    for way in range(8):
        other = _linkable(board, hole, side, way)
        if other:
            _bar_crossings(board, min(hole, other), way % 4, 1 - side, change)


@inner
def list_blocks(board: Board, side: int, threat: int, blocks: Ints) -> int:
    """List the pegs that leave the opponent, who would win at `threat`, no win in one."""
    count = 0
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side):
            _hinder(board, hole, side, 1)
            still_open = hole != threat and wins_at(board, threat, 1 - side)
            if not still_open and not winning_hole(board, 1 - side):
                blocks[count] = hole
                count += 1
            _hinder(board, hole, side, -1)
    return count
