"""The rules of the games of stones, compiled."""

from typing import NamedTuple

import numpy as np

from pbem.engine.cells.graph import EXTRA_CELLS, OFF_BOARD, Graph, graph_of
from pbem.engine.compiled import Bytes, Ints, at, compiled, copy, find, inlined, inner
from pbem.engine.references import by_reference
from pbem.rules.stones import StonesPosition

NOBODY = 3
"""The owner of the cell that stands for everything off the board."""
MOST_FEATURES = 32
"""Of one move."""


@by_reference
class Board(NamedTuple):
    graph: Graph
    owner: Bytes
    """1 + the side whose stone this is, or 0."""
    parent: Ints
    reach: Ints
    """The marks of a whole chain, kept at its root."""
    empty: Ints
    """The empty cells in any order, then the stones, the newest first."""
    place: Ints
    """By cell: where it is in `empty`."""
    left: Ints
    """One number: how many cells are empty."""
    code: Ints
    """By cell: what surrounds it."""
    scratch: Ints


def new_board(graph: Graph) -> Board:
    places = np.arange(graph.cells + EXTRA_CELLS, dtype=np.int32)
    return Board(
        graph,
        owner=np.array([0] * graph.cells + [NOBODY, 1, 2], np.int8),
        parent=places.copy(),
        reach=np.zeros_like(places),
        empty=places.copy(),
        place=places.copy(),
        left=np.array([graph.cells], np.int32),
        code=graph.first_codes.copy(),
        scratch=np.zeros(max(2 * len(places), MOST_FEATURES), np.int32),
    )


@inner
def reset(board: Board, original: Board) -> None:
    copy(board.owner, original.owner)
    copy(board.parent, original.parent)
    copy(board.reach, original.reach)
    copy(board.empty, original.empty)
    copy(board.place, original.place)
    copy(board.code, original.code)
    board.left[0] = original.left[0]


@inlined
def put(board: Board, cell: int, side: int) -> None:
    """Put down a stone, but join it to no chain yet."""
    board.owner[at(cell)] = side + 1
    board.left[0] -= 1
    last, place = board.empty[at(board.left[0])], board.place[at(cell)]
    board.empty[at(place)], board.empty[at(board.left[0])] = last, cell
    board.place[at(last)] = place


@inlined
def update_codes(board: Board, cell: int, side: int) -> None:
    """Show a new stone to its neighbours."""
    graph = board.graph
    neighbours, digits = graph.neighbours[at(cell)], graph.digits[at(side), at(cell)]
    for index in range(graph.degree[at(cell)]):
        board.code[at(neighbours[index])] += digits[index]


@inlined
def join(board: Board, cell: int, side: int) -> int:
    """Join a new stone to the chains around it, and return the marks of the whole."""
    graph = board.graph
    root = find(board.parent, cell)
    reach = graph.marks[at(side), at(cell)] | board.reach[at(root)]
    for index in range(graph.degree[at(cell)]):
        other = graph.neighbours[at(cell), index]
        if board.owner[at(other)] == side + 1:
            other = find(board.parent, other)
            reach |= board.reach[at(other)]
            board.parent[at(root)] = root = other
    board.reach[at(root)] = reach
    return int(reach)


@inner
def play(board: Board, cell: int, side: int) -> None:
    put(board, cell, side)
    update_codes(board, cell, side)
    join(board, cell, side)


@compiled
def _set_up(board: Board, stones: Ints) -> None:
    """Fill an empty board from rows of (cell, side)."""
    for row in range(len(stones)):
        play(board, stones[row, 0], stones[row, 1])


def compiled_board(position: StonesPosition) -> Board:
    board = new_board(graph_of(position.game, position.board, "maxi" in position.flags))
    stones = [
        (cell, side) for side in (0, 1) for cell in position.board.numbers(position.stones[side])
    ]
    _set_up(board, np.array(stones, int).reshape(-1, 2))
    return board


def last_cell(position: StonesPosition) -> int:
    """Where the last stone was played. With none, any cell will do."""
    return next(iter(position.board.numbers(position.last_space)), 0)


@inner
def key_of(board: Board, side: int) -> int:
    keys = board.graph.keys
    key = keys[board.graph.cells, side]
    for cell in range(board.graph.cells):
        key ^= keys[cell, at(board.owner[cell])]
    return int(key)


@inner
def winner(board: Board) -> int:
    """The side that has a chain with all the marks that it needs, or -1."""
    for cell in range(board.graph.cells):
        if board.graph.wins[at(board.reach[cell])]:
            return int(board.owner[cell] - 1)
    return -1


@inlined
def _fills_ring(board: Board, cell: int, side: int, inside: int) -> bool:
    """Whether a stone on `cell` would be the last of six around `inside`."""
    for index in range(6):
        other = board.graph.neighbours[inside, index]
        if other != cell and board.owner[other] != side + 1:
            return False
    return True


@inlined
def closes_ring(board: Board, cell: int, side: int) -> bool:
    """Whether a stone here would touch one chain from two sides, or shut in a stone of its own."""
    own = 0
    for index in range(6):
        own |= (board.owner[at(board.graph.neighbours[at(cell), index])] == side + 1) << index
    before, after = own << 1 | own >> 5, own >> 1 | own << 5
    starts, middles = own & ~before, own & before & after
    if not starts & (starts - 1) and not middles:
        return False
    first = second = -1
    for index in range(6):
        other = board.graph.neighbours[cell, index]
        if starts >> index & 1:
            root = find(board.parent, other)
            if root in (first, second):
                return True
            first, second = root, first
        elif middles >> index & 1 and _fills_ring(board, cell, side, other):
            return True
    return False


@inlined
def _connects(board: Board, cell: int, side: int) -> bool:
    """Whether a stone here would make a chain with all the marks that it needs."""
    graph = board.graph
    reach = graph.marks[at(side), at(cell)]
    for index in range(graph.degree[at(cell)]):
        other = graph.neighbours[at(cell), index]
        if board.owner[at(other)] == side + 1:
            reach |= board.reach[at(find(board.parent, other))]
    return bool(graph.wins[reach])


@inlined
def saves_bridge(board: Board, row: int, side: int) -> bool:
    """Whether this side has both ends of a bridge, and its spare cell is empty."""
    bridge, owner = board.graph.bridges.rows[at(row)], board.owner
    return bool(
        (owner[at(bridge[0])] == side + 1)
        & (owner[at(bridge[1])] == side + 1)
        & (owner[at(bridge[2])] == 0)
    )


@inner
def has_connected(board: Board, side: int) -> bool:
    """Whether this side has won, by a flood that needs no chains and uses up `board.parent`."""
    graph, unseen, stack = board.graph, board.parent, board.scratch
    for cell in range(graph.cells):
        unseen[cell] = board.owner[cell] == side + 1
    unseen[graph.cells + OFF_BOARD] = 0
    marks = graph.marks[at(side)]
    for start in range(graph.cells):
        if marks[start] & unseen[start]:  # every winning chain has the first mark
            stack[0], unseen[start], height, reach = start, 0, 1, 0
            while height:
                height -= 1
                cell = stack[at(height)]
                reach |= marks[at(cell)]
                for index in range(graph.degree[at(cell)]):
                    other = stack[at(height)] = graph.neighbours[at(cell), index]
                    height += unseen[at(other)]
                    unseen[at(other)] = 0
            if graph.wins[reach]:
                return True
    return False


@inner
def winning_cell(board: Board, side: int) -> int:
    """A cell where this side wins at once, or -1."""
    for cell in board.empty[: board.left[0]]:
        if _connects(board, cell, side) or (board.graph.rings and closes_ring(board, cell, side)):
            return int(cell)
    return -1


@inner
def star_lead(board: Board, side: int) -> int:
    """This side's points less the other's."""
    graph, touched = board.graph, board.scratch
    for cell in range(graph.cells):
        touched[cell] = 0
    for border in range(len(graph.borders)):
        one = find(board.parent, graph.borders[border, 0])
        other = find(board.parent, graph.borders[border, 1])
        touched[one] += 1
        touched[other] += one != other
    own = rival = 0
    for cell in range(graph.cells):
        points = touched[cell] - 2
        if points > 0 and board.owner[cell] == side + 1:
            own = max(own, points) if graph.best_chain_only else own + points
        elif points > 0 and board.owner[cell]:
            rival = max(rival, points) if graph.best_chain_only else rival + points
    return own - rival
