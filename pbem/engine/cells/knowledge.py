"""What connections and inferior cells say about the moves of Hex, Y and Random Links."""

from pbem.engine.cells.board import Board
from pbem.engine.cells.connections import FULL, SEMI, Connections, connect, has_win, must_play
from pbem.engine.cells.inferior import killers
from pbem.engine.compiled import Floats, Ints, Words, inner, lowest_bit
from pbem.engine.proofs import mark

MOVER_WINS = -1


@inner
def examine(
    found: tuple[Connections, Connections],
    board: Board,
    bits: Ints,
    side: int,
    moves: Ints,
    weights: Floats,
    count: int,
    zone: Words,
) -> int:
    """Of `count` moves keep those that need a search. Return their number, or MOVER_WINS.

    If the side to move can win, one of them does. `zone` gets the cells that this rests on.
    """
    connect(found[1], board, bits, 1 - side, FULL)
    if has_win(found[1], FULL, zone):
        return 0
    region, kept = must_play(found[1], zone), 0
    for index in range(count):
        cell = moves[index]
        if not region[bits[cell] >> 6] >> (bits[cell] & 63) & 1:
            continue
        replies = killers(board, cell, 1 - side)
        if replies:
            mark(zone, bits[board.graph.neighbours[cell, lowest_bit(replies)]])
        else:
            moves[kept], weights[kept] = cell, weights[index]
            kept += 1
    connect(found[0], board, bits, side, SEMI)
    return MOVER_WINS if has_win(found[0], SEMI, zone) else kept
