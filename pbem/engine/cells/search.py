"""The search of a position in a game of stones."""

from random import Random

import numpy as np

from pbem.engine.cells.board import Board, new_board, play, reset, set_up, winning_cell
from pbem.engine.cells.features import WEIGHTS_FOLDER, Weights, list_moves, load_weights
from pbem.engine.cells.graph import graph_of
from pbem.engine.cells.playout import Policy, learn_replies, new_policy, play_out
from pbem.engine.cells.styles import STYLES
from pbem.engine.compiled import Floats, compiled, inner
from pbem.engine.search import TreeSearch
from pbem.engine.tree import ALL, OPEN, WINNING, Tree, back_up, descend, expand, new_tree
from pbem.rules.stones import StonesPosition

NODES = 4_000_000
VISITS_TO_OPEN = 9
PRIOR_SHARPNESS = 1.1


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


@compiled
def _simulate(
    tree: Tree,
    root: Board,
    board: Board,
    before: int,
    mover: int,
    prior: Floats,
    policy: Policy,
    count: int,
) -> None:
    for _ in range(count):
        reset(board, root)
        depth, last, side = descend(tree), before, mover
        for node in tree.path[1 : depth + 1]:
            last = int(tree.move[node])
            play(board, last, side)
            side = 1 - side
        leaf, value = tree.path[depth], 0.5
        forced = depth == 0 or tree.children[tree.path[depth - 1]] == 1
        if board.graph.rings and not forced:
            # Playouts overlook threats, and in Havannah a run of them often decides.
            forced = winning_cell(board, 1 - side) >= 0
        if tree.proof[leaf] == OPEN and (forced or tree.visits[leaf] >= VISITS_TO_OPEN):
            _open_leaf(tree, leaf, board, last, side, prior)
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
        self, position: StonesPosition, rng: Random, weights: Weights | None = None
    ) -> None:
        weights = weights or load_weights(WEIGHTS_FOLDER / f"{position.game.name}.json")
        style = STYLES[position.game.name]
        self._root, self._last = compiled_board(position), last_cell(position)
        graph = self._root.graph
        self.tree = new_tree(NODES, graph.cells, style.tuning)
        self._names, self._side = position.board.names, position.side
        self._board, self._prior = new_board(graph), PRIOR_SHARPNESS * weights.prior
        self._policy = new_policy(graph, weights.playout, style, rng.getrandbits(64))

    def simulate(self, count: int) -> None:
        boards = self._root, self._board
        _simulate(self.tree, *boards, self._last, self._side, self._prior, self._policy, count)

    def name(self, move: int) -> str:
        return self._names[move][0]
