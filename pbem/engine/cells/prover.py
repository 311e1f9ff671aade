"""Proofs in the games of stones."""

from functools import lru_cache

import numpy as np

from pbem.engine.cells.board import Board, new_board, play, reset, winning_cell
from pbem.engine.cells.connections import BITS, Connections, carrier_bits, room_for_connections
from pbem.engine.cells.features import WEIGHTS_FOLDER, list_moves, load_weights
from pbem.engine.cells.inferior import fill_in
from pbem.engine.cells.knowledge import examine
from pbem.engine.cells.search import compiled_board, last_cell
from pbem.engine.compiled import Floats, Words, compiled, count_bits, inner
from pbem.engine.proofs import (
    ENDLESS,
    FAILS,
    MOVER,
    NO_MOVE,
    SINGLES,
    SUCCEEDS,
    UNKNOWN,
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
from pbem.engine.prover import Claim, Prover
from pbem.rules.stones import StonesPosition


@inner
def _key(board: Board, side: int, wants_draw: bool, keys: Words) -> int:
    key = keys[-1, side] ^ keys[-2, int(wants_draw)]
    for cell in range(board.graph.cells):
        key ^= keys[cell, board.owner[cell]]
    return int(key)


@inner
def _open_race(proofs: Proofs, node: int, board: Board, side: int, count: int) -> None:
    """In Havannah a connection may come too late, so only wins in one are known."""
    win, threat = winning_cell(board, side), winning_cell(board, 1 - side)
    if win >= 0:
        settle(proofs, node, SUCCEEDS, 1, win)
        return
    if threat >= 0:
        proofs.offered[0], count = threat, 1
    expand(proofs, node, count, 1.0, 0)


@inner
def _open_by_connections(
    proofs: Proofs,
    node: int,
    board: Board,
    side: int,
    count: int,
    found: tuple[Connections, Connections],
) -> None:
    zone = proofs.zones[node, SINGLES]
    count = examine(found, board, proofs.bit, side, proofs.offered, proofs.weights, count, zone)
    if count > 0:
        expand(proofs, node, count, 1.0, ENDLESS)
    else:
        length = count_bits(zone[0]) + count_bits(zone[1])
        settle(proofs, node, SUCCEEDS if count else FAILS, length, NO_MOVE)


@compiled
def _grow(
    proofs: Proofs,
    root: Board,
    board: Board,
    found: tuple[Connections, Connections],
    keys: Words,
    prior: Floats,
    before: int,
    mover: int,
    drawing_side: int,
    leaves: int,
) -> int:
    race = root.graph.rings
    if not race:
        fill_in(root, root.graph.cells - root.left[0], mover, proofs.bit, proofs.steps[0])
    top = node_of(proofs, _key(root, mover, mover == drawing_side, keys))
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
            node = follow(proofs, depth, _key(board, side, side == drawing_side, keys))
            depth += 1
        if proofs.nodes[node]["result"] == UNKNOWN:
            count = list_moves(board, last, side, prior, proofs.offered, proofs.weights)
            if not race:
                _open_by_connections(proofs, node, board, side, count, found)
            elif count:
                _open_race(proofs, node, board, side, count)
            else:
                settle(proofs, node, SUCCEEDS if side == drawing_side else FAILS, 0, NO_MOVE)
        back_up(proofs, depth)
        leaves -= 1
    return top


@lru_cache(maxsize=8)
def _keys(cells: int) -> Words:
    """Random numbers by cell and owner. The last two rows are for the aim and the side to move."""
    return np.random.default_rng(0).integers(1 << 63, size=(cells + 2, 3))


class CellProver(Prover[StonesPosition]):
    exact = True

    def __init__(self, position: StonesPosition) -> None:
        root = compiled_board(position)
        cells = root.graph.cells
        self.proofs = new_proofs(carrier_bits(root), np.zeros((cells, BITS // 64), np.int64))
        self._tools = new_board(root.graph), room_for_connections(cells), _keys(cells)
        self._prior = load_weights(WEIGHTS_FOLDER / f"{position.game.name}.json").prior

    def _grow(self, position: StonesPosition, claim: Claim, leaves: int) -> int:
        drawing_side = claim.side if claim.draw_suffices else 1 - claim.side
        turn = last_cell(position), position.side, drawing_side if position.game.can_draw else -1
        root = compiled_board(position)
        return _grow(self.proofs, root, *self._tools, self._prior, *turn, leaves)

    def _name(self, position: StonesPosition, move: int) -> str:
        return position.board.names[move][0]
