"""The floor for games that OpenSpiel lacks: UCB1 and random playouts, compiled, speaking GTP."""

import sys
import time
from random import Random

import click
import numpy as np

from pbem.engine.cells.board import (
    Board,
    closes_ring,
    compiled_board,
    join,
    new_board,
    put,
    reset,
    star_lead,
)
from pbem.engine.cells.playout import Dice, roll
from pbem.engine.cells.tree import ALL, ROOT, Tree, Tuning, expand, new_tree
from pbem.engine.compiled import compiled, inner
from pbem.engine.prospects import should_pass
from pbem.engine.protocol import serve
from pbem.engine.session import Session
from pbem.engine.terms import Terms
from pbem.rules.catalog import game_named
from pbem.rules.notation import PASS
from pbem.rules.stones import StonesPosition
from pbem.rules.turns import TurnPosition

EXPLORATION = 0.7
NODES = 8_000_000
BATCH = 200


@inner
def _choose_child(tree: Tree, node: int) -> int:
    first = tree.first_child[node]
    best, best_score = first, -1.0
    urge = EXPLORATION * np.sqrt(np.log(tree.visits[node] + 1))
    for child in range(first, first + tree.children[node]):
        if not tree.visits[child]:
            return child
        score = tree.wins[child] / tree.visits[child] + urge / np.sqrt(tree.visits[child])
        if score > best_score:
            best, best_score = child, score
    return int(best)


@inner
def _open_leaf(tree: Tree, node: int, board: Board, dice: Dice) -> None:
    for index in range(board.left[0]):
        other = int(roll(dice, index + 1))
        tree.offered[index], tree.weights[index] = tree.offered[other], 1
        tree.offered[other] = board.empty[index]
    expand(tree, node, board.left[0], ALL, 0.5)


@compiled
def _simulate(tree: Tree, root: Board, board: Board, mover: int, dice: Dice, count: int) -> None:
    for _ in range(count):
        reset(board, root)
        depth, side, won, in_tree = 0, mover, False, True
        while board.left[0] and not won:
            node = tree.path[depth]
            if in_tree and not tree.children[node] and tree.visits[node]:
                _open_leaf(tree, node, board, dice)
            in_tree = in_tree and tree.children[node] > 0
            if in_tree:
                depth += 1
                tree.path[depth] = _choose_child(tree, node)
            cell = (
                tree.move[tree.path[depth]]
                if in_tree
                else board.empty[int(roll(dice, board.left[0]))]
            )
            ring = board.graph.rings and closes_ring(board, cell, side)
            put(board, cell, side)
            won = board.graph.wins[join(board, cell, side)] != 0 or ring
            side = 1 - side
        lead = (1 if side != mover else -1) if won else star_lead(board, mover)
        value = 0.5 + 0.5 * np.sign(lead)
        for level in range(depth + 1):
            tree.visits[tree.path[level]] += 1
            tree.wins[tree.path[level]] += value if level % 2 else 1 - value


class PlainUct:
    def prepare(self, position: TurnPosition, level: int) -> None:
        self.choose(position, Terms(seconds=0))

    def choose(self, position: TurnPosition, terms: Terms) -> str:
        deadline = time.monotonic() + terms.seconds
        if not isinstance(position, StonesPosition):
            raise ValueError(f"plain UCT does not play {position.game.title}")
        if should_pass(position):
            return PASS
        root = compiled_board(position)
        tree, board = new_tree(NODES, root.graph.cells, Tuning(0, 0, 0, 0)), new_board(root.graph)
        dice = np.array([Random().getrandbits(64)], np.uint64)
        while not tree.visits[ROOT] or time.monotonic() < deadline:
            _simulate(tree, root, board, position.side, dice, BATCH)
        best = 1 + int(np.argmax(tree.visits[1 : 1 + tree.children[ROOT]]))
        return position.board.names[int(tree.move[best])][0]


@click.command(help=__doc__)
@click.argument("game")
@click.option("--seconds", default=1.0, show_default=True, help="For each move.")
def main(game: str, seconds: float) -> None:
    session = Session(game_named(game), PlainUct(), seconds)
    serve(session.commands(), "plain UCT", sys.stdin.buffer, sys.stdout.buffer)


if __name__ == "__main__":
    main()
