"""The search of a position in a game of stones."""

from random import Random
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board, new_board, play, reset, set_up, winning_cell
from pbem.engine.cells.connections import BITS, Connections, carrier_bits, room_for_connections
from pbem.engine.cells.features import WEIGHTS_FOLDER, Weights, list_moves, load_weights
from pbem.engine.cells.graph import graph_of
from pbem.engine.cells.havannah_sketch import Workspace, describe_havannah, new_workspace
from pbem.engine.cells.inferior import fill_in
from pbem.engine.cells.knowledge import examine
from pbem.engine.cells.playout import Policy, learn_replies, new_policy, play_out
from pbem.engine.cells.sketch import Sketch, describe, judge, new_sketch
from pbem.engine.cells.styles import STYLES, Style
from pbem.engine.compiled import Floats, Ints, Words, compiled, inner
from pbem.engine.network import load_network
from pbem.engine.search import TreeSearch
from pbem.engine.tree import (
    ALL,
    LOST,
    NODES,
    OPEN,
    ROOT,
    WINNING,
    WON,
    Tree,
    add_opinion,
    back_up,
    descend,
    expand,
    narrow,
    new_tree,
)
from pbem.rules.stones import StonesPosition

FILLS = 500_000
VISITS_TO_OPEN = 9
PRIOR_SHARPNESS = 1.1
END = -1
NOTHING_FILLED = 1


class Examiner(NamedTuple):
    """For the closer look at a node that has had many visits."""

    found: tuple[Connections, Connections]
    sketch: Sketch
    workspace: Workspace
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
    found, sketch, _, bits, zones, fills = examiner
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
        if len(sketch.network.weights):
            describe(sketch, found, board, bits, side)
            add_opinion(tree, depth, judge(sketch, tree.offered[:count], tree.weights))
        narrow(tree, node, count)
        tree.note[node] = fills[0]
        for cell in board.empty[board.left[0] : before]:
            fills[fills[0]] = 2 * cell + board.owner[cell] - 1
            fills[0] += 1
        fills[fills[0]] = END
        fills[0] += 1
    elif node != ROOT:  # the root needs a move, which its children's proofs will give
        tree.proof[node] = LOST if count else WON
        add_opinion(tree, depth, 1.0 if count else 0.0)


@inner
def _judge_havannah(tree: Tree, depth: int, board: Board, side: int, examiner: Examiner) -> None:
    """Connections prove nothing in a race, so here only the network has a say."""
    node = tree.path[depth]
    first, count = tree.first_child[node], tree.children[node]
    tree.note[node] = NOTHING_FILLED
    moves, priors = tree.move[first : first + count], tree.prior[first : first + count]
    describe_havannah(examiner.sketch, board, examiner.workspace, side)
    add_opinion(tree, depth, judge(examiner.sketch, moves, priors))
    total = priors.sum()
    for index in range(count):
        priors[index] /= total


@compiled
def _simulate(
    tree: Tree,
    root: Board,
    board: Board,
    before: int,
    mover: int,
    prior: Floats,
    policy: Policy,
    examiner: Examiner,
    count: int,
) -> None:
    for _ in range(count):
        reset(board, root)
        depth, last, side = descend(tree), before, mover
        for level in range(depth + 1):
            if level:
                last = int(tree.move[tree.path[level]])
                play(board, last, side)
                side = 1 - side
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
        elif tree.proof[leaf] == OPEN and board.graph.rings:
            _judge_havannah(tree, depth, board, side, examiner)
        elif tree.proof[leaf] == OPEN:
            _examine_node(tree, depth, board, side, examiner)
        if tree.proof[leaf] == OPEN:
            value = play_out(board, last, side, policy)
            if value != 0.5 and policy.recall:
                learn_replies(board, root.left[0], side if value else 1 - side, policy)
        back_up(tree, depth, value, side, board.owner)


def compiled_board(position: StonesPosition) -> Board:
    board = new_board(graph_of(position.game, position.board, "maxi" in position.flags))
    stones = [
        (cell, side) for side in (0, 1) for cell in position.board.numbers(position.stones[side])
    ]
    set_up(board, np.array(stones, int).reshape(-1, 2))
    return board


def last_cell(position: StonesPosition) -> int:
    """Where the last stone was played. With none, any cell will do."""
    return next(iter(position.board.numbers(position.last_space)), 0)


class CellSearch(TreeSearch):
    def __init__(
        self,
        position: StonesPosition,
        rng: Random,
        weights: Weights | None = None,
        style: Style | None = None,
        network: Floats | None = None,
        nodes: int = NODES,
    ) -> None:
        weights = weights or load_weights(WEIGHTS_FOLDER / f"{position.game.name}.json")
        style = style or STYLES[position.game.name]
        self._root, self._last = compiled_board(position), last_cell(position)
        graph = self._root.graph
        self.tree = new_tree(nodes, graph.cells, style.tuning)
        self._names, self._side = position.board.names, position.side
        self._board, self._prior = new_board(graph), PRIOR_SHARPNESS * weights.prior
        self._policy = new_policy(graph, weights.playout, style, rng.getrandbits(64))
        zones, fills = np.zeros((2, 2, BITS // 64), np.int64), np.zeros(FILLS, np.int32)
        fills[0], fills[NOTHING_FILLED] = NOTHING_FILLED + 1, END
        found = room_for_connections(graph.cells)
        network = load_network(WEIGHTS_FOLDER / style.network) if network is None else network
        self.sketch = new_sketch(graph, network if style.tuning.opinion_weight else network[:0])
        if style.tuning.opinion_weight:
            self.optimism = 0.05
        bits = carrier_bits(self._root)
        self._examiner = Examiner(found, self.sketch, new_workspace(graph), bits, zones, fills)

    def simulate(self, count: int) -> None:
        start = self._root, self._board, self._last, self._side
        _simulate(self.tree, *start, self._prior, self._policy, self._examiner, count)

    def name(self, move: int) -> str:
        return self._names[move][0]
