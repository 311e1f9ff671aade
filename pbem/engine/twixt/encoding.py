"""A TwixT position as the network sees it.

The nodes are the likeliest holes and the pegs, with the circuits' figures. Each looks at the board
as if it lay in the top left quarter and the mover played downwards, so mirror images are alike.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Ints, at, find, inlined, inner
from pbem.engine.network import PRIOR, Encoding, Network, new_encoding, rate
from pbem.engine.references import by_reference
from pbem.engine.twixt.board import DIRECTIONS, Board
from pbem.engine.twixt.judge import INPUTS, SUMMARY, Judge, list_likely

HOLES = 32
MOST_PEGS = 64
"""The latest."""
REACH = 4
"""Neighbours are at most so many lines apart, and no farther than 3 lines each way."""
STEPS = (2 * REACH + 1) ** 2
KINDS = 2 * STEPS
"""Of neighbours: the step to it, and whether it is a peg."""
DEPTHS = 12
"""Lines from a border are counted up to this."""

LEAD, CORNER, ROOM, VOLTAGES, HOLE = 1, 2, 3, 4, 6
WHOLE = HOLE + INPUTS
FEATURES = WHOLE + SUMMARY
"""HOLE begins the hole's planes, and WHOLE the summary of the board."""
PLACE = FEATURES
WHAT = PLACE + DEPTHS**2
NEAR_PEG = WHAT + 3 * 3
WAY = NEAR_PEG + 2 * STEPS
TAGS = WAY + 5 * STEPS
"""Tags tell a node's place, its owner and borders, the pegs near it, and the state of its links."""

_WAYS = np.array([*DIRECTIONS, *((-x, -y) for x, y in DIRECTIONS)])


@by_reference
class Encoder(NamedTuple):
    """The working memory of `judge_position`."""

    encoding: Encoding
    node_of: Ints
    """By hole, or -1."""
    places: Ints
    """Three rows, by node: its hole, and its line along and across the mover's way."""
    near: Ints
    """The neighbours of one node."""


def new_encoder(board: Board) -> Encoder:
    nodes = HOLES + MOST_PEGS + 1
    return Encoder(
        new_encoding(nodes, FEATURES, 80 * nodes, 70 * nodes),
        node_of=np.zeros(len(board.owner), np.int32),
        places=np.zeros((3, nodes), np.int32),
        near=np.zeros(nodes, np.int32),
    )


@inlined
def _step(along: int, across: int) -> int:
    return (along + REACH) * (2 * REACH + 1) + across + REACH


@inner
def _describe_node(encoder: Encoder, node: int, board: Board, side: int, judge: Judge) -> None:
    grid, encoding, places = board.grid, encoder.encoding, encoder.places
    hole, along, across = places[0, node], places[1, node], places[2, node]
    length, width = (grid.columns, grid.rows) if side else (grid.rows, grid.columns)
    down, right = 1 if 2 * along < length else -1, 1 if 2 * across < width else -1
    depth = along if down > 0 else length - 1 - along
    margin = across if right > 0 else width - 1 - across
    features, owner = encoding.features[node], board.owner[hole]
    features[CORNER] = (depth - margin) / (depth + margin + 1) * 2
    features[ROOM] = length / 8 - 2
    for role in range(2):
        voltage = judge.circuits[side ^ role].voltage[hole]
        features[VOLTAGES + role] = (2 * voltage - 1) * (right if role else down)
    for plane in range(INPUTS):
        features[HOLE + plane] = np.float32(3) * judge.planes[plane, at(hole)] - np.float32(1.5)
    for index in range(SUMMARY):
        features[WHOLE + index] = judge.summary[index] - np.float32(1)

    tags, tagged, count = encoding.tags, encoding.first_tag[node], encoding.first_neighbour[node]
    depth, margin = (
        depth if depth < DEPTHS else DEPTHS - 1,
        margin if margin < DEPTHS else DEPTHS - 1,
    )
    tags[tagged] = PLACE + depth * DEPTHS + margin
    what = 0
    if owner:
        role, reach = owner - 1 ^ side, board.reach[find(board.parent, hole)]
        nearer = (right if role else down) < 0
        what = 3 + 3 * role + (1 + (reach >> 1 != nearer) if reach else 0)
    tags[tagged + 1], tagged = WHAT + what, tagged + 2
    for way in range(8):
        direction = way & 3
        upper = hole if way < 4 else hole - grid.steps[direction]
        state = (board.barred[side, direction, at(upper)] != 0) * 1
        state += (board.barred[1 - side, direction, at(upper)] != 0) * 2
        state = 4 if board.links[direction, at(upper)] else state
        tags[at(tagged)] = WAY + 5 * _step(_WAYS[way, 1 - side] * down, _WAYS[way, side] * right)
        tags[at(tagged)] += state
        tagged += state != 0
    near, found = encoder.near, 0
    for other in range(encoding.size[0]):
        y, x = np.int32(places[1, other] - along), np.int32(places[2, other] - across)
        near[other] = np.int32(x * x + y * y) <= 18
    near[node] = 0
    for other in range(encoding.size[0]):
        is_near, near[at(found)] = near[other], other
        found += is_near
    for index in range(found):
        beside = at(near[index])
        step = _step((places[1, beside] - along) * down, (places[2, beside] - across) * right)
        peg = board.owner[at(places[0, beside])]
        encoding.neighbours[at(count), 0] = beside
        encoding.neighbours[at(count), 1] = 2 * step + (peg != 0)
        tags[at(tagged)] = NEAR_PEG + 2 * step + (peg - 1 ^ side)
        count, tagged = count + 1, tagged + (peg != 0)
    encoding.first_tag[node + 1], encoding.first_neighbour[node + 1] = tagged, count


@inner
def judge_position(
    network: Network, encoder: Encoder, board: Board, side: int, judge: Judge, value: float
) -> float:
    """After `evaluate`: a better value, and a better `judge.appeal` for the likeliest holes."""
    grid, encoding, places, placed = board.grid, encoder.encoding, encoder.places, board.placed[0]
    holes = size = list_likely(board, side, judge, HOLES, places[0])
    if not holes:
        return 0.5
    for index in range(placed - MOST_PEGS if placed > MOST_PEGS else 0, placed):
        places[0, size], size = board.pegs[index], size + 1
    encoding.size[0], best, lead = size, judge.appeal[places[0, 0]], np.log(value / (1 - value))
    for node in range(size):
        hole = places[0, node]
        row = (hole - grid.start) // grid.stride
        places[1 + side, node], places[2 - side, node] = row, hole - grid.start - row * grid.stride
        encoding.features[node, PRIOR] = (judge.appeal[hole] - best + 3) * 0.7 * (node < holes)
        encoding.features[node, LEAD] = lead
    for node in range(size):
        _describe_node(encoder, node, board, side, judge)
    chance = rate(network, encoding)
    # The other holes keep their distance from the less likely half of these.
    shift = 0.0
    for node in range(holes // 2, holes):
        shift += (network.appeal[node] - judge.appeal[places[0, node]]) / (holes - holes // 2)
    for hole in range(grid.start, grid.stop):
        judge.appeal[at(hole)] += np.float32(shift)
        encoder.node_of[at(hole)] = -1
    for node in range(holes):
        judge.appeal[places[0, node]], encoder.node_of[places[0, node]] = network.appeal[node], node
    # The circuits still tell a won game from one more won, so that the winner makes progress.
    return 0.94 * chance + 0.06 * value
