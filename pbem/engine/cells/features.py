"""What a move looks like before any search: a list of features, each with a fitted weight."""

import json
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import MOST_FEATURES, NOBODY, Board, saves_bridge
from pbem.engine.cells.graph import FAR
from pbem.engine.compiled import Floats, Ints, find, inlined, inner
from pbem.engine.network import WEIGHTS_FOLDER
from pbem.engine.references import by_reference

MOST_PATTERNS = 430

# Where each kind of feature begins. Playouts know only those before DISTANCE.
PATTERN, BESIDE_LAST, SAVES_BRIDGE, DISTANCE, DEPTH, SPAN, CHAINS, FEATURES = accumulate(
    [0, MOST_PATTERNS, MOST_PATTERNS, 1, FAR + 1, 2 * (FAR + 1) ** 2, 2 * 4 * 9, 2 * 4 * 4 * 2]
)


@by_reference
class Patterns(NamedTuple):
    """By feature, the logarithm of a factor. Fitted by training/train_patterns.py."""

    prior: Floats
    playout: Floats


@cache
def load_patterns(game: str, folder: Path = WEIGHTS_FOLDER) -> Patterns:
    stored = json.loads((folder / f"{game}.json").read_text(encoding="utf-8"))
    return Patterns(*(np.array(stored[name], np.float32) for name in Patterns._fields))


@inlined
def _seen_by(owner: int, side: int) -> int:
    """0 for an empty cell, 1 for this side's and 2 for the other's."""
    return NOBODY - owner if side and owner else owner


@inlined
def _bits(mask: int) -> int:
    """How many are set, up to 3."""
    fewer = mask & (mask - 1)
    return (mask != 0) + (fewer != 0) + (fewer & (fewer - 1) != 0)


@inner
def _chains(board: Board, cell: int, side: int) -> int:
    """The chains that this side's stone would join, the marks it would have, and if any are new."""
    graph = board.graph
    reach, most = graph.marks[side, cell], 0
    first = second = -1
    chains = 0
    for index in range(graph.degree[cell]):
        other = graph.neighbours[cell, index]
        if board.owner[other] == side + 1:
            root = find(board.parent, other)
            if root not in (first, second):
                chains, first, second = chains + 1, root, first
                reach |= board.reach[root]
                most = max(most, _bits(board.reach[root]))
    return (min(chains, 3) * 4 + _bits(reach)) * 2 + (_bits(reach) > most)


@inner
def list_features(board: Board, cell: int, last: int, side: int, features: Ints) -> int:
    """List the features of a move that follows one on `last`, and return their number."""
    graph, owner = board.graph, board.owner
    pattern, distance = graph.patterns[side, board.code[cell]], graph.distance[last, cell]
    depths = graph.depth[side, cell] * (FAR + 1) + graph.depth[1 - side, cell]
    features[0] = PATTERN + pattern
    features[1] = DISTANCE + distance
    features[2] = DEPTH + 2 * depths + (board.code[cell] == graph.first_codes[cell])
    features[3] = CHAINS + 2 * _chains(board, cell, side)
    features[4] = CHAINS + 2 * _chains(board, cell, 1 - side) + 1
    count = 5
    if distance == 1:
        features[count] = BESIDE_LAST + pattern
        count += 1
    if distance <= 2:
        for row in range(graph.bridges.start[last], graph.bridges.start[last + 1]):
            if graph.bridges.rows[row, 2] == cell and saves_bridge(board, row, side):
                features[count] = SAVES_BRIDGE
                count += 1
                break
    for row in range(graph.spans.start[cell], graph.spans.start[cell + 1]):
        end, way, spare = graph.spans.rows[row]
        if owner[end] and count < MOST_FEATURES:
            one, other = _seen_by(owner[way], side), _seen_by(owner[spare], side)
            kind = 1 if end >= graph.cells else 2 if end == last else 0
            ways = 3 * min(one, other) + max(one, other)
            features[count] = SPAN + (ways * 4 + kind) * 2 + (owner[end] == side + 1)
            count += 1
    return count


@inner
def list_moves(
    board: Board, last: int, side: int, weights: Floats, moves: Ints, likelihoods: Floats
) -> int:
    """List every empty cell with its likelihood, and return their number."""
    features = board.scratch
    for index in range(board.left[0]):
        moves[index], appeal = board.empty[index], np.float32(0)
        for feature in features[: list_features(board, moves[index], last, side, features)]:
            appeal += weights[feature]
        likelihoods[index] = np.exp(appeal)
    return int(board.left[0])
