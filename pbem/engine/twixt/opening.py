"""TwixT's first peg. On a large board no search sees its worth, so it is judged on a small one."""

import math
from dataclasses import replace

from pbem.rules.notation import cell_name, cell_named
from pbem.rules.twixt.board import pegboard
from pbem.rules.twixt.position import TwixtPosition

SMALL_BOARD = 16


def _shrunk(place: int, length: int, small_length: int) -> int:
    """The lines near a border matter at any size, so they shrink less than the board does."""
    from_border = min(place, length - 1 - place) * math.sqrt(small_length / length)
    return min(math.ceil(from_border - 0.3), (small_length - 1) // 2)


def on_small_board(position: TwixtPosition) -> TwixtPosition:
    """A like position, if this one has only its first peg."""
    grid = position.board.grid
    scale = SMALL_BOARD / max(grid.columns, grid.rows)
    if scale >= 1 or position.placed != 1 or position.last is None:
        return position
    columns, rows = (max(round(scale * length), 5) for length in (grid.columns, grid.rows))
    column, row = cell_named(position.last.peg)
    peg = cell_name((_shrunk(column, grid.columns, columns), _shrunk(row, grid.rows, rows)))
    empty = replace(position, board=pegboard(columns, rows), pegs=(0, 0), side=1 - position.side)
    return replace(empty, last=None).play(peg)
