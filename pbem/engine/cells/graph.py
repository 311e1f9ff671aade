"""A board of `pbem.rules` and its goal, as tables for compiled code."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.patterns import OUTSIDE, pattern_numbers
from pbem.engine.compiled import Bytes, Floats, Ints, Words
from pbem.engine.references import by_reference
from pbem.rules.grid import first_index, select
from pbem.rules.havannah import Havannah
from pbem.rules.hex import CrossingGame
from pbem.rules.hexagons import Hexagons
from pbem.rules.notation import Cell
from pbem.rules.spaces import Spaces
from pbem.rules.star import Star
from pbem.rules.stones import StonesGame

OFF_BOARD, RIM = 0, 1
"""Cells past the last real one. Nobody has the first; then comes one that each side always has."""
EXTRA_CELLS = 3
FAR = 5
"""Distances are counted up to this."""
DIRECTIONS = 18
_ROUND = {
    "right": ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
    "left": ((1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)),
}


class Rows(NamedTuple):
    """A list of rows for each cell, end to end."""

    start: Ints
    """By cell. Its rows end where the next cell's start."""
    rows: Ints


@by_reference
class Graph(NamedTuple):
    cells: int
    neighbours: Ints
    """By cell, the first `degree` of a row. Those of a hexagon go round it, on the board or off."""
    degree: Ints
    marks: Ints
    """By side and cell: a bit for each stretch of the rim that the cell is on."""
    wins: Bytes
    """By a chain's marks."""
    edges: int
    """How many stretches of the rim a side has."""
    touching: Words
    """By cell and neighbour: a bit for that and each other neighbour that it touches. After the
    neighbours come the first side's edges."""
    rings: bool
    irregular: bool
    borders: Ints
    """Star: for each border cell, the two cells that touch it, or the one cell twice."""
    best_chain_only: bool
    bridges: Rows
    """For playouts. Two ends and a spare: this cell and the spare are two ways to join the ends."""
    spans: Rows
    """The same bridges, listed by an end: the other end and the two ways."""
    first_codes: Ints
    digits: Ints
    """By side, cell and neighbour: what a stone on the cell adds to that neighbour's code."""
    patterns: Ints
    distance: Bytes
    depth: Bytes
    """By side and cell: the distance from its rim."""
    directions: Bytes
    """By side and two cells: which way the second lies, as if that side played downwards."""
    keys: Words
    """Random numbers by cell and owner. Two more rows are for the side to move and its aim."""


def _goal(game: StonesGame, board: Spaces) -> tuple[Ints, Bytes]:
    """`Graph.marks` and `Graph.wins`."""
    stretches: Sequence[Sequence[int]] = [board.sides] * 2
    if isinstance(game, CrossingGame):
        stretches, wins = [board.sides[:2], board.sides[2:]], [False, False, False, True]
    elif isinstance(game, Havannah):
        corners = [one & other for one, other in combinations(board.sides, 2) if one & other]
        stretches = [[*corners, *(side & ~sum(corners) for side in board.sides)]] * 2
        wins = [(bits & 63).bit_count() > 1 or (bits >> 6).bit_count() > 2 for bits in range(4096)]
    else:
        wins = [False] * (2 ** len(board.sides) - 1) + [not isinstance(game, Star)]
    marks = np.zeros((2, len(board.masks)), np.int32)
    for side in range(2):
        for bit, stretch in enumerate(stretches[side]):
            marks[side, list(board.numbers(stretch))] |= 1 << bit
    return marks, np.array(wins, np.int8)


def _around(board: Hexagons) -> list[list[int | Cell]]:
    """Each cell's six neighbours in turn: a number, or off the board a column and a row."""
    cells = [board.grid.cells[first_index(mask)] for mask in board.masks]
    numbers = {cell: number for number, cell in enumerate(cells)}
    return [
        [numbers.get((x + dx, y + dy), (x + dx, y + dy)) for dx, dy in _ROUND[board.lean]]
        for x, y in cells
    ]


def _hexagon_tables(board: Hexagons) -> tuple[Ints, Ints, Ints, Ints]:
    """`Graph.neighbours`, `degree`, `first_codes` and `digits`."""
    cells = len(board.masks)
    neighbours = np.full((cells, 6), cells + OFF_BOARD, np.int32)
    codes = np.zeros(cells + EXTRA_CELLS, np.int32)
    for cell, around in enumerate(_around(board)):
        for turn, other in enumerate(around):
            if isinstance(other, int):
                neighbours[cell, turn] = other
            else:
                codes[cell] += OUTSIDE << 2 * turn
    opposite = np.tile(4 ** ((np.arange(6) + 3) % 6), (cells, 1))
    digits = np.array([opposite, 2 * opposite], np.int32)
    return neighbours, np.full(cells, 6, np.int32), codes, digits


def _space_tables(board: Spaces) -> tuple[Ints, Ints, Ints, Ints]:
    """Spaces have no patterns, so their codes stay 0."""
    rows = board.neighbours
    degree = np.array([len(row) for row in rows], np.int32)
    neighbours = np.zeros((len(rows), degree.max()), np.int32)
    for cell, row in enumerate(rows):
        neighbours[cell, : len(row)] = row
    codes = np.zeros(len(rows) + EXTRA_CELLS, np.int32)
    return neighbours, degree, codes, np.zeros((2, *neighbours.shape), np.int32)


def _star_borders(board: Hexagons) -> list[tuple[int, int]]:
    touching: dict[Cell, list[int]] = {}
    for cell, around in enumerate(_around(board)):
        for other in around:
            if isinstance(other, tuple):
                touching.setdefault(other, []).append(cell)
    return [(cells[0], cells[-1]) for cells in touching.values()]


def _bridges(adjacent: Sequence[set[int]], marks: Ints) -> Iterator[tuple[int, int, int, int]]:
    """Every two ways between two ends, in both orders. The second end may be a side's rim."""
    rims = marks.tolist()
    for way, around in enumerate(adjacent):
        for end in sorted(around):
            for spare in sorted(adjacent[end] - {way}):
                for other in sorted(around & adjacent[spare] - adjacent[end]):
                    if end < other:
                        yield way, spare, end, other
                for side, mark in enumerate(rims):
                    if mark[way] & mark[spare] & ~mark[end]:
                        yield way, spare, end, len(adjacent) + RIM + side


def _rows(cells: int, rows: list[tuple[int, int, int, int]]) -> Rows:
    """Group rows by the cell that each begins with."""
    table = np.array(sorted(rows), np.int32).reshape(-1, 4)
    start = np.searchsorted(table[:, 0], np.arange(cells + 1)).astype(np.int32)
    return Rows(start, table[:, 1:].copy())


def _touching(neighbours: Ints, degree: Ints, adjacent: Sequence[set[int]], marks: Ints) -> Words:
    """`Graph.touching`. It stays empty for a cell with more neighbours than a word has bits."""
    cells, edges = len(adjacent), int(marks.max()).bit_length()
    first_edge = cells + EXTRA_CELLS
    touches = np.eye(first_edge + edges, dtype=np.int64)
    for cell, around in enumerate(adjacent):
        touches[cell, list(around)] = 1
    touches[:cells, first_edge:] = marks[:, None] >> np.arange(edges) & 1
    # No cell of Y wins by itself, so its edges need no joining.
    touches[first_edge:, first_edge:] |= edges > 2
    touches |= touches.T
    table = np.zeros((cells, min(degree.max() + edges, 62)), np.int64)
    for cell in np.flatnonzero(degree + edges <= table.shape[1]).tolist():
        ring = [*neighbours[cell, : degree[cell]], *range(first_edge, first_edge + edges)]
        table[cell, : len(ring)] = touches[np.ix_(ring, ring)] @ (1 << np.arange(len(ring)))
    return table


def _distances(adjacent: Sequence[set[int]]) -> Bytes:
    distance = np.full((len(adjacent), len(adjacent)), FAR, np.int8)
    steps = np.zeros(distance.shape, np.float32)
    for cell, around in enumerate(adjacent):
        steps[cell, [cell, *around]] = 1
    reached = np.eye(len(adjacent), dtype=np.float32)
    for _ in range(FAR):
        distance -= reached > 0
        reached = reached @ steps
    return distance


def _directions(board: Spaces) -> Bytes:
    middles = np.array([np.mean([*select(board.grid.cells, m)], axis=0) for m in board.masks])
    x, y = (each[None, :] - each[:, None] for each in middles.astype(np.float32).T)

    def direction(across: Floats, along: Floats) -> Bytes:
        signs = 3 * np.sign(across.round()) + np.sign(along.round()) + 4
        return np.asarray(2 * signs + (abs(along) > abs(across)), np.int8)

    return np.array([direction(x, y), direction(y, x)])


@lru_cache(maxsize=8)
def graph_of(game: StonesGame, board: Spaces, best_chain_only: bool) -> Graph:
    cells, adjacent = len(board.masks), [set(row) for row in board.neighbours]
    marks, wins = _goal(game, board)
    if isinstance(board, Hexagons):
        neighbours, degree, first_codes, digits = _hexagon_tables(board)
        borders = _star_borders(board) if isinstance(game, Star) else []
    else:
        neighbours, degree, first_codes, digits = _space_tables(board)
        borders = []
    bridges = [] if isinstance(game, CrossingGame) else list(_bridges(adjacent, marks))
    spans = [
        (near, far, way, spare)
        for way, spare, end, other in bridges
        for near, far in ((end, other), (other, end))
        if way < spare and near < cells
    ]
    distance = _distances(adjacent)
    return Graph(
        cells=cells,
        neighbours=neighbours,
        degree=degree,
        marks=marks,
        wins=wins,
        edges=int(marks.max()).bit_length(),
        touching=_touching(neighbours, degree, adjacent, marks[0]),
        rings=isinstance(game, Havannah),
        irregular=not isinstance(board, Hexagons),
        borders=np.array(borders, np.int32).reshape(-1, 2),
        best_chain_only=best_chain_only,
        bridges=_rows(cells, [(way, end, other, spare) for way, spare, end, other in bridges]),
        spans=_rows(cells, spans),
        first_codes=first_codes,
        digits=digits,
        patterns=pattern_numbers(),
        distance=distance,
        depth=np.array([distance[mark != 0].min(axis=0) for mark in marks]),
        directions=_directions(board),
        keys=np.random.default_rng(0).integers(1 << 63, size=(cells + 2, 3)),
    )
