"""Proofs in the games of stones."""

import numpy as np

from pbem.engine.cells.board import (
    Board,
    compiled_board,
    key_of,
    last_cell,
    new_board,
    play,
    reset,
    winning_cell,
)
from pbem.engine.cells.connections import BITS, Connections, carrier_bits, room_for_connections
from pbem.engine.cells.crossing_encoding import Encoder, describe, new_encoder
from pbem.engine.cells.features import list_moves, load_patterns
from pbem.engine.cells.inferior import fill_in
from pbem.engine.cells.knowledge import examine
from pbem.engine.claims import Claim
from pbem.engine.compiled import Floats, compiled, copy, count_bits, inner
from pbem.engine.network import Network, load_weights, new_network, rate
from pbem.engine.proofs import (
    ENDLESS,
    FAILS,
    MOVER,
    NO_MOVE,
    SINGLES,
    SUCCEEDS,
    UNKNOWN,
    Guesses,
    Proofs,
    back_up,
    choose,
    expand,
    follow,
    mark,
    new_proofs,
    node_of,
    settle,
)
from pbem.engine.prover import Prover
from pbem.rules.hex import CrossingGame
from pbem.rules.stones import StonesPosition

GUESSES = Guesses(focus=0.25, first_disproof=1.5)


@inner
def _key(board: Board, side: int, wants_draw: bool) -> int:
    return int(key_of(board, side) ^ board.graph.keys[-1, int(wants_draw)])


@inner
def _open_race(proofs: Proofs, node: int, board: Board, side: int, count: int) -> None:
    """In Havannah a connection may come too late, so only wins in one are known."""
    win, threat = winning_cell(board, side), winning_cell(board, 1 - side)
    if win >= 0:
        settle(proofs, node, SUCCEEDS, 1, win)
        return
    if threat >= 0:
        proofs.offered[0], count = threat, 1
    expand(proofs, node, count, 0.5, 0)


@inner
def _open_by_connections(
    proofs: Proofs,
    node: int,
    board: Board,
    side: int,
    count: int,
    found: tuple[Connections, Connections],
    adviser: tuple[Network, Encoder] | None,
) -> None:
    zone, chance = proofs.zones[node, SINGLES], 0.5
    count = examine(found, board, proofs.bit, side, proofs.offered, proofs.appeal, count, zone)
    if count <= 0:
        length = count_bits(zone[0]) + count_bits(zone[1])
        settle(proofs, node, SUCCEEDS if count else FAILS, length, NO_MOVE)
        return
    if adviser is not None:
        network, encoder = adviser
        describe(encoder, board, side)
        chance = rate(network, encoder.encoding)
        for index in range(count):
            proofs.appeal[index] = network.appeal[encoder.node_of[proofs.offered[index]]]
    expand(proofs, node, count, chance, ENDLESS)


@compiled
def _grow(
    proofs: Proofs,
    root: Board,
    board: Board,
    found: tuple[Connections, Connections],
    prior: Floats | None,
    adviser: tuple[Network, Encoder] | None,
    before: int,
    mover: int,
    drawing_side: int,
    leaves: int,
) -> int:
    """Moves are ordered by the patterns' `prior` or by the network, whichever is not None."""
    race = root.graph.rings
    if not race:
        fill_in(root, root.graph.cells - root.left[0], mover, proofs.bit, proofs.steps[0])
    top = node_of(proofs, _key(root, mover, mover == drawing_side))
    while leaves and proofs.nodes[top]["result"] == UNKNOWN:
        reset(board, root)
        node, depth, last, side = top, 0, before, mover
        while proofs.nodes[node]["count"]:
            last = choose(proofs, node, depth)
            play(board, last, side)
            if not race:
                mark(proofs.steps[depth, MOVER, SINGLES], proofs.bit[last])
                fill_in(board, 1, side, proofs.bit, proofs.steps[depth])
            side = 1 - side
            node = follow(proofs, depth, _key(board, side, side == drawing_side))
            depth += 1
        if proofs.nodes[node]["result"] == UNKNOWN:
            count = board.left[0]
            copy(proofs.offered, board.empty[:count])
            if prior is not None:
                list_moves(board, last, side, prior, proofs.offered, proofs.appeal)
                for index in range(count):
                    proofs.appeal[index] = np.log(proofs.appeal[index])
            if not race:
                _open_by_connections(proofs, node, board, side, count, found, adviser)
            elif count:
                _open_race(proofs, node, board, side, count)
            else:
                settle(proofs, node, SUCCEEDS if side == drawing_side else FAILS, 0, NO_MOVE)
        back_up(proofs, depth)
        leaves -= 1
    return top


class CellProver(Prover[StonesPosition]):
    exact = True

    def __init__(self, position: StonesPosition) -> None:
        root = compiled_board(position)
        cells = root.graph.cells
        words = 0 if root.graph.rings else BITS // 64  # The proofs of a race have no zones.
        partners = np.zeros((cells, words), np.int64)
        self.proofs = new_proofs(carrier_bits(root), partners, GUESSES)
        self._tools = new_board(root.graph), room_for_connections(cells)
        self._prior, self._adviser = None, None
        if isinstance(position.game, CrossingGame):
            encoder, weights = new_encoder(root.graph), load_weights(position.game.name)
            self._adviser = new_network(weights, len(encoder.what)), encoder
        else:
            self._prior = load_patterns(position.game.name).prior

    def _grow(self, position: StonesPosition, claim: Claim, leaves: int) -> int:
        drawing_side = claim.side if claim.draw_suffices else 1 - claim.side
        turn = last_cell(position), position.side, drawing_side if position.game.can_draw else -1
        root = compiled_board(position)
        return _grow(self.proofs, root, *self._tools, self._prior, self._adviser, *turn, leaves)

    def _name(self, position: StonesPosition, move: int) -> str:
        return position.board.names[move][0]
