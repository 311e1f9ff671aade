"""The tree of a search by playouts: priors, RAVE and proofs. It knows no board.

One simulation is `descend`, then the game's own play and judgement, then `back_up`.
All figures of a node are seen by the side that moved into it.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Bytes, Floats, Ints, inner
from pbem.engine.references import by_reference
from pbem.engine.search import LOST, OPEN, WON

NODES = 1_200_000
"""The most in a tree: 46 MB."""
ROOT = 0
ALL, WINNING = 1, 2
"""What a node's children are: all the moves that do not lose at once, or one win."""


class Tuning(NamedTuple):
    exploration: float
    """How much a move's prior counts against its results."""
    rave_limit: float
    """The most visits that RAVE's opinion of a move can be worth."""
    first_guess: float
    """The RAVE samples that a new move starts with, at its parent's value less `doubt`."""
    doubt: float
    examine_after: float = 1e30
    """The visits after which the game takes a closer look at a node."""
    opinion_weight: float = 0.0
    """The visits that the value from that look is worth."""


@by_reference
class Tree(NamedTuple):
    """Nodes as parallel arrays. A node's children lie side by side."""

    move: Ints
    first_child: Ints
    children: Ints
    note: Ints
    """The game's own, and 0 until it has examined the node."""
    coverage: Bytes
    proof: Bytes
    prior: Floats
    visits: Floats
    wins: Floats
    rave_visits: Floats
    rave_wins: Floats
    size: Ints
    """One number: the nodes in use."""
    path: Ints
    """The nodes of the current simulation, from the root."""
    offered: Ints
    """The moves that the game offers to `expand`, and in `weights` how likely each is."""
    weights: Floats
    tuning: Tuning


def new_tree(capacity: int, most_moves: int, tuning: Tuning) -> Tree:
    """A tree of one node. Memory is taken from the system only as the tree grows."""
    move, first_child, children, note = np.zeros((4, capacity), np.int32)
    coverage, proof = np.zeros((2, capacity), np.int8)
    prior, visits, wins, rave_visits, rave_wins = np.zeros((5, capacity), np.float32)
    path, offered = np.zeros((2, most_moves + 1), np.int32)
    return Tree(
        *(move, first_child, children, note, coverage, proof),
        *(prior, visits, wins, rave_visits, rave_wins),
        size=np.ones(1, np.int32),
        path=path,
        offered=offered,
        weights=np.zeros(most_moves + 1, np.float32),
        tuning=tuning,
    )


@inner
def _choose_child(tree: Tree, node: int) -> int:
    first = tree.first_child[node]
    last = first + tree.children[node]
    visits, wins, prior = tree.visits[first:last], tree.wins[first:last], tree.prior[first:last]
    rave_visits, rave_wins = tree.rave_visits[first:last], tree.rave_wins[first:last]
    proof, scores = tree.proof[first:last], tree.weights
    limit = np.float32(tree.tuning.rave_limit)
    urge = np.float32(tree.tuning.exploration * np.sqrt(tree.visits[node]))
    best_score = np.float32(-1e9)
    for child in range(len(visits)):
        share = limit / (rave_visits[child] + limit)
        value = wins[child] + share * rave_wins[child]
        value /= visits[child] + share * rave_visits[child]
        bonus = urge * prior[child] / (visits[child] + np.float32(1))
        scores[child] = score = value + bonus + np.float32(proof[child]) * np.float32(1000)
        best_score = score if score > best_score else best_score
    # Looking for it afterwards lets the loop above be vector code.
    for child in range(len(visits)):
        if scores[child] == best_score:
            return int(first + child)
    return int(first)


@inner
def descend(tree: Tree) -> int:
    """Fill `tree.path` down to a leaf, a proven node or one to examine, and return its depth."""
    node, depth = ROOT, 0
    while tree.children[node] and tree.proof[node] == OPEN:
        if not tree.note[node] and tree.visits[node] >= tree.tuning.examine_after:
            break
        node = _choose_child(tree, node)
        depth += 1
        tree.path[depth] = node
    return depth


@inner
def expand(tree: Tree, node: int, count: int, coverage: int, value: float) -> None:
    """Make children of the first `count` moves offered. `value` is for the side to move."""
    first = tree.size[0]
    if first + count > len(tree.move):
        return
    tree.size[0] += count
    tree.first_child[node], tree.children[node], tree.coverage[node] = first, count, coverage
    total = 0.0
    for index in range(count):
        total += tree.weights[index]
    for index in range(count):
        child = first + index
        tree.move[child] = tree.offered[index]
        tree.prior[child] = tree.weights[index] / total
        tree.rave_visits[child] = tree.tuning.first_guess
        tree.rave_wins[child] = tree.tuning.first_guess * (value - tree.tuning.doubt)
    if coverage == WINNING:
        tree.proof[first], tree.proof[node] = WON, LOST


@inner
def _prove(tree: Tree, node: int) -> None:
    first = tree.first_child[node]
    best = LOST
    for child in range(first, first + tree.children[node]):
        best = max(best, tree.proof[child])
    tree.proof[node] = -best


@inner
def narrow(tree: Tree, node: int, count: int) -> None:
    """Keep the children whose moves are the first `count` offered, in order, as leaves."""
    first, kept, total = tree.first_child[node], 0, 0.0
    for index in range(count):
        total += tree.weights[index]
    for child in range(first, first + tree.children[node]):
        if kept < count and tree.move[child] == tree.offered[kept]:
            place = first + kept
            tree.move[place], tree.prior[place] = tree.move[child], tree.weights[kept] / total
            tree.coverage[place], tree.proof[place] = tree.coverage[child], tree.proof[child]
            tree.visits[place], tree.wins[place] = tree.visits[child], tree.wins[child]
            tree.rave_visits[place] = tree.rave_visits[child]
            tree.rave_wins[place] = tree.rave_wins[child]
            tree.children[place] = tree.note[place] = 0
            kept += 1
    tree.children[node] = kept
    _prove(tree, node)


@inner
def add_opinion(tree: Tree, depth: int, value: float) -> None:
    """Credit a value for the side to move at the end of the path, as if it were many results."""
    for level in range(depth, -1, -1):
        value = 1 - value
        tree.visits[tree.path[level]] += tree.tuning.opinion_weight
        tree.wins[tree.path[level]] += tree.tuning.opinion_weight * value


@inner
def back_up(tree: Tree, depth: int, value: float, side: int, owner: Bytes) -> None:
    """Credit a result along the path.

    `value`, from 0 to 1, is for `side`, which is to move at the leaf. `owner` holds 1 + the side
    that took each place by the end of the simulation, or 0.
    """
    if tree.proof[tree.path[depth]] != OPEN:
        value = 1.0 if tree.proof[tree.path[depth]] == LOST else 0.0
    for level in range(depth, -1, -1):
        node = tree.path[level]
        tree.visits[node] += 1
        tree.wins[node] += 1 - value
        first = tree.first_child[node]
        last = first + tree.children[node]
        moves = tree.move[first:last]
        rave_visits, rave_wins = tree.rave_visits[first:last], tree.rave_wins[first:last]
        for child in range(len(moves)):
            played = np.float32(owner[np.uint32(moves[child])] == side + 1)
            rave_visits[child] += played
            rave_wins[child] += played * np.float32(value)
        if level < depth and tree.proof[tree.path[level + 1]] != OPEN:
            _prove(tree, node)
        value, side = 1 - value, 1 - side
