"""Playing a game of stones to its end: saved bridges, replies that won, and else by patterns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbem.engine.cells.board import (
    Board,
    closes_ring,
    has_connected,
    join,
    put,
    saves_bridge,
    star_lead,
    update_codes,
)
from pbem.engine.cells.features import BESIDE_LAST, PATTERN
from pbem.engine.cells.graph import OFF_BOARD, Graph
from pbem.engine.cells.styles import Style
from pbem.engine.compiled import Floats, Ints, at, inlined, inner
from pbem.engine.references import by_reference

Dice = NDArray[np.uint64]
"""One number: the state of a random generator."""
MOST_BROKEN = 8
LEAST_CHANCE = 0.05
FARTHEST_REPLY = 2
RINGS_COUNT = 0.75
"""For this part of a playout only, since random play makes far more rings than real play."""


@by_reference
class Policy(NamedTuple):
    anywhere: Floats
    """By side and code: the chance that a cell picked at random is played."""
    beside_last: Floats
    """The weight, on that scale, that is added for a neighbour of the last move."""
    replies: Ints
    """By side and last move: the reply that won with it, or the cell off the board."""
    recall: float
    dice: Dice


def new_policy(graph: Graph, weights: Floats, style: Style, seed: int) -> Policy:
    appeal = weights[PATTERN + graph.patterns]
    anywhere = np.exp(style.pattern_power * appeal).clip(LEAST_CHANCE, 1)
    beside_last = np.exp(appeal + weights[BESIDE_LAST + graph.patterns]) - anywhere
    return Policy(
        anywhere,
        (style.locality * beside_last).clip(0),
        replies=np.full((2, graph.cells), graph.cells + OFF_BOARD, np.int32),
        recall=float(style.recall),
        dice=np.array([seed], np.uint64),
    )


@inlined
def roll(dice: Dice, limit: float) -> float:
    """A number from 0 to below `limit`, by Knuth's 64-bit linear congruential generator."""
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(dice[0] >> np.uint64(33)) * (limit / 2**31))


@inlined
def _saved_bridge(board: Board, last: int, side: int, dice: Dice) -> int:
    """The spare cell of one of the bridges that the last stone broke into, or -1."""
    bridges, broken, found = board.graph.bridges, board.scratch, 0
    for row in range(bridges.start[at(last)], bridges.start[at(last + 1)]):
        broken[at(found)] = row
        found = min(found + saves_bridge(board, row, side), MOST_BROKEN)
    return int(bridges.rows[at(broken[at(int(roll(dice, found)))]), 2]) if found else -1


@inlined
def _by_pattern(board: Board, last: int, side: int, policy: Policy) -> int:
    neighbours, degree = board.graph.neighbours[at(last)], board.graph.degree[at(last)]
    anywhere, beside_last = policy.anywhere[at(side)], policy.beside_last[at(side)]
    nearby, left = np.float32(0), board.left[0]
    for index in range(degree):
        other = at(neighbours[index])
        nearby += beside_last[at(board.code[other])] * np.float32(board.owner[other] == 0)
    while True:
        spot = roll(policy.dice, left + np.float64(nearby))
        if spot < left:
            cell = board.empty[at(int(spot))]
            if spot - int(spot) < anywhere[at(board.code[at(cell)])]:
                return int(cell)
            continue
        for index in range(degree):
            other = at(neighbours[index])
            spot -= beside_last[at(board.code[other])] * np.float32(board.owner[other] == 0)
            if spot < left:
                return int(neighbours[index])


@inlined
def _next_cell(board: Board, last: int, side: int, policy: Policy) -> int:
    spare = _saved_bridge(board, last, side, policy.dice)
    if spare >= 0:
        return spare
    reply = policy.replies[at(side), at(last)]
    if (board.owner[at(reply)] == 0) & (roll(policy.dice, 1) < policy.recall):
        return int(reply)
    return _by_pattern(board, last, side, policy)


@inner
def play_out(board: Board, last: int, mover: int, policy: Policy) -> float:
    """The result for `mover`: 0, a half or 1. `last` is the cell played before.

    Only Havannah is a race. The other games can be judged once, when the board is full.
    """
    graph, side, played = board.graph, mover, board.empty[: board.left[0]]
    rings_until = board.left[0] * (1 - RINGS_COUNT)
    while board.left[0]:
        last = _next_cell(board, last, side, policy)
        ring = graph.rings and board.left[0] > rings_until and closes_ring(board, last, side)
        put(board, last, side)
        update_codes(board, last, side)
        if ring or (graph.rings and graph.wins[at(join(board, last, side))]):
            return 1.0 if side == mover else 0.0
        side = 1 - side
    if graph.rings:
        return 0.5
    if len(graph.borders) == 0:
        return 1.0 if has_connected(board, mover) else 0.0
    for stone in played:
        join(board, stone, board.owner[at(stone)] - 1)
    return float(0.5 + 0.5 * np.sign(star_lead(board, mover)))


@inner
def learn_replies(board: Board, empty_before: int, winner: int, policy: Policy) -> None:
    """After a playout: remember the winner's nearby replies, and forget the loser's."""
    graph = board.graph
    for place in range(board.left[0], empty_before - 1):
        reply, last = board.empty[at(place)], board.empty[at(place + 1)]
        side = board.owner[at(reply)] - 1
        known = policy.replies[at(side), at(last)]
        kept = graph.cells + OFF_BOARD if known == reply else known
        near = graph.distance[at(last), at(reply)] <= FARTHEST_REPLY
        policy.replies[at(side), at(last)] = reply if (side == winner) & near else kept
