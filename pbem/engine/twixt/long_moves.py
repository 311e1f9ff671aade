"""TwixT moves that also rearrange links, and the holes from which they could be hindered."""

from pbem.engine.compiled import Words, inner
from pbem.engine.proofs import PAIRS, SINGLES, mark
from pbem.engine.twixt.board import (
    CROSSINGS,
    FAR,
    NEAR,
    Board,
    add_link,
    add_peg,
    change_link,
    join_ends,
)

NO_PEG = 0
"""A pass. Other moves are a hole, or that plus the number of holes to push own links aside."""


@inner
def _own_links_across(board: Board, hole: int, side: int, way: int, remove: bool) -> bool:
    """Whether own links, and nothing else, keep a peg here from linking in one of its ways."""
    grid, direction = board.grid, way % 4
    other = hole + grid.steps[direction] if way < 4 else hole - grid.steps[direction]
    upper, own = min(hole, other), 0
    if board.owner[other] != side + 1 or grid.own_links_cross[side]:
        return False
    for index in range(9):
        across, x, y = CROSSINGS[direction, index]
        own += board.links[across, upper + y * grid.stride + x] == side + 1
    blocked = 0 < own == board.barred[side, direction, upper]
    for index in range(9 if blocked and remove else 0):
        across, x, y = CROSSINGS[direction, index]
        if board.links[across, upper + y * grid.stride + x]:
            change_link(board, upper + y * grid.stride + x, across, side, -1)
    return bool(blocked)


@inner
def is_self_blocked(board: Board, hole: int, side: int) -> bool:
    """Whether a peg here would miss a link only because of the side's own links."""
    blocked = False
    for way in range(8):
        blocked |= _own_links_across(board, hole, side, way, False)
    return blocked


@inner
def _regroup(board: Board, side: int) -> None:
    pegs = board.pegs[: board.placed[0]]
    for peg in pegs:
        if board.owner[peg] == side + 1:
            board.parent[peg], board.reach[peg] = peg, board.grid.border[side, peg]
    for peg in pegs:
        for direction in range(4):
            if board.links[direction, peg] == side + 1:
                join_ends(board, peg, direction)


@inner
def _link_if_possible(board: Board, upper: int, direction: int, side: int, zone: Words) -> None:
    grid = board.grid
    ends = board.owner[upper], board.owner[upper + grid.steps[direction]]
    if ends[0] != side + 1 or ends[1] != side + 1:
        return
    if board.links[direction, upper] or board.barred[side, direction, upper]:
        return
    for index in range(9):
        across, x, y = CROSSINGS[direction, index]
        one = upper + y * grid.stride + x
        if not board.barred[1 - side, across, one]:
            other = one + grid.steps[across]
            row = SINGLES if board.owner[one] or board.owner[other] else PAIRS
            mark(zone[row], one)
            mark(zone[row], other)
    add_link(board, upper, direction, side)


@inner
def play_fully(board: Board, move: int, side: int, zone: Words) -> None:
    """Play a move, and make every link that is then possible: the new peg's first."""
    pushes, hole = divmod(move, len(board.owner))
    if hole != NO_PEG:
        add_peg(board, hole, side)
        mark(zone[SINGLES], hole)
        if pushes:
            for way in range(8):
                _own_links_across(board, hole, side, way, pushes > 0)
            _regroup(board, side)
        for direction in range(4):
            _link_if_possible(board, hole, direction, side, zone)
            _link_if_possible(board, hole - board.grid.steps[direction], direction, side, zone)
    for peg in board.pegs[: board.placed[0]]:
        for direction in range(4 if board.owner[peg] == side + 1 else 0):
            _link_if_possible(board, peg, direction, side, zone)


@inner
def could_connect(board: Board, side: int) -> bool:
    """Whether links that nothing bars lead from border to border."""
    grid, height = board.grid, 0
    unseen, stack = board.scratch[0], board.scratch[1]
    for hole in range(grid.start, grid.stop):
        unseen[hole] = grid.border[side, hole] != NEAR
        stack[height] = hole
        height += 1 - unseen[hole]
    while height:
        height -= 1
        hole = stack[height]
        if grid.border[side, hole] == FAR:
            return True
        for way in range(8):
            other = hole + grid.steps[way % 4] * (1 if way < 4 else -1)
            if not board.barred[side, way % 4, min(hole, other)] and unseen[other]:
                stack[height], unseen[other] = other, 0
                height += 1
    return False
