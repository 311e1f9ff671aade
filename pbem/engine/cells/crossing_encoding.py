"""A position of Hex or Random Links as the network sees it.

The nodes are the four edges, the empty cells and the chains. Two are neighbours if they touch, or
if two empty cells bridge them. What lies farther off shows in a few hundred random fillings of the
board, which are played at once as the bits of a row.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board
from pbem.engine.cells.graph import DIRECTIONS, FAR, Graph
from pbem.engine.compiled import Ints, Words, at, count_bits, find, inlined, inner, lowest_bit
from pbem.engine.network import Encoding, new_encoding
from pbem.engine.references import by_reference
from pbem.engine.rows import filled, load, new_rows, store

WORDS = 8
FILLINGS = 64 * WORDS
EDGE_NODES = 4
"""The mover's two, then the other side's."""
EMPTY, OWN, RIVAL = range(3)
"""What a node is."""

DEGREE, BRIDGES, PIVOTAL, LEAD, ROOM, REACHES, SPANS, FEATURES = 1, 2, 3, 4, 5, 6, 10, 12
"""REACHES is for each edge, and SPANS for each side: how often it reaches both of its edges."""
WHAT, EDGE, DEPTH, TAGS = FEATURES, FEATURES + 6, FEATURES + 10, FEATURES + 10 + (FAR + 1) ** 2
KINDS = 2 * (9 + DIRECTIONS)
"""Of neighbours, touching or bridged: what the two are, or between empty cells the direction."""


@by_reference
class Encoder(NamedTuple):
    """The working memory of `describe`."""

    encoding: Encoding
    node_of: Ints
    """By cell."""
    cell_of: Ints
    what: Ints
    """By node."""
    last_touching: Ints
    """By node: where, among its neighbours, those that it touches end."""
    touches: Words
    """By two nodes: a bit."""
    spare: Words
    """Two rows of a bit for each node: the empty cells, and those that are in no bridge."""
    coins: Words
    """By role and cell: a row with a bit for each filling in which it gets the cell, twice."""
    held: Words
    """The same by role and node."""
    reach: Words
    """By role and node, for each of its edges: the fillings in which that reaches the node."""
    passing: Words
    """By node: those in which it goes on from there."""


@lru_cache(maxsize=8)
def _coins(cells: int) -> Words:
    """Always the same, so that luck does not set two like positions apart."""
    coins = np.tile(np.random.default_rng(0).integers(-(1 << 63), 1 << 63, (cells, WORDS)), 2)
    return np.array([coins, ~coins])


def new_encoder(graph: Graph) -> Encoder:
    nodes = graph.cells + EDGE_NODES
    node_of, cell_of, what, last_touching = np.zeros((4, nodes), np.int32)
    held, reach = new_rows((2, 2, nodes), np.int64)
    return Encoder(
        new_encoding(nodes, FEATURES, 2 * nodes, 40 * nodes),
        *(node_of, cell_of, what, last_touching),
        touches=np.zeros((nodes, nodes // 64 + 1), np.int64),
        spare=np.zeros((2, nodes // 64 + 1), np.int64),
        coins=_coins(graph.cells),
        held=held,
        reach=reach,
        passing=new_rows((nodes,), np.int64),
    )


@inlined
def touch(touches: Words, one: int, other: int) -> None:
    touches[at(one), at(other >> 6)] |= 1 << (other & 63)
    touches[at(other), at(one >> 6)] |= 1 << (one & 63)


@inner
def _number_nodes(encoder: Encoder, board: Board, mover: int) -> int:
    """A chain that touches one of its edges is that edge's node."""
    owner, node_of, what, size = board.owner, encoder.node_of, encoder.what, EDGE_NODES
    for node in range(EDGE_NODES):
        what[node] = OWN + (node >> 1)
    for cell in range(board.graph.cells):
        node_of[cell] = -1
    for cell in range(board.graph.cells):
        root, role = find(board.parent, cell), owner[cell] - 1 ^ mover
        if owner[cell] and board.reach[at(root)]:
            node_of[at(root)] = 2 * role + (board.reach[at(root)] >> 1)
        elif node_of[at(root)] < 0:
            node_of[at(root)], encoder.cell_of[at(size)] = size, cell
            what[at(size)] = OWN + role if owner[cell] else EMPTY
            size += 1
        node_of[cell] = node_of[at(root)]
    return size


@inner
def _find_touches(encoder: Encoder, board: Board, mover: int, size: int) -> None:
    graph, touches, node_of = board.graph, encoder.touches, encoder.node_of
    for word in range(touches.shape[1]):
        encoder.spare[0, word] = 0
        for node in range(size):
            touches[node, word] = 0
    for place in range(board.left[0]):
        cell = at(board.empty[place])
        node = node_of[cell]
        encoder.spare[0, at(node >> 6)] |= 1 << (node & 63)
        for index in range(graph.degree[cell]):
            if graph.neighbours[cell, index] < graph.cells:
                touch(touches, node, node_of[at(graph.neighbours[cell, index])])
        marks = graph.marks[mover, cell] | graph.marks[1 - mover, cell] << 2
        while marks:
            touch(touches, node, lowest_bit(marks))
            marks &= marks - 1
    for word in range(touches.shape[1]):
        encoder.spare[1, word] = encoder.spare[0, word]


@inner
def _list_neighbours(encoder: Encoder, graph: Graph, mover: int, size: int) -> None:
    encoding, touches, what, cell_of = (
        encoder.encoding,
        encoder.touches,
        encoder.what,
        encoder.cell_of,
    )
    neighbours, directions, count = encoding.neighbours, graph.directions[mover], 0
    for node in range(size):
        start = count
        for bridged in range(2):
            encoder.last_touching[node] = count
            for word in range(touches.shape[1]):
                rest = touches[node, word]
                if bridged:
                    once = twice = 0
                    for index in range(start, encoder.last_touching[node]):
                        way = neighbours[at(index), 0]
                        beyond = touches[way, word] * (what[way] == EMPTY)
                        once, twice = once | beyond, twice | once & beyond
                    rest = twice & ~rest & ~((node >> 6 == word) << (node & 63))
                while rest and count < len(neighbours):
                    other = 64 * word + lowest_bit(rest)
                    pair = 3 * what[node] + what[at(other)]
                    direction = directions[at(cell_of[node]), at(cell_of[at(other)])]
                    neighbours[at(count), 0] = other
                    neighbours[at(count), 1] = 2 * (pair if pair else 9 + direction) + bridged
                    rest, count = rest & (rest - 1), count + 1
        encoding.first_neighbour[node + 1] = count


@inner
def _deal_cells(encoder: Encoder, size: int) -> None:
    """Give out the empty cells at random, but each side gets one cell of every bridge it has."""
    encoding, what, held, free = encoder.encoding, encoder.what, encoder.held, encoder.spare[1]
    for role in range(2):
        own, coins = held[role], encoder.coins[role]
        everything = load(encoder.coins[0], 0) | load(encoder.coins[1], 0)
        for node in range(size):
            row = everything if what[node] == OWN + role else filled(0)
            store(own, node, row if what[node] else load(coins, encoder.cell_of[node]))
    for node in range(size):
        stop = encoding.first_neighbour[node + 1] if what[node] else 0
        for index in range(encoder.last_touching[node], stop):
            other, first = encoding.neighbours[index, 0], 0
            for word in range(len(free) if other > node and what[other] == what[node] else 0):
                ways = encoder.touches[node, word] & encoder.touches[other, word] & free[word]
                while ways and first >= 0:
                    second, ways = 64 * word + lowest_bit(ways), ways & (ways - 1)
                    if first:
                        free[first >> 6] &= ~(1 << (first & 63))
                        free[word] &= ~(1 << (second & 63))
                        for role in range(2):
                            store(held[role], second, load(held[1 - role], first))
                    first = -1 if first else second


@inner
def _flood(encoder: Encoder, size: int, role: int) -> None:
    """Sweep to and fro a few times. A chain that winds more than that is no likely one."""
    held, reach, passing = encoder.held[role], encoder.reach[role], encoder.passing
    starts, neighbours = encoder.encoding.first_neighbour, encoder.encoding.neighbours
    for node in range(size):
        store(passing, node, filled(0))
    for word in range(2 * WORDS):
        passing[2 * role + word // WORDS, word] = -1
    for sweep in range(4 + size // 48):
        for step in range(size):
            node = size - 1 - step if sweep & 1 else step
            row = load(passing, node)
            for index in range(starts[at(node)], encoder.last_touching[at(node)]):
                row = row | load(passing, neighbours[at(index), 0])
            store(reach, node, row)
            if node >= EDGE_NODES:
                store(passing, node, row & load(held, node))


@inner
def describe(encoder: Encoder, board: Board, mover: int) -> None:
    """Fill `encoder.encoding`."""
    graph, encoding, reach = board.graph, encoder.encoding, encoder.reach
    encoding.size[0] = size = _number_nodes(encoder, board, mover)
    _find_touches(encoder, board, mover, size)
    _list_neighbours(encoder, graph, mover, size)
    _deal_cells(encoder, size)
    for role in range(2):
        _flood(encoder, size, role)
    own_wins = rival_wins = 2
    for word in range(WORDS):
        own_wins += count_bits(reach[0, 1, word])
        rival_wins += count_bits(reach[1, 3, word])
    lead, room = np.log(own_wins / rival_wins), np.sqrt(board.left[0]) / 4 - 2
    unit = np.float32(2 / FILLINGS)
    for node in range(size):
        features, pivotal = encoding.features[node], 0
        for role in range(2):
            near = far = both = 0
            for word in range(WORDS):
                one, other = reach[role, node, word], reach[role, node, WORDS + word]
                near, far = near + count_bits(one), far + count_bits(other)
                both += count_bits(one & other)
                if role:
                    own = reach[0, node, word] & reach[0, node, WORDS + word]
                    pivotal += count_bits(own & one & other)
            features[REACHES + 2 * role] = near * unit - 1
            features[REACHES + 2 * role + 1] = far * unit - 1
            features[SPANS + role] = 2 * np.sqrt(both * unit) - 1
        features[PIVOTAL], features[LEAD] = 5 * np.sqrt(pivotal * unit) - 1, lead
        features[DEGREE] = np.sqrt(encoder.last_touching[node] - encoding.first_neighbour[node]) - 2
        features[BRIDGES] = (
            np.sqrt(encoding.first_neighbour[node + 1] - encoder.last_touching[node]) - 2
        )
        features[ROOM], cell = room, encoder.cell_of[node]
        depths = graph.depth[mover, cell] * (FAR + 1) + graph.depth[1 - mover, cell]
        encoding.tags[2 * node] = WHAT + 2 * encoder.what[node] + graph.irregular
        encoding.tags[2 * node + 1] = EDGE + node if node < EDGE_NODES else DEPTH + depths
        encoding.first_tag[node + 1] = 2 * node + 2
