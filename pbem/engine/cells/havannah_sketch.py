"""A position of Havannah as the network sees it.

The nodes are the empty cells and the chains. Havannah is a race, so their features say how many
stones each side needs for a fork or a bridge through them, and where it can threaten a ring.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board, closes_ring, new_board, play, reset
from pbem.engine.cells.graph import Graph
from pbem.engine.cells.sketch import BY_ROLE, CONSTANT, EMPTY, Sketch, list_neighbours, touch
from pbem.engine.compiled import Words, at, count_bits, find, inlined, inner
from pbem.engine.network import FEATURES, Network

FARTHEST = 8
"""Distances are counted up to this many stones."""
CORNERS = 6
"""The lowest bits of a cell's marks. Those of the sides follow."""

PER_ROLE = 24
STONES, CHAIN_SIZE, OWN_NEIGHBOURS, RING, RING_THREAT, TWO_RING_THREATS, BY_WAYS = range(7)
"""Then come the features of routes that need one way at each step, and of those that need two."""
PER_WAYS = 9
TO_SIDES, TO_CORNERS, FORK, BRIDGE, DETOUR, BEST = 0, 3, 5, 6, 7, 8
"""The first five are the distances to the nearest three sides and two corners."""
OWNER, MARKS, REACHED, BEFORE = range(4)
"""The columns of `Workspace.table`."""


class Workspace(NamedTuple):
    spare: Board
    """For trying moves."""
    table: Words
    """By node: its owner, its marks, the marks that it reaches, and those of one stone before."""


def new_workspace(graph: Graph) -> Workspace:
    return Workspace(new_board(graph), np.zeros((graph.cells, 4), np.int64))


@inner
def _lay_out(sketch: Sketch, board: Board, mover: int, table: Words) -> None:
    graph, features, node_of, size = board.graph, sketch.network.features, sketch.node_of[0], 0
    for cell in range(graph.cells):
        if find(board.parent, cell) == cell:
            for index in range(FEATURES):
                features[size, index] = 0
            for word in range(sketch.touches.shape[1]):
                sketch.touches[size, word] = 0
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
                touch(sketch.touches, node_of[cell], node_of[other])
                if board.owner[other]:
                    base = BY_ROLE + (board.owner[other] - 1 ^ mover) * PER_ROLE
                    features[node_of[cell], base + OWN_NEIGHBOURS] += 0.5
    list_neighbours(sketch, size, board.left[0])


@inlined
def _spread(network: Network, table: Words, node: int, side: int, two_ways: int) -> None:
    """Give a node the marks of the chains beside it, and of one or two empty cells beside it."""
    reached, once, twice = table[node, REACHED], 0, 0
    for index in range(network.first_neighbour[node], network.first_neighbour[node + 1]):
        other = at(network.neighbours[at(index)])
        reached |= table[other, REACHED] * (table[other, OWNER] == side + 1)
        twice |= once & table[other, BEFORE]
        once |= table[other, BEFORE]
    table[node, REACHED] = reached | (twice if two_ways else once)


@inner
def _count_stones(network: Network, table: Words, side: int, two_ways: int, base: int) -> None:
    """Add up, in each node's first five features from `base`, the stones that it lacks."""
    size = network.size[0]
    for node in range(size):
        table[node, BEFORE] = 0
        table[node, REACHED] = table[node, MARKS] * (table[node, OWNER] != 2 - side)
    for _ in range(FARTHEST):
        for owner in (side + 1, 0):
            for node in range(size):
                if table[node, OWNER] == owner:
                    _spread(network, table, node, side, two_ways)
        for node in range(size):
            reached = table[node, REACHED]
            table[node, BEFORE] = 0 if table[node, OWNER] else reached
            sides, corners = count_bits(reached >> CORNERS), count_bits(reached % (1 << CORNERS))
            for nth in range(3):
                network.features[node, base + TO_SIDES + nth] += sides <= nth
            for nth in range(2):
                network.features[node, base + TO_CORNERS + nth] += corners <= nth


@inner
def _describe_routes(network: Network, table: Words, side: int, two_ways: int, base: int) -> None:
    _count_stones(network, table, side, two_ways, base)
    best = 2.0 * FARTHEST
    for node in range(network.size[0]):
        own, itself = network.features[node, base:], table[node, OWNER] == 0
        own[FORK] = own[TO_SIDES] + own[TO_SIDES + 1] + own[TO_SIDES + 2] + itself
        own[BRIDGE] = own[TO_CORNERS] + own[TO_CORNERS + 1] + itself
        best = min(best, own[FORK], own[BRIDGE])
    for node in range(network.size[0]):
        own = network.features[node, base:]
        own[DETOUR], own[BEST] = 2 * (min(own[FORK], own[BRIDGE]) - best), best
        for index in range(PER_WAYS):  # One stone matters more to a short route than to a long one.
            own[index] = 8 / (np.float32(3) + own[index]) - 0.7


@inner
def _describe_rings(sketch: Sketch, board: Board, spare: Board, side: int, base: int) -> None:
    for cell in board.empty[: board.left[0]]:
        own = sketch.network.features[sketch.node_of[0, cell], base:]
        if not own[OWN_NEIGHBOURS]:
            continue
        reset(spare, board)
        play(spare, cell, side)
        threats = 0
        for other in spare.empty[: spare.left[0]]:
            if sketch.network.features[sketch.node_of[0, other], base + OWN_NEIGHBOURS]:
                threats += closes_ring(spare, other, side)
        own[RING] = closes_ring(board, cell, side)
        own[RING_THREAT], own[TWO_RING_THREATS] = threats > 0, threats > 1


@inner
def describe_havannah(sketch: Sketch, board: Board, workspace: Workspace, mover: int) -> None:
    spare, table = workspace
    _lay_out(sketch, board, mover, table)
    for role in range(2):
        side, base = mover ^ role, BY_ROLE + role * PER_ROLE
        _describe_rings(sketch, board, spare, side, base)
        for two_ways in range(2):
            first = base + BY_WAYS + two_ways * PER_WAYS
            _describe_routes(sketch.network, table, side, two_ways, first)
