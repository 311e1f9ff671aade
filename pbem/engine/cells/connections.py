"""Virtual connections, found by H-search on the graph of spaces.

A *point* is an empty cell, one of the side's chains, or one of its edges. A *full* connection joins
two points even if the opponent moves first, and a *semi* connection if the side itself does. Its
*carrier* is the empty cells that it needs. Two in series make a longer one, and semi connections
whose carriers have no cell in common make a full one.

A carrier is two words of bits. On a large board cells share a bit, so some connections are missed,
but none is made up.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbem.engine.cells.board import Board
from pbem.engine.compiled import Ints, Records, Words, count_bits, find, inlined, inner
from pbem.engine.references import by_reference

Carrier = tuple[int, int]
BITS = 128
FULL, SEMI = 0, 1
NO_CELLS = (0, 0)

MOST_EDGES = 3
GOAL = 1
"""The pair whose connections win the game. Pair 0 stands for none."""
MOST_PAIRS = 12_000
MOST_FULLS = 6
USUAL_SEMIS = 8
"""Past this number, a pair takes only semi connections that bring a full one nearer."""
MOST_SEMIS = 24
MOST_WAITING = 30_000
MOST_PARTNERS = 250
LOOSE_CELLS = 0
"""The largest carrier between two empty cells that is built on. They are many, and seldom help."""
TO_EMPTY, TO_STONES = 0, 1

_PAIR = np.dtype(
    [
        ("ends", np.int32, 2),
        ("count", np.int32, 2),  # of FULL and SEMI connections
        ("shared", np.int64, 2),  # by all the semi connections
        ("fulls", np.int64, (MOST_FULLS, 2)),
        ("semis", np.int64, (MOST_SEMIS, 2)),
    ]
)
_POINT = np.dtype(
    [
        ("bit", np.int64, 2),  # none but for an empty cell
        ("count", np.int64, 2),  # of partners, TO_EMPTY and TO_STONES
        ("partners", np.int64, (2, MOST_PARTNERS, 3)),  # a carrier with the point's bit, the point
    ]
)


@by_reference
class Connections(NamedTuple):
    points: Records
    """By cell, and then by edge. A chain is the point at its root."""
    pairs: Records
    pair_of: Ints
    """By two points, the lower first."""
    waiting: Words
    """Full connections not yet built on: a carrier, the pair, and the next of the same size."""
    first_waiting: Ints
    """By the size of the carrier."""
    used: Ints
    """Three numbers: the pairs and the rows of `waiting` in use, and the least size there."""


def _new_connections(cells: int) -> Connections:
    points = cells + MOST_EDGES
    return Connections(
        np.zeros(points, _POINT),
        np.zeros(MOST_PAIRS, _PAIR),
        pair_of=np.zeros((points, points), np.int32),
        waiting=np.zeros((MOST_WAITING, 4), np.int64),
        first_waiting=np.zeros(BITS + 1, np.int32),
        used=np.zeros(3, np.int32),
    )


@lru_cache(maxsize=2)
def room_for_connections(cells: int) -> tuple[Connections, Connections]:
    """For the mover and the other side. It holds nothing between searches, so they share it."""
    return _new_connections(cells), _new_connections(cells)


def carrier_bits(board: Board) -> Ints:
    """By cell: its bit. Only the cells that are empty now need one."""
    return np.asarray((np.cumsum(board.owner[: board.graph.cells] == 0) - 1) % BITS, np.int32)


@inlined
def _read(row: Words) -> Carrier:
    return row[0], row[1]


@inlined
def _write(row: Words, carrier: Carrier) -> None:
    row[0], row[1] = carrier


@inlined
def _union(one: Carrier, other: Carrier) -> Carrier:
    return one[0] | other[0], one[1] | other[1]


@inlined
def _common(one: Carrier, other: Carrier) -> Carrier:
    return one[0] & other[0], one[1] & other[1]


@inlined
def _overlap(one: Carrier, other: Carrier) -> bool:
    return (one[0] & other[0] | one[1] & other[1]) != 0


@inlined
def _within(one: Carrier, other: Carrier) -> bool:
    return (one[0] & ~other[0] | one[1] & ~other[1]) == 0


@inlined
def _size(carrier: Carrier) -> int:
    return count_bits(carrier[0]) + count_bits(carrier[1])


@inlined
def _any_within(carriers: Words, count: int, carrier: Carrier) -> bool:
    found = False
    for index in range(count):
        found |= _within(_read(carriers[index]), carrier)
    return found


@inlined
def _drop_wider(carriers: Words, count: int, carrier: Carrier) -> int:
    """Drop the carriers that hold all of this one, and return how many are left."""
    kept = 0
    for index in range(count):
        old = _read(carriers[index])
        _write(carriers[kept], old)
        kept += not _within(carrier, old)
    return kept


@inlined
def _start_pair(found: Connections, number: int, low: int, high: int) -> None:
    pair = found.pairs[number]
    _write(pair["ends"], (low, high))
    _write(pair["count"], (0, 0))
    _write(pair["shared"], (-1, -1))
    found.pair_of[low, high] = number


@inlined
def _pair(found: Connections, one: int, other: int) -> int:
    low, high = min(one, other), max(one, other)
    if not found.pair_of[low, high] and found.used[0] < MOST_PAIRS:
        _start_pair(found, found.used[0], low, high)
        found.used[0] += 1
    return int(found.pair_of[low, high])


@inner
def _add_full(found: Connections, number: int, carrier: Carrier) -> None:
    pair, row = found.pairs[number], found.used[1]
    fulls, count = pair["fulls"], pair["count"]
    if not number or row == MOST_WAITING or _any_within(fulls, count[FULL], carrier):
        return
    count[FULL] = _drop_wider(fulls, count[FULL], carrier)
    if count[FULL] < MOST_FULLS:
        _write(fulls[count[FULL]], carrier)
        count[FULL] += 1
        size = _size(carrier)
        _write(found.waiting[row], carrier)
        found.waiting[row, 2], found.waiting[row, 3] = number, found.first_waiting[size]
        found.first_waiting[size] = row
        found.used[1], found.used[2] = row + 1, min(found.used[2], size)


@inlined
def _completed(semis: Words, count: int, shared: Carrier, carrier: Carrier) -> Carrier:
    """Add semi connections, always the one that costs fewest cells, until they share no cell."""
    while shared != NO_CELLS:
        best, least = 0, 4 * BITS
        for index in range(count):
            semi = _read(semis[index])
            cost = _size(_union(carrier, semi)) + 2 * _size(_common(shared, semi))
            if cost < least and not _within(shared, semi):
                best, least = index, cost
        shared, carrier = _common(shared, _read(semis[best])), _union(carrier, _read(semis[best]))
    return carrier


@inner
def _add_semi(found: Connections, number: int, carrier: Carrier) -> None:
    pair = found.pairs[number]
    semis, count, shared = pair["semis"], pair["count"], _read(pair["shared"])
    if _any_within(pair["fulls"], count[FULL], carrier) or _any_within(semis, count[SEMI], carrier):
        return
    others = _drop_wider(semis, count[SEMI], carrier)
    crowded = others == count[SEMI] and others >= USUAL_SEMIS and _within(shared, carrier)
    if not number or others == MOST_SEMIS or crowded:
        return
    _write(semis[others], carrier)
    _write(pair["shared"], _common(shared, carrier))
    count[SEMI] = others + 1
    if _overlap(shared, carrier):
        return
    paired = False
    for index in range(others):
        if not _overlap(_read(semis[index]), carrier):
            _add_full(found, number, _union(_read(semis[index]), carrier))
            paired = True
    if not paired:
        _add_full(found, number, _completed(semis, others, carrier, carrier))


@inner
def _extend(found: Connections, middle: int, end: int, carrier: Carrier) -> None:
    """Put a new full connection in series with each older one that meets it at `middle`."""
    point, end_bit = found.points[middle], _read(found.points[end]["bit"])
    key, needed = _read(point["bit"]), _union(carrier, end_bit)
    own_kind = TO_STONES if end_bit == NO_CELLS else TO_EMPTY
    for kind in range(2):
        loose = kind == TO_EMPTY and own_kind == TO_EMPTY
        if loose and _size(carrier) > LOOSE_CELLS:
            continue
        for index in range(point["count"][kind]):
            partner = point["partners"][kind, index]
            other = partner[2]
            if other == end or _overlap(needed, _read(partner)):
                continue
            other_bit = found.points[other]["bit"]
            both = _union(carrier, (partner[0] & ~other_bit[0], partner[1] & ~other_bit[1]))
            if loose and _size(both) > LOOSE_CELLS:
                continue
            if key == NO_CELLS:
                _add_full(found, _pair(found, end, other), both)
            else:
                _add_semi(found, _pair(found, end, other), _union(both, key))
    if point["count"][own_kind] < MOST_PARTNERS:
        partner = point["partners"][own_kind, point["count"][own_kind]]
        partner[0], partner[1], partner[2] = needed[0], needed[1], end
        point["count"][own_kind] += 1


@inner
def _build(found: Connections, enough: int) -> None:
    """Build on the waiting connections, the smallest first, until the goal has one of a kind."""
    cells, goal = len(found.points) - MOST_EDGES, found.pairs[GOAL]["count"]
    while found.used[2] <= BITS and not goal[FULL] and not goal[enough]:
        row = found.first_waiting[found.used[2]]
        if not row:
            found.used[2] += 1
            continue
        found.first_waiting[found.used[2]] = found.waiting[row, 3]
        carrier, pair = _read(found.waiting[row]), found.pairs[found.waiting[row, 2]]
        current = False
        for index in range(pair["count"][FULL]):
            current |= _read(pair["fulls"][index]) == carrier
        for turn in range(2 if current else 0):
            if pair["ends"][turn] < cells:
                _extend(found, pair["ends"][turn], pair["ends"][1 - turn], carrier)


@inner
def _join_three_edges(found: Connections, middle: int) -> None:
    """Y's goal: connections from one point to each edge. One of them may need a move."""
    cells, key = len(found.points) - MOST_EDGES, _read(found.points[middle]["bit"])
    for turn in range(3 if key == NO_CELLS else 1):
        first = found.pairs[found.pair_of[middle, cells + turn]]
        second = found.pairs[found.pair_of[middle, cells + (turn + 1) % 3]]
        third = found.pairs[found.pair_of[middle, cells + (turn + 2) % 3]]
        for one in first["fulls"][: first["count"][FULL]]:
            for other in second["fulls"][: second["count"][FULL]]:
                if _overlap(_read(one), _read(other)):
                    continue
                both = _union(_union(_read(one), _read(other)), key)
                for last in third["fulls"][: third["count"][FULL]]:
                    if not _overlap(both, _read(last)) and key == NO_CELLS:
                        _add_full(found, GOAL, _union(both, _read(last)))
                    elif not _overlap(both, _read(last)):
                        _add_semi(found, GOAL, _union(both, _read(last)))
                for last in third["semis"][: third["count"][SEMI] if key == NO_CELLS else 0]:
                    if not _overlap(both, _read(last)):
                        _add_semi(found, GOAL, _union(both, _read(last)))


@inner
def _forget(found: Connections, edges: int) -> None:
    for pair in found.pairs[: found.used[0]]:
        found.pair_of[pair["ends"][0], pair["ends"][1]] = 0
    for point in found.points:
        _write(point["count"], (0, 0))
        _write(point["bit"], NO_CELLS)
    for size in range(BITS + 1):
        found.first_waiting[size] = 0
    found.used[0], found.used[1], found.used[2] = GOAL + 1, 1, 0
    cells = len(found.points) - MOST_EDGES
    # With three edges, no two points are the goal.
    _start_pair(found, GOAL, cells, cells + 1 if edges == 2 else cells)


@inlined
def _point_of(board: Board, cell: int) -> int:
    """With two edges to join, a chain that touches one is as good as that edge."""
    if not board.owner[cell]:
        return cell
    root = find(board.parent, cell)
    on_edge = board.graph.edges == 2 and board.reach[root]
    return int(board.graph.cells + (board.reach[root] >> 1) if on_edge else root)


@inner
def connect(found: Connections, board: Board, bits: Ints, side: int, enough: int) -> None:
    """Find this side's connections. It stops at a winning one that is FULL or of kind `enough`."""
    graph = board.graph
    _forget(found, graph.edges)
    for cell in range(graph.cells):
        if board.owner[cell] == side + 1 and graph.wins[board.reach[cell]]:
            _add_full(found, GOAL, NO_CELLS)
        elif not board.owner[cell]:
            found.points[cell]["bit"][bits[cell] >> 6] = 1 << (bits[cell] & 63)
        if board.owner[cell] == 2 - side:
            continue
        point = _point_of(board, cell)
        for edge in range(graph.edges):
            if graph.marks[side, cell] >> edge & 1 and point < graph.cells:
                _add_full(found, _pair(found, point, graph.cells + edge), NO_CELLS)
        for other in graph.neighbours[cell, : graph.degree[cell]]:
            if other < cell and board.owner[other] != 2 - side and _point_of(board, other) != point:
                _add_full(found, _pair(found, point, _point_of(board, other)), NO_CELLS)
    _build(found, enough)
    for middle in range(graph.cells if graph.edges == 3 else 0):
        _join_three_edges(found, middle)


@inner
def has_win(found: Connections, kind: int, zone: Words) -> bool:
    """Whether the goal has a connection of this kind, or a full one. Its carrier goes in `zone`."""
    goal = found.pairs[GOAL]
    for each in range(kind + 1):
        if goal["count"][each]:
            _write(zone, _read(goal["semis"][0] if each == SEMI else goal["fulls"][0]))
            return True
    return False


@inner
def must_play(found: Connections, zone: Words) -> Carrier:
    """The cells where the opponent can stop every winning threat. The threats go in `zone`."""
    goal, shared, threats = found.pairs[GOAL], (-1, -1), NO_CELLS
    for semi in goal["semis"][: goal["count"][SEMI]]:
        if not _within(shared, _read(semi)):
            shared, threats = _common(shared, _read(semi)), _union(threats, _read(semi))
    _write(zone, threats)
    return shared
