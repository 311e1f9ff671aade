"""The search of a TwixT position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbem.engine.compiled import Floats, compiled, copy, inner
from pbem.engine.guided import GuidedSearch, capacity_for
from pbem.engine.network import Network, Weights, load_weights, new_network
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
from pbem.engine.twixt.board import (
    Board,
    compiled_board,
    hole_name,
    is_free,
    key_of,
    list_blocks,
    new_board,
    play,
    reset,
    winning_hole,
)
from pbem.engine.twixt.encoding import Encoder, judge_position, new_encoder
from pbem.engine.twixt.judge import Judge, evaluate, new_judge
from pbem.rules.twixt.position import TwixtPosition

TUNING = Tuning(exploration=0.8, doubt=0.1, greed=4.0)
VOLTAGES_KEPT = 2_000_000


@by_reference
class Tools(NamedTuple):
    network: Network
    encoder: Encoder
    judge: Judge
    voltages: Floats
    """By node, as far as there is room. Any other node's only make the circuits slower to solve."""


@inner
def _open(table: Table, depth: int, board: Board, side: int, tools: Tools) -> None:
    node, judge, voltages = table.path[depth, 0], tools.judge, tools.voltages
    win = winning_hole(board, side)
    if win:
        table.offered[0], table.appeal[0] = win, 0
        expand(table, node, 1, 1.0)
        table.edges[table.nodes[node]["first"]]["child"] = end = node_of(table, 0)
        settle(table, end, LOST, 0)
        settle(table, node, WON, 1)
        return
    for each in range(2 if depth else 0):
        copy(judge.circuits[each].voltage, voltages[table.path[depth - 1, 0] % len(voltages), each])
    value = evaluate(board, side, judge)
    for each in range(2):
        copy(voltages[node % len(voltages), each], judge.circuits[each].voltage)
    value = judge_position(tools.network, tools.encoder, board, side, judge, value)
    threat, count = winning_hole(board, 1 - side), 0
    if threat:
        count = list_blocks(board, side, threat, table.offered)
    if not count:
        for hole in range(board.grid.start, board.grid.stop):
            table.offered[count] = hole
            count += is_free(board, hole, side)
        if threat and count:  # With no block, any one move stands for them all.
            table.offered[0], count = tools.encoder.places[0, 0], 1
    for index in range(count):
        table.appeal[index] = judge.appeal[table.offered[index]]
    expand(table, node, count, value)


@compiled
def _simulate(
    table: Table, root: Board, board: Board, mover: int, tools: Tools, first: int, count: int
) -> None:
    """Search from the root, after playing the move `first` there unless that is -1."""
    if first >= 0:
        play(root, first, 1 - mover)
    if first >= 0 or not table.path[0, 0]:
        start_at(table, key_of(root, mover))
        count += 1
    while count and has_room(table):
        reset(board, root)
        node, depth, side, known = table.path[0, 0], 0, mover, True
        while known and leads_on(table, node):
            edge = table.edges[choose(table, depth)]
            play(board, edge["move"], side)
            side, depth, known = 1 - side, depth + 1, edge["child"] != 0
            if not known:
                edge["child"] = node_of(table, key_of(board, side))
            table.path[depth, 0] = node = edge["child"]
        if is_due(table, node):
            _open(table, depth, board, side, tools)
        back_up(table, depth)
        count -= 1


class TwixtSearch(GuidedSearch):
    hopeless = 0.05

    def __init__(
        self,
        position: TwixtPosition,
        playouts: float,
        weights: Weights | None = None,
        tuning: Tuning = TUNING,
    ) -> None:
        self._root, self._side = compiled_board(position), position.side
        grid, holes, capacity = self._root.grid, len(self._root.owner), capacity_for(playouts)
        self._board, encoder = (
            new_board(grid.columns, grid.rows, grid.own_links_cross),
            new_encoder(self._root),
        )
        self.table = new_table(capacity, holes, tuning)
        self.network = new_network(weights or load_weights("twixt"), len(encoder.near))
        self.encoding, self.node_of = encoder.encoding, encoder.node_of
        voltages = np.zeros((min(capacity, VOLTAGES_KEPT // holes), 2, holes), np.float32)
        self._tools = Tools(self.network, encoder, new_judge(self._root), voltages)

    def simulate(self, count: int) -> None:
        _simulate(self.table, self._root, self._board, self._side, self._tools, -1, count)

    def advance(self, move: int) -> None:
        self._side = 1 - self._side
        _simulate(self.table, self._root, self._board, self._side, self._tools, move, 0)

    def playable(self) -> NDArray[np.bool_]:
        return np.asarray(np.arange(self.encoding.size[0]) <= self.node_of.max())

    def name(self, move: int) -> str:
        return hole_name(self._root.grid, move)
