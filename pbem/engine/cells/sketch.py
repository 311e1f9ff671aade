"""A position of Hex or Random Links as the network sees it.

The nodes are the four edges, the empty cells and the chains. Their features come from the virtual
connections, and from a few hundred random fillings of the board, played at once as bits of words.
`havannah_sketch.py` fills the same `Sketch` with other features.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board
from pbem.engine.cells.connections import BITS, FULL, GOAL, MOST_EDGES, SEMI, Connections, point_of
from pbem.engine.cells.graph import Graph
from pbem.engine.compiled import Floats, Ints, Words, at, count_bits, inlined, inner, lowest_bit
from pbem.engine.network import FEATURES, OFFERED, PRIOR, Network, new_network, rate

WORDS = 8
FILLINGS = 64 * WORDS
EDGE_NODES = 4
"""The mover's two, then the other side's."""

CONSTANT, EMPTY, EDGE, DEGREE, PIVOTAL, LEAD, ROOM = range(2, 9)
BY_ROLE, PER_ROLE = 9, 12
"""Where the mover's features begin, and how many there are. The other side's follow."""
REACHES, FULL_TO_EDGE, SEMI_TO_EDGE = 0, 2, 4
"""For each of the side's edges."""
STONES, TO_STONES, IN_CARRIERS, IN_THREATS = 6, 7, 9, 11
"""TO_STONES and IN_CARRIERS are for FULL and then SEMI connections."""


class Sketch(NamedTuple):
    network: Network
    node_of: Ints
    """By side and point. An empty cell is the same node for both."""
    cell_of: Ints
    """By bit of a carrier: an empty cell that has it."""
    touches: Words
    """By two nodes: a bit."""
    coins: Words
    """By cell: a bit for each filling in which the mover gets it."""
    held: Words
    """By node: the fillings in which the mover has it."""
    reach: Words
    """By edge node and node: the fillings in which a chain from that edge comes next to it."""


@lru_cache(maxsize=8)
def _coins(cells: int) -> Words:
    """Always the same, so that luck does not set two like positions apart."""
    return np.random.default_rng(0).integers(-(1 << 63), 1 << 63, (cells, WORDS))


def new_sketch(graph: Graph, weights: Floats) -> Sketch:
    nodes = graph.cells + EDGE_NODES
    return Sketch(
        new_network(weights, nodes, int(graph.degree.sum()) + 2 * EDGE_NODES * graph.cells),
        node_of=np.zeros((2, graph.cells + MOST_EDGES), np.int32),
        cell_of=np.zeros(BITS, np.int32),
        touches=np.zeros((nodes, nodes // 64 + 1), np.int64),
        coins=_coins(graph.cells),
        held=np.zeros((nodes, WORDS), np.int64),
        reach=np.zeros((EDGE_NODES, nodes, WORDS), np.int64),
    )


@inner
def _start_node(sketch: Sketch, node: int, role: int, cell: int) -> None:
    """`role` is 0 for the mover's stones, 1 for the other side's and -1 for an empty cell."""
    features = sketch.network.features[node]
    for index in range(FEATURES):
        features[index] = 0
    features[CONSTANT], features[EDGE] = 1, node < EDGE_NODES
    features[EMPTY if role < 0 else BY_ROLE + role * PER_ROLE + STONES] = 1
    for word in range(sketch.touches.shape[1]):
        sketch.touches[node, word] = 0
    for word in range(WORDS):
        sketch.held[node, word] = sketch.coins[cell, word] if role < 0 else role - 1


@inlined
def touch(touches: Words, one: int, other: int) -> None:
    if one != other:
        touches[one, other >> 6] |= 1 << (other & 63)
        touches[other, one >> 6] |= 1 << (one & 63)


@inner
def _lay_out(sketch: Sketch, board: Board, bits: Ints, mover: int) -> None:
    graph, node_of, size = board.graph, sketch.node_of, EDGE_NODES
    for node in range(EDGE_NODES):
        node_of[mover ^ node >> 1, graph.cells + (node & 1)] = node
        _start_node(sketch, node, node >> 1, 0)
    for cell in range(graph.cells):
        if point_of(board, cell) == cell:
            node_of[0, cell] = node_of[1, cell] = size
            _start_node(
                sketch, size, board.owner[cell] - 1 ^ mover if board.owner[cell] else -1, cell
            )
            size += 1
        if not board.owner[cell]:
            sketch.cell_of[bits[cell]] = cell
    for cell in board.empty[: board.left[0]]:
        for other in graph.neighbours[cell, : graph.degree[cell]]:
            if other < graph.cells:
                node = node_of[board.owner[other] >> 1, point_of(board, other)]
                touch(sketch.touches, node_of[0, cell], node)
        for node in range(EDGE_NODES):
            if graph.marks[mover ^ node >> 1, cell] >> (node & 1) & 1:
                touch(sketch.touches, node_of[0, cell], node)
    list_neighbours(sketch, size, board.left[0])


@inner
def list_neighbours(sketch: Sketch, size: int, empty_cells: int) -> None:
    """Show the network which of the `size` nodes touch."""
    network = sketch.network
    network.size[0], count = size, 0
    for node in range(size):
        for word in range(sketch.touches.shape[1]):
            rest = sketch.touches[node, word]
            while rest:
                network.neighbours[count] = 64 * word + lowest_bit(rest)
                rest, count = rest & (rest - 1), count + 1
        network.first_neighbour[node + 1] = count
        network.features[node, DEGREE] = np.sqrt(count - network.first_neighbour[node]) - 2
        network.features[node, ROOM] = np.sqrt(empty_cells) / 8


@inner
def _flood(network: Network, held: Words, edge: int, reach: Words) -> None:
    """Sweep to and fro until the chains from an edge stop growing in every filling."""
    size, flip, grown, sweep = network.size[0], -(edge >> 1), -1, edge
    for node in range(size):
        for word in range(WORDS):
            reach[node, word] = -(node == edge)
    while grown:
        grown, sweep = 0, sweep + 1
        for step in range(size):
            source = at(step if sweep & 1 else size - 1 - step)
            start, stop = network.first_neighbour[source], network.first_neighbour[source + at(1)]
            for index in range(start, stop):
                other = at(network.neighbours[at(index)])
                for word in range(WORDS):
                    new = reach[source, word] & (held[source, word] ^ flip) & ~reach[other, word]
                    reach[other, word] |= new
                    grown |= new


@inner
def _describe_fillings(sketch: Sketch) -> None:
    network, reach, won = sketch.network, sketch.reach, 0
    for edge in range(EDGE_NODES):
        _flood(network, sketch.held, edge, reach[edge])
    for word in range(WORDS):
        won += count_bits(reach[0, 1, word])
    lead = np.log((won + 2) / (FILLINGS - won + 2))
    for node in range(network.size[0]):
        features, pivotal = network.features[node], 0
        for word in range(WORDS):
            own = reach[0, node, word] & reach[1, node, word]
            pivotal += count_bits(own & reach[2, node, word] & reach[3, node, word])
            for edge in range(EDGE_NODES):
                feature = BY_ROLE + (edge >> 1) * PER_ROLE + REACHES + (edge & 1)
                features[feature] += count_bits(reach[edge, node, word]) / FILLINGS
        features[PIVOTAL], features[LEAD] = 4 * np.sqrt(pivotal / FILLINGS), lead


@inner
def _credit_cells(sketch: Sketch, carrier: Words, feature: int, amount: float) -> None:
    for word in range(2):
        rest = carrier[word]
        while rest:
            node = sketch.node_of[0, sketch.cell_of[64 * word + lowest_bit(rest)]]
            sketch.network.features[node, feature] += amount
            rest &= rest - 1


@inner
def _describe_connections(sketch: Sketch, found: Connections, side: int, role: int) -> None:
    features, base = sketch.network.features, BY_ROLE + role * PER_ROLE
    goal = found.pairs[GOAL]
    for semi in goal["semis"][: goal["count"][SEMI]]:
        _credit_cells(sketch, semi, base + IN_THREATS, 1 / goal["count"][SEMI])
    for pair in found.pairs[GOAL + 1 : found.used[0]]:
        kind = FULL if pair["count"][FULL] else SEMI
        if not pair["count"][kind]:
            continue
        carrier = pair["fulls"][0] if kind == FULL else pair["semis"][0]
        strength = 0.5 + 2 / (4 + count_bits(carrier[0]) + count_bits(carrier[1]))
        ends = sketch.node_of[side, pair["ends"][0]], sketch.node_of[side, pair["ends"][1]]
        for turn in range(2):
            node, other = ends[turn], ends[1 - turn]
            if other < EDGE_NODES:
                features[node, base + FULL_TO_EDGE + 2 * kind + (other & 1)] = strength
            elif not features[other, EMPTY]:
                features[node, base + TO_STONES + kind] += strength / 2
        if not features[ends[0], EMPTY] and not features[ends[1], EMPTY]:
            cells = carrier if kind == FULL else pair["shared"][:]
            _credit_cells(sketch, cells, base + IN_CARRIERS + kind, strength - 0.5)


@inner
def describe(
    sketch: Sketch, found: tuple[Connections, Connections], board: Board, bits: Ints, side: int
) -> None:
    """Call it after `examine`."""
    _lay_out(sketch, board, bits, side)
    _describe_fillings(sketch)
    for role in range(2):
        _describe_connections(sketch, found[role], side ^ role, role)


@inner
def judge(sketch: Sketch, moves: Ints, weights: Floats) -> float:
    """For the position that was described: the mover's chance, and better weights for the moves."""
    network, likeliest, best = sketch.network, 0.0, -1e9
    for index in range(len(moves)):
        likeliest = max(likeliest, weights[index])
    for index in range(len(moves)):
        features = network.features[sketch.node_of[0, moves[index]]]
        features[PRIOR] = np.log(weights[index] / likeliest + 1e-3) / 2 + 2
        features[OFFERED] = 1
    chance = rate(network)
    for move in moves:
        best = max(best, network.appeal[sketch.node_of[0, move]])
    for index in range(len(moves)):
        weights[index] = np.exp(network.appeal[sketch.node_of[0, moves[index]]] - best)
    return chance
