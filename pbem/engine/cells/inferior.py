"""Cells that need no search, in a game that one side always wins by connecting.

A *dead* cell matters to no chain: its neighbours are joined without it. Two cells are *captured*
by a side if its stone on either makes the other dead. A move is *vulnerable* if one reply makes it
dead; a side that can win has a winning move that is not.
"""

from pbem.engine.cells.board import Board, play
from pbem.engine.compiled import Ints, Words, inlined, inner, lowest_bit
from pbem.engine.proofs import SINGLES, mark


@inlined
def _surroundings(board: Board, cell: int) -> tuple[int, int]:
    """As bits of `Graph.touching`: what the first side has around a cell, and what it could use."""
    graph = board.graph
    edges = graph.marks[0, cell] << graph.degree[cell]
    own, usable = edges if graph.edges == 2 else 0, edges
    for index in range(graph.degree[cell]):
        owner = board.owner[graph.neighbours[cell, index]]
        own |= (owner == 1) << index
        usable |= (owner <= 1) << index
    return own, usable


@inner
def _is_dead(touching: Words, own: int, usable: int) -> bool:
    """Whether all that the first side could use is joined. The cell is then no use to either."""
    rest = usable
    while rest:
        seen, spread = touching[lowest_bit(rest)], 0
        while seen & own & ~spread:
            index = lowest_bit(seen & own & ~spread)
            seen, spread = seen | touching[index], spread | 1 << index
        if usable & ~seen:
            return False
        rest &= rest - 1
    return True


@inner
def killers(board: Board, cell: int, side: int) -> int:
    """A bit for each empty neighbour where this side's stone would make the cell dead."""
    graph, found = board.graph, 0
    if graph.degree[cell] + graph.edges > graph.touching.shape[1]:
        return 0
    own, usable = _surroundings(board, cell)
    for index in range(graph.degree[cell]):
        if not board.owner[graph.neighbours[cell, index]]:
            stone = 1 << index
            after = (own, usable & ~stone) if side else (own | stone, usable)
            found |= stone if _is_dead(graph.touching[cell], after[0], after[1]) else 0
    return found


@inner
def _captured_with(board: Board, cell: int, side: int) -> int:
    """The neighbour that this side has captured together with the cell, or -1."""
    graph, answers = board.graph, killers(board, cell, side)
    while answers:
        other = graph.neighbours[cell, lowest_bit(answers)]
        back = killers(board, other, side)
        while back:
            if graph.neighbours[other, lowest_bit(back)] == cell:
                return int(other)
            back &= back - 1
        answers &= answers - 1
    return -1


@inner
def _fill_cell(board: Board, cell: int, mover: int, bits: Ints, zones: Words) -> None:
    graph = board.graph
    if graph.degree[cell] + graph.edges > graph.touching.shape[1]:
        return
    own, usable = _surroundings(board, cell)
    if _is_dead(graph.touching[cell], own, usable):
        play(board, cell, 0)
        return
    for side in range(2):
        other = _captured_with(board, cell, side)
        if other >= 0:
            play(board, cell, side)
            play(board, other, side)
            mark(zones[side ^ mover, SINGLES], bits[cell])
            mark(zones[side ^ mover, SINGLES], bits[other])
            return


@inner
def fill_in(board: Board, news: int, mover: int, bits: Ints, zones: Words) -> None:
    """Fill the cells that the latest `news` stones made dead or captured. The winner is the same.

    Captured cells are marked in `zones`, the mover's in the first.
    """
    graph, place = board.graph, board.left[0] + news
    while place > board.left[0]:
        place -= 1
        stone = board.empty[place]
        for cell in graph.neighbours[stone, : graph.degree[stone]]:
            if not board.owner[cell]:
                _fill_cell(board, cell, mover, bits, zones)
