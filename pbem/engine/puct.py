"""The search that a network guides, as a table of positions. It knows no board.

One simulation is `choose` down to a position that `is_due`, the game's own judgement
of it by `expand` or `settle`, and `back_up`. Lines that reach the same position share it.
A position falls due again as its visits grow, and each time it gets more moves and flatter priors.
All figures are for the side to move.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, Ints, Records, at, inlined, inner
from pbem.engine.references import by_reference
from pbem.engine.search import LOST, OPEN, WON

NEVER = 1 << 30
LOOKS = np.array(
    [
        # the most moves, the power of the priors, the share spread evenly, the next look
        (10, 1.0, 0.0, 20),
        (24, 0.9, 0.03, 150),
        (64, 0.75, 0.08, 1_200),
        (NEVER, 0.6, 0.2, NEVER),
    ]
)
EDGES_A_NODE = 14

_NODE = np.dtype(
    [
        ("key", np.int64),
        ("opinion", np.float32),  # the network's chance
        ("value", np.float32),  # the search's
        ("visits", np.int32),
        ("due", np.int32),  # the visits at which it is next looked at
        ("first", np.int32),
        ("count", np.int16),
        ("length", np.int16),  # of a proof, in moves
        ("note", np.int16),  # the game's own
        ("looks", np.int8),
        ("proof", np.int8),
        ("complete", np.bool_),  # whether no move but its edges could win
    ],
    align=True,
)
_EDGE = np.dtype(
    [
        ("move", np.int32),
        ("child", np.int32),
        ("prior", np.float32),
        ("visits", np.float32),
        ("value", np.float32),
    ],
    align=True,
)


class Tuning(NamedTuple):
    exploration: float
    """How much a move's prior counts against its results."""
    doubt: float
    """How much worse than its position a move is taken to be before it is tried."""
    greed: float
    """How little a worse move counts in its position's value."""


@by_reference
class Table(NamedTuple):
    nodes: Records
    edges: Records
    slots: Ints
    """A hash table of nodes. Node 0 stands for none."""
    used: Ints
    """Two numbers: the nodes and the edges in use."""
    path: Ints
    """By depth: a node, and the edge taken from it. It starts at the root."""
    offered: Ints
    """The moves that the game offers to `expand`, and in `appeal` their logarithmic likelihoods."""
    appeal: Floats
    tuning: Tuning


def new_table(capacity: int, most_moves: int, tuning: Tuning) -> Table:
    """An empty table. Memory is taken from the system only as it fills."""
    return Table(
        np.zeros(capacity + 2, _NODE),
        np.zeros(EDGES_A_NODE * capacity + 4 * most_moves, _EDGE),
        slots=np.zeros(2 * capacity + 5, np.int32),
        used=np.array([1, 0], np.int32),
        path=np.zeros((most_moves + 2, 2), np.int32),
        offered=np.zeros(most_moves + 1, np.int32),
        appeal=np.zeros(most_moves + 1, np.float32),
        tuning=tuning,
    )


@inlined
def has_room(table: Table) -> bool:
    spare_nodes, spare_edges = len(table.nodes) - table.used[0], len(table.edges) - table.used[1]
    return bool(spare_nodes > 1 and spare_edges >= len(table.offered))


@inner
def node_of(table: Table, key: int) -> int:
    """The node of a position, which is made if it is new."""
    slots, nodes = table.slots, table.nodes
    slot = (key >> 16) % len(slots)
    while slots[slot] and nodes[slots[slot]]["key"] != key:
        slot = (slot + 1) % len(slots)
    if not slots[slot]:
        slots[slot] = table.used[0]
        nodes[slots[slot]]["key"] = key
        table.used[0] += 1
    return int(slots[slot])


@inner
def start_at(table: Table, key: int) -> None:
    """Make a position the root. It is due for a wider look than a leaf gets."""
    table.path[0, 0] = node_of(table, key)
    root = table.nodes[table.path[0, 0]]
    root["looks"], root["due"], root["proof"] = 1, 0, OPEN


@inlined
def is_due(table: Table, node: int) -> bool:
    record = table.nodes[node]
    return bool(record["proof"] == OPEN and record["visits"] >= record["due"])


@inlined
def leads_on(table: Table, node: int) -> bool:
    record = table.nodes[node]
    return bool(record["proof"] == OPEN and record["count"] and record["visits"] < record["due"])


@inner
def choose(table: Table, depth: int) -> int:
    """The edge to take from the node at this depth of the path."""
    parent, tuning = table.nodes[table.path[depth, 0]], table.tuning
    # Near a certain result the values differ little, and the priors must not drown them.
    spread = 0.25 + 1.5 * np.sqrt(parent["value"] * (1 - parent["value"]) + 1e-4)
    urge = tuning.exploration * spread * np.sqrt(parent["visits"])
    urge *= 1 + 0.4 * np.log(1 + parent["visits"] / 300)
    untried = parent["value"] - tuning.doubt * spread
    best, best_score = parent["first"], -9.0
    for index in range(parent["first"], parent["first"] + parent["count"]):
        edge = table.edges[at(index)]
        value = edge["value"] if edge["visits"] else untried
        score = value + urge * edge["prior"] / (1 + edge["visits"])
        if score > best_score and table.nodes[at(edge["child"])]["proof"] != WON:
            best, best_score = index, score
    table.path[depth, 1] = best
    return int(best)


@inner
def settle(table: Table, node: int, proof: int, length: int) -> None:
    record = table.nodes[node]
    record["proof"], record["length"], record["value"] = proof, length, proof == WON


@inner
def expand(table: Table, node: int, count: int, opinion: float) -> None:
    """Give a node the likeliest of the `count` moves offered. Those that it had keep their figures.

    The game offers every move that might win. With none, it is drawn.
    """
    record, moves, appeal, edges = table.nodes[node], table.offered, table.appeal, table.edges
    width, power, evenly, due = LOOKS[record["looks"]]
    first, kept, weight = table.used[1], count if count < width else int(width), 0.0
    for place in range(kept):
        best = place
        for index in range(place + 1, count):
            best = index if appeal[at(index)] > appeal[at(best)] else best
        moves[place], moves[best] = moves[best], moves[place]
        appeal[place], appeal[best] = appeal[best], appeal[place]
        edge = edges[first + place]
        edge["move"], edge["prior"] = moves[place], np.exp(power * (appeal[place] - appeal[0]))
        weight += edge["prior"]
        for index in range(record["first"], record["first"] + record["count"]):
            old = edges[at(index)]
            if old["move"] == edge["move"]:
                edge["child"], edge["visits"] = old["child"], old["visits"]
                edge["value"] = old["value"]
    for index in range(first, first + kept):
        edges[index]["prior"] = (1 - evenly) * edges[index]["prior"] / weight + evenly / kept
    table.used[1] += kept
    record["first"], record["count"], record["due"] = first, kept, due
    record["complete"], record["opinion"] = kept == count, opinion if count else 0.5
    record["looks"] += due < NEVER


@inner
def _sum_up(table: Table, node: int) -> None:
    """A node's value is a mean of its moves', in which plainly worse ones count little."""
    record, edges = table.nodes[node], table.edges
    usual, most, longest, unrefuted = record["opinion"], 0.0, 0, 0
    for index in range(record["first"], record["first"] + record["count"]):
        edge = edges[at(index)]
        child = table.nodes[at(edge["child"])]
        edge["value"] = 1 - child["value"]
        if child["proof"] == LOST:
            settle(table, node, WON, child["length"] + 1)
            return
        if child["proof"] == WON:
            longest = child["length"] if child["length"] > longest else longest
            continue
        unrefuted += 1
        if edge["visits"] > most:
            usual, most = edge["value"], edge["visits"]
    weight, value = 1.0, record["opinion"]
    for index in range(record["first"], record["first"] + record["count"]):
        edge = edges[at(index)]
        if edge["visits"]:
            worse = (usual - edge["value"]) * np.sqrt(edge["visits"]) * table.tuning.greed
            share = edge["visits"] / (1 + worse * worse) if worse > 0 else edge["visits"]
            weight, value = weight + share, value + share * edge["value"]
    record["value"] = value / weight
    if record["count"] and not unrefuted:
        record["due"] = 0
        if record["complete"]:
            settle(table, node, LOST, longest + 1)


@inner
def back_up(table: Table, depth: int) -> None:
    """Count a visit of the path down to this depth, and bring its values up to date."""
    for level in range(depth, -1, -1):
        node = table.path[level, 0]
        table.nodes[node]["visits"] += 1
        if level < depth:
            table.edges[table.path[level, 1]]["visits"] += 1
        if table.nodes[node]["proof"] == OPEN:
            _sum_up(table, node)
