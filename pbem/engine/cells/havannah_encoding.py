"""A position of Havannah as the network sees it.

The nodes are the empty cells and the chains. Havannah is a race, so their features say how many
stones each side needs for a fork or a bridge through them, and where it can threaten a ring.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board, closes_ring, new_board, play, reset
from pbem.engine.cells.crossing_encoding import touch
from pbem.engine.cells.graph import Graph
from pbem.engine.compiled import (
    Floats,
    Ints,
    Words,
    at,
    count_bits,
    find,
    inlined,
    inner,
    lowest_bit,
)
from pbem.engine.network import PRIOR, Encoding, Network, Weights, new_encoding, new_network, rate
from pbem.engine.references import by_reference

FARTHEST = 8
"""Distances are counted up to this many stones."""
CORNERS = 6
"""The lowest bits of a cell's marks. Those of the sides follow."""

OFFERED, CONSTANT, EMPTY, DEGREE, ROOM = 1, 2, 3, 5, 8
BY_ROLE, PER_ROLE = 9, 24
"""Where the mover's features begin, and how many there are. The other side's follow."""
FEATURES = BY_ROLE + 2 * PER_ROLE
STONES, CHAIN_SIZE, OWN_NEIGHBOURS, RING, RING_THREAT, TWO_RING_THREATS, BY_WAYS = range(7)
"""Then come the features of routes that need one way at each step, and of those that need two."""
PER_WAYS = 9
TO_SIDES, TO_CORNERS, FORK, BRIDGE, DETOUR, BEST = 0, 3, 5, 6, 7, 8
"""The first five are the distances to the nearest three sides and two corners."""
OWNER, MARKS, REACHED, BEFORE = range(4)
"""The columns of `Encoder.table`."""


@by_reference
class Encoder(NamedTuple):
    """The working memory of `judge_havannah`."""

    network: Network
    encoding: Encoding
    node_of: Ints
    """By cell."""
    touches: Words
    """By two nodes: a bit."""
    spare: Board
    """For trying moves."""
    table: Words
    """By node: its owner, its marks, the marks that it reaches, and those of one stone before."""


def new_encoder(graph: Graph, weights: Weights) -> Encoder:
    return Encoder(
        new_network(weights, graph.cells),
        new_encoding(graph.cells, FEATURES, 0, 6 * graph.cells),
        node_of=np.zeros(graph.cells, np.int32),
        touches=np.zeros((graph.cells, graph.cells // 64 + 1), np.int64),
        spare=new_board(graph),
        table=np.zeros((graph.cells, 4), np.int64),
    )


@inner
def _lay_out(encoder: Encoder, board: Board, mover: int) -> None:
    graph, encoding, node_of, table, size = (
        board.graph,
        encoder.encoding,
        encoder.node_of,
        encoder.table,
        0,
    )
    features = encoding.features
    for cell in range(graph.cells):
        if find(board.parent, cell) == cell:
            for index in range(FEATURES):
                features[size, index] = 0
            for word in range(encoder.touches.shape[1]):
                encoder.touches[size, word] = 0
            features[size, CONSTANT], features[size, EMPTY] = 1, not board.owner[cell]
            table[size, OWNER] = board.owner[cell]
            table[size, MARKS] = graph.marks[0, cell] | board.reach[cell]
            node_of[cell], size = size, size + 1
    for cell in range(graph.cells):
        node = node_of[cell] = node_of[find(board.parent, cell)]
        if board.owner[cell]:
            base = BY_ROLE + (board.owner[cell] - 1 ^ mover) * PER_ROLE
            features[node, base + STONES] = 1
            features[node, base + CHAIN_SIZE] += 0.15
    for cell in board.empty[: board.left[0]]:
        for other in graph.neighbours[cell]:
            if other < graph.cells:
                touch(encoder.touches, node_of[cell], node_of[other])
                if board.owner[other]:
                    base = BY_ROLE + (board.owner[other] - 1 ^ mover) * PER_ROLE
                    features[node_of[cell], base + OWN_NEIGHBOURS] += 0.5
    encoding.size[0], count = size, 0
    for node in range(size):
        for word in range(encoder.touches.shape[1]):
            rest = encoder.touches[node, word]
            while rest:
                encoding.neighbours[count, 0] = 64 * word + lowest_bit(rest)
                rest, count = rest & (rest - 1), count + 1
        encoding.first_neighbour[node + 1] = count
        features[node, DEGREE] = np.sqrt(count - encoding.first_neighbour[node]) - 2
        features[node, ROOM] = np.sqrt(board.left[0]) / 8


@inlined
def _spread(encoding: Encoding, table: Words, node: int, side: int, two_ways: int) -> None:
    """Give a node the marks of the chains beside it, and of one or two empty cells beside it."""
    reached, once, twice = table[node, REACHED], 0, 0
    for index in range(encoding.first_neighbour[node], encoding.first_neighbour[node + 1]):
        other = at(encoding.neighbours[at(index), 0])
        reached |= table[other, REACHED] * (table[other, OWNER] == side + 1)
        twice |= once & table[other, BEFORE]
        once |= table[other, BEFORE]
    table[node, REACHED] = reached | (twice if two_ways else once)


@inner
def _count_stones(encoding: Encoding, table: Words, side: int, two_ways: int, base: int) -> None:
    """Add up, in each node's first five features from `base`, the stones that it lacks."""
    size = encoding.size[0]
    for node in range(size):
        table[node, BEFORE] = 0
        table[node, REACHED] = table[node, MARKS] * (table[node, OWNER] != 2 - side)
    for _ in range(FARTHEST):
        for owner in (side + 1, 0):
            for node in range(size):
                if table[node, OWNER] == owner:
                    _spread(encoding, table, node, side, two_ways)
        for node in range(size):
            reached = table[node, REACHED]
            table[node, BEFORE] = 0 if table[node, OWNER] else reached
            sides, corners = count_bits(reached >> CORNERS), count_bits(reached % (1 << CORNERS))
            for nth in range(3):
                encoding.features[node, base + TO_SIDES + nth] += sides <= nth
            for nth in range(2):
                encoding.features[node, base + TO_CORNERS + nth] += corners <= nth


@inner
def _describe_routes(encoding: Encoding, table: Words, side: int, two_ways: int, base: int) -> None:
    _count_stones(encoding, table, side, two_ways, base)
    best = 2.0 * FARTHEST
    for node in range(encoding.size[0]):
        own, itself = encoding.features[node, base:], table[node, OWNER] == 0
        own[FORK] = own[TO_SIDES] + own[TO_SIDES + 1] + own[TO_SIDES + 2] + itself
        own[BRIDGE] = own[TO_CORNERS] + own[TO_CORNERS + 1] + itself
        best = min(best, own[FORK], own[BRIDGE])
    for node in range(encoding.size[0]):
        own = encoding.features[node, base:]
        own[DETOUR], own[BEST] = 2 * (min(own[FORK], own[BRIDGE]) - best), best
        for index in range(PER_WAYS):  # One stone matters more to a short route than to a long one.
            own[index] = 8 / (np.float32(3) + own[index]) - 0.7


@inner
def _describe_rings(encoder: Encoder, board: Board, side: int, base: int) -> None:
    spare = encoder.spare
    for cell in board.empty[: board.left[0]]:
        own = encoder.encoding.features[encoder.node_of[cell], base:]
        if not own[OWN_NEIGHBOURS]:
            continue
        reset(spare, board)
        play(spare, cell, side)
        threats = 0
        for other in spare.empty[: spare.left[0]]:
            if encoder.encoding.features[encoder.node_of[other], base + OWN_NEIGHBOURS]:
                threats += closes_ring(spare, other, side)
        own[RING] = closes_ring(board, cell, side)
        own[RING_THREAT], own[TWO_RING_THREATS] = threats > 0, threats > 1


@inner
def judge_havannah(
    encoder: Encoder, board: Board, mover: int, moves: Ints, priors: Floats
) -> float:
    """The mover's chance. It also improves the priors of these moves."""
    encoding, appeal, node_of = encoder.encoding, encoder.network.appeal, encoder.node_of
    _lay_out(encoder, board, mover)
    for role in range(2):
        side, base = mover ^ role, BY_ROLE + role * PER_ROLE
        _describe_rings(encoder, board, side, base)
        for two_ways in range(2):
            first = base + BY_WAYS + two_ways * PER_WAYS
            _describe_routes(encoding, encoder.table, side, two_ways, first)
    likeliest, best, total = 0.0, -1e9, 0.0
    for index in range(len(moves)):
        likeliest = max(likeliest, priors[index])
    for index in range(len(moves)):
        features = encoding.features[node_of[moves[index]]]
        features[PRIOR], features[OFFERED] = np.log(priors[index] / likeliest + 1e-3) / 2 + 2, 1
    chance = rate(encoder.network, encoding)
    for index in range(len(moves)):
        best = max(best, appeal[node_of[moves[index]]])
    for index in range(len(moves)):
        priors[index] = np.exp(appeal[node_of[moves[index]]] - best)
        total += priors[index]
    for index in range(len(moves)):
        priors[index] /= total
    return chance
