"""The search of Hex and Random Links: the network judges each position, and connections prove."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbem.engine.cells.board import (
    Board,
    compiled_board,
    key_of,
    new_board,
    play,
    reset,
    winner,
    winning_cell,
)
from pbem.engine.cells.connections import BITS, Connections, carrier_bits, room_for_connections
from pbem.engine.cells.crossing_encoding import EMPTY, Encoder, describe, new_encoder
from pbem.engine.cells.inferior import fill_in
from pbem.engine.cells.knowledge import MOVER_WINS, examine
from pbem.engine.compiled import Ints, Words, compiled, count_bits, inner
from pbem.engine.guided import GuidedSearch, capacity_for
from pbem.engine.network import Network, Weights, load_weights, new_network, rate
from pbem.engine.proofs import is_marked, mark
from pbem.engine.puct import (
    Table,
    Tuning,
    back_up,
    choose,
    expand,
    has_room,
    is_due,
    leads_on,
    new_table,
    node_of,
    settle,
    start_at,
)
from pbem.engine.references import by_reference
from pbem.engine.search import LOST, WON
from pbem.rules.stones import StonesPosition

TUNING = Tuning(exploration=0.7, doubt=0.1, greed=4.0)


@by_reference
class Tools(NamedTuple):
    network: Network
    encoder: Encoder
    found: tuple[Connections, Connections]
    bits: Ints
    zones: Words


@inner
def _offer_moves(table: Table, board: Board, side: int, tools: Tools, closely: bool) -> int:
    """List the moves that might win. Return their number, 0 if it is lost, or MOVER_WINS.

    A win's cells are left in the first zone.
    """
    zone, won = tools.zones[0, 0], winner(board)
    zone[0] = zone[1] = 0
    if won >= 0:
        return MOVER_WINS if won == side else 0
    for role in range(2):
        table.offered[0] = cell = winning_cell(board, side ^ role)
        if cell >= 0:
            mark(zone, tools.bits[cell])
            return 1 if role else MOVER_WINS
    count = board.left[0]
    for index in range(count):
        table.offered[index] = board.empty[index]
    if closely:
        return examine(
            tools.found, board, tools.bits, side, table.offered, table.appeal, count, zone
        )
    return int(count)


@inner
def _open(table: Table, depth: int, board: Board, side: int, tools: Tools) -> None:
    node, zone, encoder = table.path[depth, 0], tools.zones[0, 0], tools.encoder
    count = _offer_moves(table, board, side, tools, table.nodes[node]["looks"] > 0)
    if count <= 0 and depth:
        settle(table, node, WON if count else LOST, count_bits(zone[0]) + count_bits(zone[1]))
        return
    if count <= 0:  # The root needs a move, which its children's proofs will give.
        lost, count = count == 0, 0
        for index in range(board.left[0]):
            table.offered[count] = cell = board.empty[index]
            count += lost or is_marked(zone, tools.bits[cell])
    describe(encoder, board, side)
    opinion = rate(tools.network, encoder.encoding)
    for index in range(count):
        table.appeal[index] = tools.network.appeal[encoder.node_of[table.offered[index]]]
    expand(table, node, count, opinion)


@compiled
def _simulate(
    table: Table, root: Board, board: Board, mover: int, tools: Tools, first: int, count: int
) -> None:
    """Search from the root, after playing the move `first` there unless that is -1."""
    if first >= 0:
        play(root, first, 1 - mover)
    if first >= 0 or not table.path[0, 0]:
        reset(board, root)
        fill_in(board, board.graph.cells - board.left[0], mover, tools.bits, tools.zones)
        # Once the game is decided, the captured cells have to be played for real.
        if _offer_moves(table, board, mover, tools, first < 0) > 0:
            reset(root, board)
        start_at(table, key_of(root, mover))
        count += 1
    while count and has_room(table):
        reset(board, root)
        node, depth, side, known = table.path[0, 0], 0, mover, True
        while known and leads_on(table, node):
            edge = table.edges[choose(table, depth)]
            play(board, edge["move"], side)
            known = edge["child"] != 0
            if not known or board.left[0] != table.nodes[edge["child"]]["note"]:
                fill_in(board, 1, side, tools.bits, tools.zones)
            side, depth = 1 - side, depth + 1
            if not known:
                edge["child"] = node_of(table, key_of(board, side))
                table.nodes[edge["child"]]["note"] = board.left[0]
            table.path[depth, 0] = node = edge["child"]
        if is_due(table, node):
            _open(table, depth, board, side, tools)
        back_up(table, depth)
        count -= 1


class CrossingSearch(GuidedSearch):
    def __init__(
        self,
        position: StonesPosition,
        playouts: float,
        weights: Weights | None = None,
        tuning: Tuning = TUNING,
    ) -> None:
        self._root, self._side = compiled_board(position), position.side
        self._names, graph = position.board.names, self._root.graph
        self._board, encoder = new_board(graph), new_encoder(graph)
        self.table = new_table(capacity_for(playouts), graph.cells, tuning)
        self.network = new_network(weights or load_weights(position.game.name), len(encoder.what))
        self.encoding, self.node_of = encoder.encoding, encoder.node_of
        found, zones = room_for_connections(graph.cells), np.zeros((2, 2, BITS // 64), np.int64)
        self._tools = Tools(self.network, encoder, found, carrier_bits(self._root), zones)

    def simulate(self, count: int) -> None:
        _simulate(self.table, self._root, self._board, self._side, self._tools, -1, count)

    def advance(self, move: int) -> None:
        self._side = 1 - self._side
        _simulate(self.table, self._root, self._board, self._side, self._tools, move, 0)

    def playable(self) -> NDArray[np.bool_]:
        return np.asarray(self._tools.encoder.what[: self.encoding.size[0]] == EMPTY)

    def name(self, move: int) -> str:
        return self._names[move][0]
