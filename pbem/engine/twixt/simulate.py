"""TwixT's part of the tree search."""

from pbem.engine.compiled import Floats, compiled, copy, inner
from pbem.engine.network import Network
from pbem.engine.tree import ALL, OPEN, SOME, WINNING, Tree, back_up, descend, expand
from pbem.engine.twixt.board import Board, list_blocks, play, reset, winning_hole
from pbem.engine.twixt.judge import Judge, evaluate, list_likely
from pbem.engine.twixt.sketch import HOLES, refine

ROOT_MOVES = 48


@inner
def _offer_moves(tree: Tree, board: Board, side: int, judge: Judge, most: int) -> tuple[int, int]:
    """Put the moves worth trying in `tree.offered`; return their number and coverage."""
    threat = winning_hole(board, 1 - side)
    if not threat:
        return list_likely(board, side, judge, most, tree.offered, tree.weights), SOME
    count = list_blocks(board, side, threat, tree.offered)
    for index in range(count):
        tree.weights[index] = 1
    # With no block, any one move stands for them all.
    return count or list_likely(board, side, judge, 1, tree.offered, tree.weights), ALL


@inner
def _open_leaf(
    tree: Tree,
    depth: int,
    board: Board,
    side: int,
    judge: Judge,
    network: Network,
    voltages: Floats,
) -> float:
    node = tree.path[depth]
    win = winning_hole(board, side)
    if win:
        tree.offered[0], tree.weights[0] = win, 1
        expand(tree, node, 1, WINNING, 1.0)
        return 1.0
    # The solver starts from the parent's voltages. Any others in that slot only make it slower.
    for each in range(2):
        if depth:
            copy(judge.circuits[each].voltage, voltages[tree.path[depth - 1] % len(voltages), each])
    value = evaluate(board, side, judge)
    for each in range(2):
        copy(voltages[node % len(voltages), each], judge.circuits[each].voltage)
    count, coverage = _offer_moves(tree, board, side, judge, HOLES if depth else ROOT_MOVES)
    if coverage == SOME and count:
        likeliest = tree.offered[: min(count, HOLES)]
        value = refine(network, board, side, judge, value, likeliest, tree.weights)
    expand(tree, node, count, coverage, value)
    return value if count else 0.5


@compiled
def simulate(
    tree: Tree,
    root: Board,
    board: Board,
    mover: int,
    judge: Judge,
    network: Network,
    voltages: Floats,
    count: int,
) -> None:
    for _ in range(count):
        reset(board, root)
        depth, side = descend(tree), mover
        for node in tree.path[1 : depth + 1]:
            play(board, tree.move[node], side)
            side = 1 - side
        value = 0.5
        if tree.proof[tree.path[depth]] == OPEN:
            value = _open_leaf(tree, depth, board, side, judge, network, voltages)
        back_up(tree, depth, value, side, board.owner)
