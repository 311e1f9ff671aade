"""Proofs in TwixT, which hold under the full rules.

No search could try every long move. So the *claimant* has only plain pegs and pegs that push its
own links aside, while the *defender* gets more than any long move could give: every link that
the claimant has not crossed, even across its own. A proof is then true; a failure shows nothing.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbem.engine.claims import Claim
from pbem.engine.compiled import Ints, Words, compiled, inner
from pbem.engine.network import Network, load_weights, new_network
from pbem.engine.proofs import (
    ENDLESS,
    FAILS,
    MOVER,
    NO_MOVE,
    SUCCEEDS,
    UNKNOWN,
    Guesses,
    Proofs,
    back_up,
    choose,
    expand,
    follow,
    new_proofs,
    node_of,
    settle,
)
from pbem.engine.prover import Prover
from pbem.engine.references import by_reference
from pbem.engine.twixt.board import (
    BOTH,
    DIRECTIONS,
    Board,
    compiled_board,
    hole_name,
    is_free,
    key_of,
    list_blocks,
    new_board,
    reset,
    winning_hole,
)
from pbem.engine.twixt.encoding import Encoder, judge_position, new_encoder
from pbem.engine.twixt.judge import Judge, evaluate, new_judge
from pbem.engine.twixt.long_moves import NO_PEG, could_connect, is_self_blocked, play_fully
from pbem.rules.twixt.moves import Move
from pbem.rules.twixt.position import TwixtPosition

GUESSES = Guesses(focus=0.7, first_disproof=4.0)
UNLIKELY = 9.0
"""The claimant tries no move whose appeal is this far below the best one's."""
LONG_APPEAL = -4.0
PASS_APPEAL = 1.4
"""The answer to a pass comes first, as it shows which of the defender's moves matter."""


@by_reference
class Tools(NamedTuple):
    network: Network
    encoder: Encoder
    judge: Judge


_is_self_blocked, _play_fully = compiled(is_self_blocked), compiled(play_fully)


@inner
def _turns_left(board: Board, side: int) -> int:
    """How many more pegs this side can place, wherever the other puts its own."""
    border = total = 0
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side):
            border, total = border + (board.grid.border[side, hole] != 0), total + 1
    return max(border, (total + 1) // 2)


@inner
def _offer_defences(proofs: Proofs, board: Board, side: int, judge: Judge, best: float) -> int:
    """Every free hole, and a pass."""
    proofs.offered[0], proofs.appeal[0], count = NO_PEG, best + PASS_APPEAL, 1
    for hole in range(board.grid.start, board.grid.stop):
        proofs.offered[count], proofs.appeal[count] = hole, judge.appeal[hole]
        count += is_free(board, hole, side)
    return count


@inner
def _offer_attacks(proofs: Proofs, board: Board, side: int, tools: Tools, best: float) -> int:
    threat, appeal, count = winning_hole(board, 1 - side), tools.judge.appeal, 0
    if threat:
        count = list_blocks(board, side, threat, proofs.offered)
    else:
        for hole in range(board.grid.start, board.grid.stop):
            proofs.offered[count] = hole
            count += tools.encoder.node_of[hole] >= 0 and appeal[hole] > best - UNLIKELY
    for index in range(count):
        proofs.appeal[index] = appeal[proofs.offered[index]]
    for hole in range(board.grid.start, board.grid.stop):
        if is_free(board, hole, side) and is_self_blocked(board, hole, side):
            proofs.offered[count], proofs.appeal[count] = (
                hole + len(board.owner),
                best + LONG_APPEAL,
            )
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
    proofs: Proofs, node: int, board: Board, side: int, claimant: int, draws: bool, tools: Tools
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
        proofs.offered[0], proofs.appeal[0] = win, 0
        expand(proofs, node, 1, 1.0, 0)
    else:
        network, encoder, judge = tools.network, tools.encoder, tools.judge
        chance = judge_position(network, encoder, board, side, judge, evaluate(board, side, judge))
        best = network.appeal[0]
        for index in range(encoder.encoding.size[0]):
            if not board.owner[encoder.places[0, index]]:
                best = max(best, network.appeal[index])
        if side == claimant:
            count, prunes_below = _offer_attacks(proofs, board, side, tools, best), 0
        else:
            # A defender that runs out of holes has a draw, so a win must come before that.
            prunes_below = ENDLESS if draws else 2 * turns
            count = _offer_defences(proofs, board, side, judge, best)
        expand(proofs, node, count, chance, prunes_below)


@compiled
def _grow(
    proofs: Proofs,
    root: Board,
    board: Board,
    tools: Tools,
    mover: int,
    claimant: int,
    draws: bool,
    leaves: int,
) -> int:
    claim_key = root.grid.keys[1, 2 * claimant + draws]
    top = node_of(proofs, key_of(root, mover) ^ claim_key)
    while leaves and proofs.nodes[top]["result"] == UNKNOWN:
        reset(board, root)
        node, depth, side = top, 0, mover
        while proofs.nodes[node]["count"]:
            move = choose(proofs, node, depth)
            play_fully(board, move, side, proofs.steps[depth, MOVER])
            side = 1 - side
            node = follow(proofs, depth, key_of(board, side) ^ claim_key)
            depth += 1
        if proofs.nodes[node]["result"] == UNKNOWN:
            _open_leaf(proofs, node, board, side, claimant, draws, tools)
        back_up(proofs, depth)
        leaves -= 1
    return top


@lru_cache(maxsize=8)
def _tables(holes: int, steps: tuple[int, ...]) -> tuple[Ints, Words]:
    """By move: its bit and its partners."""
    partners = np.zeros((2 * holes, 64 * (holes // 64 + 1)), bool)
    for step in steps:
        partners[:holes] |= np.eye(holes, partners.shape[1], step, bool)
        partners[:holes] |= np.eye(holes, partners.shape[1], -step, bool)
    return (
        np.arange(2 * holes, dtype=np.int32) % holes,
        np.packbits(partners, axis=1, bitorder="little").view("<i8"),
    )


class TwixtProver(Prover[TwixtPosition]):
    exact = False

    def __init__(self, position: TwixtPosition) -> None:
        root = compiled_board(position)
        bit, partners = _tables(len(root.owner), root.grid.steps)
        self.proofs = new_proofs(bit, partners, GUESSES)
        encoder = new_encoder(root)
        self._tools = Tools(
            new_network(load_weights("twixt"), len(encoder.near)), encoder, new_judge(root)
        )

    def moves(self, position: TwixtPosition) -> list[str]:
        """Each peg, and also its long move where that would make links that the peg does not."""
        board = compiled_board(position)
        holes = np.flatnonzero((board.owner == 0) & (board.grid.allowed[position.side] != 0))
        blocked = [hole for hole in holes.tolist() if _is_self_blocked(board, hole, position.side)]
        long_moves = (self._name(position, hole + len(board.owner)) for hole in blocked)
        return [*position.legal_moves(), *long_moves]

    def _grow(self, position: TwixtPosition, claim: Claim, leaves: int) -> int:
        root = compiled_board(position, crossing_side=1 - claim.side)
        board = new_board(root.grid.columns, root.grid.rows, root.grid.own_links_cross)
        aim = position.side, claim.side, claim.draw_suffices
        return _grow(self.proofs, root, board, self._tools, *aim, leaves)

    def _name(self, position: TwixtPosition, move: int) -> str:
        board, side = compiled_board(position), position.side
        _play_fully(board, move, side, self.proofs.steps[0, MOVER])

        def name(hole: int) -> str:
            return hole_name(board.grid, hole % len(board.owner))

        links = 0
        for direction, upper in np.argwhere(board.links == side + 1).tolist():
            ends = name(upper), name(upper + board.grid.steps[direction])
            left_first = ends if DIRECTIONS[direction][0] > 0 else ends[::-1]
            links |= 1 << position.board.link_index["".join(left_first)]
        before = position.link_masks[side]
        wanted = Move(name(move), removed=before & ~links, added=links & ~before)
        return position.play(wanted.text(position.board)).last_move
