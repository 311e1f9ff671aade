"""Proofs in TwixT, which hold under the full rules.

No search could try every long move. So the *claimant* has only plain pegs and pegs that push its
own links aside, while the *defender* gets more than any long move could give: every link that
the claimant has not crossed, even across its own. A proof is then true; a failure shows nothing.
"""

from functools import lru_cache

import numpy as np

from pbem.engine.compiled import Ints, Words, compiled, inner
from pbem.engine.proofs import (
    ENDLESS,
    FAILS,
    MOVER,
    NO_MOVE,
    SUCCEEDS,
    UNKNOWN,
    Proofs,
    back_up,
    choose,
    expand,
    follow,
    new_proofs,
    node_of,
    settle,
)
from pbem.engine.prover import Claim, Prover
from pbem.engine.twixt.board import (
    BOTH,
    DIRECTIONS,
    Board,
    is_free,
    list_blocks,
    new_board,
    reset,
    winning_hole,
)
from pbem.engine.twixt.judge import Judge, evaluate, list_likely, load_weights, new_judge
from pbem.engine.twixt.long_moves import NO_PEG, could_connect, is_self_blocked, play_fully
from pbem.engine.twixt.search import compiled_board
from pbem.rules.notation import cell_name
from pbem.rules.twixt.moves import Move
from pbem.rules.twixt.position import TwixtPosition

CLAIMANT_MOVES = 16
PASS_WEIGHT = 4.0
"""The answer to a pass comes first, as it shows which of the defender's moves matter."""


@inner
def _key(board: Board, side: int, claim_key: int, keys: Words) -> int:
    key = claim_key ^ keys[0, side]
    for peg in board.pegs[: board.placed[0]]:
        key ^= keys[peg, board.owner[peg] - 1]
        for direction in range(4):
            key ^= keys[peg, 2 + direction] if board.links[direction, peg] else 0
    return int(key)


@inner
def _turns_left(board: Board, side: int) -> int:
    """How many more pegs this side can place, wherever the other puts its own."""
    border = total = 0
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side):
            border, total = border + (board.grid.border[side, hole] != 0), total + 1
    return max(border, (total + 1) // 2)


@inner
def _offer_defences(proofs: Proofs, board: Board, side: int, judge: Judge) -> int:
    """Every free hole, and a pass."""
    count = list_likely(board, side, judge, 1, proofs.offered, proofs.weights)
    best = judge.appeal[proofs.offered[0]]
    proofs.offered[0], proofs.weights[0] = NO_PEG, PASS_WEIGHT
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side):
            proofs.offered[count], proofs.weights[count] = hole, np.exp(judge.appeal[hole] - best)
            count += 1
    return count


@inner
def _offer_attacks(proofs: Proofs, board: Board, side: int, judge: Judge) -> int:
    threat = winning_hole(board, 1 - side)
    if threat:
        count = list_blocks(board, side, threat, proofs.offered)
        for index in range(count):
            proofs.weights[index] = 1
    else:
        count = list_likely(board, side, judge, CLAIMANT_MOVES, proofs.offered, proofs.weights)
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side) and is_self_blocked(board, hole, side):
            proofs.offered[count], proofs.weights[count] = hole + len(board.owner), 0.02
            count += 1
    return count


@inner
def _has_won(board: Board, side: int) -> bool:
    won = False
    for peg in board.pegs[: board.placed[0]]:
        won |= board.owner[peg] == side + 1 and board.reach[peg] == BOTH
    return won


@inner
def _open_leaf(
    proofs: Proofs, node: int, board: Board, side: int, claimant: int, draws: bool, judge: Judge
) -> None:
    holds, broken = (SUCCEEDS, FAILS) if side == claimant else (FAILS, SUCCEEDS)
    turns, win = _turns_left(board, side), winning_hole(board, side)
    if _has_won(board, claimant) or (draws and not could_connect(board, 1 - claimant)):
        settle(proofs, node, holds, 0, NO_MOVE)
    elif _has_won(board, 1 - claimant) or not (draws or could_connect(board, claimant)):
        settle(proofs, node, broken, 0, NO_MOVE)
    elif not turns:
        settle(proofs, node, holds if draws else broken, ENDLESS, NO_MOVE)
    elif win:
        proofs.offered[0], proofs.weights[0] = win, 1
        expand(proofs, node, 1, 0.01, 0)
    else:
        value = evaluate(board, side, judge)
        odds = np.sqrt((1.01 - value) / (value + 0.01))
        if side == claimant:
            expand(proofs, node, _offer_attacks(proofs, board, side, judge), odds, 0)
        else:
            # A defender that runs out of holes has a draw, so a win must come before that.
            prunes_below = ENDLESS if draws else 2 * turns
            expand(proofs, node, _offer_defences(proofs, board, side, judge), odds, prunes_below)


@compiled
def _grow(
    proofs: Proofs,
    root: Board,
    board: Board,
    judge: Judge,
    keys: Words,
    mover: int,
    claimant: int,
    draws: bool,
    leaves: int,
) -> int:
    claim_key = keys[1, 2 * claimant + draws]
    top = node_of(proofs, _key(root, mover, claim_key, keys))
    while leaves and proofs.nodes[top]["result"] == UNKNOWN:
        reset(board, root)
        node, depth, side = top, 0, mover
        while proofs.nodes[node]["count"]:
            move = choose(proofs, node, depth)
            play_fully(board, move, side, proofs.steps[depth, MOVER])
            side = 1 - side
            node = follow(proofs, depth, _key(board, side, claim_key, keys))
            depth += 1
        if proofs.nodes[node]["result"] == UNKNOWN:
            _open_leaf(proofs, node, board, side, claimant, draws, judge)
        back_up(proofs, depth)
        leaves -= 1
    return top


@lru_cache(maxsize=8)
def _tables(holes: int, steps: tuple[int, ...]) -> tuple[Ints, Words, Words]:
    """By move its bit and its partners, and by hole random numbers for its peg and links."""
    partners = np.zeros((2 * holes, 64 * (holes // 64 + 1)), bool)
    for step in steps:
        partners[:holes] |= np.eye(holes, partners.shape[1], step, bool)
        partners[:holes] |= np.eye(holes, partners.shape[1], -step, bool)
    return (
        np.arange(2 * holes, dtype=np.int32) % holes,
        np.packbits(partners, axis=1, bitorder="little").view("<i8"),
        np.random.default_rng(0).integers(1 << 63, size=(holes, 6)),
    )


class TwixtProver(Prover[TwixtPosition]):
    exact = False

    def __init__(self, position: TwixtPosition) -> None:
        root = compiled_board(position)
        bit, partners, self._keys = _tables(len(root.owner), root.grid.steps)
        self.proofs = new_proofs(bit, partners)
        self._judge = new_judge(root, load_weights())

    def moves(self, position: TwixtPosition) -> list[str]:
        """Each peg, and also its long move where that would make links that the peg does not."""
        board = compiled_board(position)
        holes = np.flatnonzero((board.owner == 0) & (board.grid.allowed[position.side] != 0))
        blocked = [hole for hole in holes.tolist() if is_self_blocked(board, hole, position.side)]
        long_moves = (self._name(position, hole + len(board.owner)) for hole in blocked)
        return [*position.legal_moves(), *long_moves]

    def _grow(self, position: TwixtPosition, claim: Claim, leaves: int) -> int:
        root = compiled_board(position, crossing_side=1 - claim.side)
        board = new_board(root.grid.columns, root.grid.rows, root.grid.own_links_cross)
        aim = position.side, claim.side, claim.draw_suffices
        return _grow(self.proofs, root, board, self._judge, self._keys, *aim, leaves)

    def _name(self, position: TwixtPosition, move: int) -> str:
        board, side = compiled_board(position), position.side
        play_fully(board, move, side, self.proofs.steps[0, MOVER])

        def name(hole: int) -> str:
            row, column = divmod(hole % len(board.owner) - board.grid.start, board.grid.stride)
            return cell_name((column, row))

        links = 0
        for direction, upper in np.argwhere(board.links == side + 1).tolist():
            ends = name(upper), name(upper + board.grid.steps[direction])
            left_first = ends if DIRECTIONS[direction][0] > 0 else ends[::-1]
            links |= 1 << position.board.link_index["".join(left_first)]
        before = position.link_masks[side]
        wanted = Move(name(move), removed=before & ~links, added=links & ~before)
        return position.play(wanted.text(position.board)).last_move
