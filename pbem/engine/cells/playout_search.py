"""The search of Y, Havannah and Star, by playouts."""

from random import Random
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import (
    Board,
    compiled_board,
    last_cell,
    new_board,
    play,
    reset,
    winning_cell,
)
from pbem.engine.cells.connections import BITS, Connections, carrier_bits, room_for_connections
from pbem.engine.cells.features import Patterns, list_moves, load_patterns
from pbem.engine.cells.havannah_encoding import Encoder, judge_havannah, new_encoder
from pbem.engine.cells.inferior import fill_in
from pbem.engine.cells.knowledge import examine
from pbem.engine.cells.playout import Policy, learn_replies, new_policy, play_out
from pbem.engine.cells.styles import STYLES, Style
from pbem.engine.cells.tree import (
    ALL,
    NODES,
    ROOT,
    WINNING,
    Tree,
    add_opinion,
    back_up,
    descend,
    expand,
    narrow,
    new_tree,
)
from pbem.engine.compiled import Floats, Ints, Words, compiled, inner
from pbem.engine.network import Weights, load_weights
from pbem.engine.references import by_reference
from pbem.engine.search import LOST, OPEN, WON, Candidate, Search
from pbem.rules.stones import StonesPosition

LEAST_NODES, NODES_A_PLAYOUT = 4_000, 50
FILLS = 500_000
VISITS_TO_OPEN = 9
PRIOR_SHARPNESS = 1.1
END = -1
NOTHING_FILLED = 1


@by_reference
class Examiner(NamedTuple):
    """For the closer look at a node of Y that has had many visits."""

    found: tuple[Connections, Connections]
    bits: Ints
    zones: Words
    fills: Ints
    """How much of it is in use; then, from each node's note to an END, the dead and captured cells
    that are filled there, as twice the cell plus the side."""


@inner
def _open_leaf(tree: Tree, node: int, board: Board, last: int, side: int, prior: Floats) -> None:
    cell, coverage = winning_cell(board, side), WINNING
    if cell < 0:
        cell, coverage = winning_cell(board, 1 - side), ALL
    count = 1
    if cell < 0:
        count = list_moves(board, last, side, prior, tree.offered, tree.weights)
    else:
        tree.offered[0], tree.weights[0] = cell, 1
    expand(tree, node, count, coverage, 1 - (tree.wins[node] + 2) / (tree.visits[node] + 4))


@inner
def _examine_node(tree: Tree, depth: int, board: Board, side: int, examiner: Examiner) -> None:
    """Prove the node by connections, or else fill in the board and drop the needless moves."""
    found, bits, zones, fills = examiner.found, examiner.bits, examiner.zones, examiner.fills
    node, before, count = tree.path[depth], board.left[0], 0
    tree.note[node] = NOTHING_FILLED
    if fills[0] + before >= len(fills):
        return
    fill_in(board, board.graph.cells - before, side, bits, zones)
    for child in range(tree.first_child[node], tree.first_child[node] + tree.children[node]):
        tree.offered[count], tree.weights[count] = tree.move[child], tree.prior[child]
        count += board.owner[tree.move[child]] == 0
    count = examine(found, board, bits, side, tree.offered, tree.weights, count, zones[0, 0])
    if count > 0:
        narrow(tree, node, count)
        tree.note[node] = fills[0]
        for cell in board.empty[board.left[0] : before]:
            fills[fills[0]] = 2 * cell + board.owner[cell] - 1
            fills[0] += 1
        fills[fills[0]] = END
        fills[0] += 1
    elif node != ROOT:  # the root needs a move, which its children's proofs will give
        tree.proof[node] = LOST if count else WON


@inner
def _judge_node(tree: Tree, depth: int, board: Board, side: int, encoder: Encoder) -> None:
    """Connections prove nothing in a race, so in Havannah only the network has a say."""
    node = tree.path[depth]
    first, count = tree.first_child[node], tree.children[node]
    tree.note[node] = NOTHING_FILLED
    moves, priors = tree.move[first : first + count], tree.prior[first : first + count]
    add_opinion(tree, depth, judge_havannah(encoder, board, side, moves, priors))


@compiled
def _simulate(
    tree: Tree,
    root: Board,
    board: Board,
    before: int,
    mover: int,
    prior: Floats,
    policy: Policy,
    examiner: Examiner | None,
    encoder: Encoder | None,
    count: int,
) -> None:
    """It is compiled for each game by itself, without the code for what is None."""
    for _ in range(count):
        reset(board, root)
        depth, last, side = descend(tree), before, mover
        for level in range(depth + 1):
            if level:
                last = int(tree.move[tree.path[level]])
                play(board, last, side)
                side = 1 - side
            if examiner is not None:
                place = max(tree.note[tree.path[level]], NOTHING_FILLED)
                while examiner.fills[place] != END:
                    play(board, examiner.fills[place] >> 1, examiner.fills[place] & 1)
                    place += 1
        leaf, value = tree.path[depth], 0.5
        forced = depth == 0 or tree.children[tree.path[depth - 1]] == 1
        if board.graph.rings and not forced:
            # Playouts overlook threats, and in Havannah a run of them often decides.
            forced = winning_cell(board, 1 - side) >= 0
        if tree.proof[leaf] == OPEN and not tree.children[leaf]:
            if forced or tree.visits[leaf] >= min(VISITS_TO_OPEN, tree.tuning.examine_after):
                _open_leaf(tree, leaf, board, last, side, prior)
        elif tree.proof[leaf] == OPEN:
            if encoder is not None:
                _judge_node(tree, depth, board, side, encoder)
            if examiner is not None:
                _examine_node(tree, depth, board, side, examiner)
        if tree.proof[leaf] == OPEN:
            value = play_out(board, last, side, policy)
            if value != 0.5 and policy.recall:
                learn_replies(board, root.left[0], side if value else 1 - side, policy)
        back_up(tree, depth, value, side, board.owner)


def _new_examiner(root: Board) -> Examiner:
    zones, fills = np.zeros((2, 2, BITS // 64), np.int64), np.zeros(FILLS, np.int32)
    fills[0], fills[NOTHING_FILLED] = NOTHING_FILLED + 1, END
    return Examiner(room_for_connections(root.graph.cells), carrier_bits(root), zones, fills)


class PlayoutSearch(Search):
    def __init__(
        self,
        position: StonesPosition,
        playouts: float,
        rng: Random,
        patterns: Patterns | None = None,
        style: Style | None = None,
        weights: Weights | None = None,
    ) -> None:
        game = position.game.name
        patterns, style = patterns or load_patterns(game), style or STYLES[game]
        self._root, self._last = compiled_board(position), last_cell(position)
        graph, nodes = self._root.graph, min(NODES, LEAST_NODES + NODES_A_PLAYOUT * playouts)
        self.tree = new_tree(int(nodes), graph.cells, style.tuning)
        self._names, self._side = position.board.names, position.side
        self._board, self._prior = new_board(graph), PRIOR_SHARPNESS * patterns.prior
        self._policy = new_policy(graph, patterns.playout, style, rng.getrandbits(64))
        self._examiner = _new_examiner(self._root) if game == "y" else None
        self.encoder = new_encoder(graph, weights or load_weights(game)) if graph.rings else None
        if self.encoder:
            self.optimism = 0.05

    def simulate(self, count: int) -> None:
        start = self._root, self._board, self._last, self._side
        _simulate(self.tree, *start, self._prior, self._policy, self._examiner, self.encoder, count)

    def name(self, move: int) -> str:
        return self._names[move][0]

    @property
    def is_settled(self) -> bool:
        return bool(self.tree.proof[ROOT] or self.tree.children[ROOT] < 2)

    def candidates(self) -> list[Candidate]:
        tree = self.tree
        first = tree.first_child[ROOT]
        children = sorted(
            range(first, first + tree.children[ROOT]),
            key=lambda node: (tree.proof[node], tree.visits[node], tree.prior[node]),
            reverse=True,
        )
        return [
            Candidate(
                self.name(tree.move[node]),
                float(tree.prior[node]),
                float(tree.visits[node]),
                float(tree.wins[node] / max(tree.visits[node], 1)),
                int(tree.proof[node]),
            )
            for node in children
        ]
