"""Proof-number search over a table of positions. It knows no board.

The side to move at a node either *succeeds* or *fails* in its aim. A game descends by `choose` and
`follow`, opens the leaf with `settle` or `expand`, and calls `back_up`.

A proof has a *zone*: the places where more pieces of the loser might spoil it. Once one of the
loser's moves is refuted, so is every other move outside that zone. A zone has two rows of bits. One
piece in the first row may spoil the proof, and so may two `partners` that are both in the second.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, Ints, Records, Words, inlined, inner
from pbem.engine.references import by_reference

UNKNOWN, SUCCEEDS, FAILS = 0, 1, -1
SINGLES, PAIRS = 0, 1
"""The rows of a zone."""
MOVER, OTHER = 0, 1
NO_MOVE = -1
ENDLESS = 1 << 20
"""The length of a proof that says nothing about other moves."""

NODE_BYTES = 45_000_000
EDGES = 2_000_000

_NODE = np.dtype(
    [
        ("key", np.int64),
        ("result", np.int32),
        ("best", np.int32),  # the move that succeeds, if the proof names one
        ("length", np.int32),  # the most pieces that the proof may take
        ("prunes_below", np.int32),  # only shorter proofs refute the moves outside their zone
        ("first", np.int32),
        ("count", np.int32),  # the moves not yet refuted
        ("proof", np.float32),  # the work that success would need
        ("disproof", np.float32),
        ("odds", np.float32),  # against the side to move, by the game's own guess
    ],
    align=True,
)
_EDGE = np.dtype([("move", np.int32), ("child", np.int32), ("cost", np.float32)], align=True)


class Guesses(NamedTuple):
    """How hard a move is taken to be. Each prover's were chosen by timing its proofs."""

    focus: float
    """A move counts as harder to prove good by its unlikelihood, to this power."""
    first_disproof: float
    """How hard a move that was never tried is to prove good, beside proving it bad."""


@by_reference
class Proofs(NamedTuple):
    nodes: Records
    edges: Records
    slots: Ints
    """A hash table of nodes. Node 0 stands for none."""
    zones: Words
    """By node, row and word."""
    used: Ints
    """Two numbers: the nodes and the edges in use."""
    path: Ints
    """By depth: a node, and the edge taken from it."""
    steps: Words
    """By depth, and the winner as MOVER or OTHER: what that move adds to the winner's zone."""
    bit: Ints
    """By move: its place in a zone. Moves may share one, which only makes zones wider."""
    partners: Words
    """By move: a row of a zone."""
    offered: Ints
    """The moves that the game offers to `expand`, and in `appeal` their logarithmic likelihoods."""
    appeal: Floats
    guesses: Guesses


def new_proofs(bit: Ints, partners: Words, guesses: Guesses) -> Proofs:
    """An empty table. Memory is taken from the system only as it fills."""
    moves, words = partners.shape
    capacity = NODE_BYTES // (_NODE.itemsize + 16 * words + 8)
    return Proofs(
        np.zeros(capacity, _NODE),
        np.zeros(EDGES, _EDGE),
        slots=np.zeros(2 * capacity, np.int32),
        zones=np.zeros((capacity, 2, words), np.int64),
        used=np.array([1, 0], np.int32),
        path=np.zeros((2 * moves + 2, 2), np.int32),
        steps=np.zeros((2 * moves + 2, 2, 2, words), np.int64),
        bit=bit,
        partners=partners,
        offered=np.zeros(moves + 1, np.int32),
        appeal=np.zeros(moves + 1, np.float32),
        guesses=guesses,
    )


def make_room(proofs: Proofs, leaves: int) -> bool:
    """Whether so many more leaves fit. It drops the edges if need be: they are found again."""
    if proofs.used[1] + leaves * len(proofs.offered) > len(proofs.edges):
        proofs.nodes["count"][: proofs.used[0]] = proofs.used[1] = 0
    return bool(proofs.used[0] + leaves + 1 < len(proofs.nodes))


@inlined
def mark(row: Words, bit: int) -> None:
    row[bit >> 6] |= 1 << (bit & 63)


@inlined
def is_marked(row: Words, bit: int) -> bool:
    return bool(row[bit >> 6] >> (bit & 63) & 1)


@inner
def _clear(zone: Words) -> None:
    for word in range(zone.shape[1]):
        zone[SINGLES, word] = zone[PAIRS, word] = 0


@inner
def _widen(zone: Words, by: Words) -> None:
    for word in range(zone.shape[1]):
        zone[SINGLES, word] |= by[SINGLES, word]
        zone[PAIRS, word] |= by[PAIRS, word]


@inner
def node_of(proofs: Proofs, key: int) -> int:
    """The node of a position, which is made if it is new."""
    slot = (key >> 16) % len(proofs.slots)
    while proofs.slots[slot] and proofs.nodes[proofs.slots[slot]]["key"] != key:
        slot = (slot + 1) % len(proofs.slots)
    if not proofs.slots[slot]:
        proofs.slots[slot] = proofs.used[0]
        proofs.nodes[proofs.used[0]]["key"] = key
        proofs.used[0] += 1
    return int(proofs.slots[slot])


@inner
def _update_numbers(proofs: Proofs, node: int) -> int:
    """Sum up a node's moves, and return the edge that is cheapest to prove good."""
    parent = proofs.nodes[node]
    best, proof, disproof = parent["first"], np.inf, 0.0
    for edge in range(parent["first"], parent["first"] + parent["count"]):
        cost, child = proofs.edges[edge]["cost"], proofs.nodes[proofs.edges[edge]["child"]]
        if child["result"] != UNKNOWN:  # found by way of another parent
            work = 0.0
        elif proofs.edges[edge]["child"]:
            work = cost * child["disproof"]
            disproof += child["proof"] / cost
        else:
            work = cost * proofs.guesses.first_disproof * parent["odds"]
            disproof += 1 / (cost * parent["odds"])
        if work < proof:
            best, proof = edge, work
    parent["proof"], parent["disproof"] = min(proof, 1e30), min(disproof, 1e30)
    return int(best)


@inner
def choose(proofs: Proofs, node: int, depth: int) -> int:
    """The move to try from a node that has some. The game plays it, and marks `steps[depth]`."""
    edge = _update_numbers(proofs, node)
    proofs.path[depth, 0], proofs.path[depth, 1] = node, edge
    _clear(proofs.steps[depth, MOVER])
    _clear(proofs.steps[depth, OTHER])
    return int(proofs.edges[edge]["move"])


@inner
def follow(proofs: Proofs, depth: int, key: int) -> int:
    """The node that the chosen move led to."""
    edge = proofs.edges[proofs.path[depth, 1]]
    if not edge["child"]:
        edge["child"] = node_of(proofs, key)
    return int(edge["child"])


@inner
def settle(proofs: Proofs, node: int, result: int, length: int, best: int) -> None:
    """Record a result. The node's zone is the game's to mark."""
    record = proofs.nodes[node]
    record["result"], record["length"], record["best"], record["count"] = result, length, best, 0


@inner
def expand(proofs: Proofs, node: int, count: int, chance: float, prunes_below: int) -> None:
    """Give a leaf the first `count` moves offered. With none, it fails."""
    record, best = proofs.nodes[node], -1e9
    record["first"], record["count"] = proofs.used[1], count
    record["odds"], record["prunes_below"] = (
        np.sqrt((1.01 - chance) / (chance + 0.01)),
        prunes_below,
    )
    proofs.used[1] += count
    for index in range(count):
        best = max(best, proofs.appeal[index])
    for index in range(count):
        edge = proofs.edges[record["first"] + index]
        edge["move"], edge["child"] = proofs.offered[index], 0
        edge["cost"] = np.exp(proofs.guesses.focus * min(best - proofs.appeal[index], 14.0))
    if count:
        _update_numbers(proofs, node)
    else:
        record["result"] = FAILS


@inner
def _refute(proofs: Proofs, node: int, refuted: int, zone: Words, length: int) -> None:
    """Drop a move that fails, and with it those that the same proof answers."""
    record, kept = proofs.nodes[node], 0
    _widen(proofs.zones[node], zone)
    record["length"] = max(record["length"], length)
    for edge in range(record["first"], record["first"] + record["count"]):
        move = proofs.edges[edge]["move"]
        if edge == refuted:
            continue
        if length >= record["prunes_below"] or is_marked(zone[SINGLES], proofs.bit[move]):
            proofs.edges[record["first"] + kept] = proofs.edges[edge]
            kept += 1
        elif is_marked(zone[PAIRS], proofs.bit[move]):
            for word in range(zone.shape[1]):
                proofs.zones[node, SINGLES, word] |= zone[PAIRS, word] & proofs.partners[move, word]
    record["count"] = kept
    if not kept:
        record["result"] = FAILS


@inner
def back_up(proofs: Proofs, depth: int) -> None:
    """Pass what is known of the leaf at this depth up the path."""
    for level in range(depth - 1, -1, -1):
        node, edge = proofs.path[level, 0], proofs.path[level, 1]
        child = proofs.edges[edge]["child"]
        result, length = proofs.nodes[child]["result"], proofs.nodes[child]["length"] + 1
        if result != UNKNOWN:
            zone = proofs.steps[level, MOVER if result == FAILS else OTHER]
            _widen(zone, proofs.zones[child])
            if result == SUCCEEDS:
                _refute(proofs, node, edge, zone, length)
            else:
                _clear(proofs.zones[node])
                _widen(proofs.zones[node], zone)
                settle(proofs, node, SUCCEEDS, length, proofs.edges[edge]["move"])
        if proofs.nodes[node]["count"]:
            _update_numbers(proofs, node)
