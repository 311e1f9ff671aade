"""The value of a TwixT position and its likely moves, from the circuits and fitted weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, Ints, at, inner
from pbem.engine.network import WEIGHTS_FOLDER
from pbem.engine.references import by_reference
from pbem.engine.rows import CHANNELS, filled, larger, load, new_rows, store
from pbem.engine.twixt.board import Board, Grid
from pbem.engine.twixt.circuit import Circuit, lay_wires, new_circuit, solve, survey
from pbem.engine.twixt.features import PLANES, describe
from pbem.engine.twixt.planes import ZERO

WEIGHTS_FILE = WEIGHTS_FOLDER / "twixt.json"
INPUTS = 2 * PLANES
SUMMARY = 2 + INPUTS
RADIUS = 6
"""How far a peg's pattern reaches."""
OWN_PEG, RIVAL_PEG, LAST_PEG = range(3)
DRAW_CURRENT = 0.02
"""Sides with much less current than this are taken to be cut off."""


class Weights(NamedTuple):
    """Fitted to the engine's own games by training/train_circuits.py."""

    wires: Floats
    """For `lay_wires`: the mover's, then the other side's."""
    value: Floats
    """For the summary, and last a constant."""
    hidden: Floats
    """The move network's hidden units: a weight for each plane, and last a constant."""
    output: Floats
    patterns: Floats
    """A bonus by kind of peg and its distance, along and across the mover's way."""


@by_reference
class Judge(NamedTuple):
    weights: Weights
    circuits: tuple[Circuit, Circuit]
    """By side."""
    nearness: tuple[Floats, Floats]
    """By side: how near each hole is to one of its borders."""
    currents: Floats
    planes: Floats
    summary: Floats
    """The logarithms of the two currents, then each plane's peak."""
    free: Floats
    appeal: Floats
    """Hole plane: the logarithm of a move's likelihood, but for a constant."""


@cache
def load_weights(path: Path = WEIGHTS_FILE) -> Weights:
    stored = json.loads(path.read_text(encoding="utf-8"))
    return Weights(*(np.array(stored[name], np.float32) for name in Weights._fields))


def new_judge(board: Board, weights: Weights | None = None) -> Judge:
    grid, holes = board.grid, len(board.owner)
    row, column = np.divmod(np.arange(holes) - grid.start, grid.stride)
    circuits = new_circuit(holes), new_circuit(holes)
    nearness = np.zeros((2, holes), np.float32)
    for side, (along, length) in enumerate([(row, grid.rows), (column, grid.columns)]):
        nearness[side] = 3 / (3 + np.minimum(along, length - 1 - along).clip(0))
        circuits[side].voltage[:] = along / (length - 1)
    return Judge(
        weights or load_weights(),
        circuits,
        (nearness[0], nearness[1]),
        currents=np.zeros(2, np.float32),
        planes=new_rows((INPUTS, holes // CHANNELS)).reshape(INPUTS, holes),
        summary=np.zeros(SUMMARY, np.float32),
        free=np.zeros(holes, np.float32),
        appeal=np.zeros(holes, np.float32),
    )


@inner
def _summarise(board: Board, judge: Judge) -> None:
    grid = board.grid
    for role in range(2):
        judge.summary[role] = np.log(judge.currents[role])
    for hole in range(grid.start, grid.stop):
        judge.free[at(hole)] = board.owner[at(hole)] == 0
    for plane in range(INPUTS):
        # The 8-norm is near enough to the peak, and makes vector code.
        total = ZERO
        for hole in range(grid.start, grid.stop):
            total += (judge.planes[plane, at(hole)] * judge.free[at(hole)]) ** 8
        judge.summary[2 + plane] = np.sqrt(np.sqrt(np.sqrt(total)))


@inner
def evaluate(board: Board, side: int, judge: Judge) -> float:
    """The prospects of the side to move, from 0 to 1. It also fills the planes."""
    circuits = judge.circuits[side], judge.circuits[1 - side]
    for role in range(2):
        survey(board, side ^ role, circuits[role])
    for role in range(2):
        wires = judge.weights.wires[role]
        lay_wires(board.grid, side ^ role, circuits[role], circuits[1 - role], wires)
        judge.currents[role] = solve(board, side ^ role, circuits[role])
    nearness = judge.nearness[side], judge.nearness[1 - side]
    describe(board.grid, circuits, judge.currents, nearness, judge.planes)
    _summarise(board, judge)
    lead = judge.weights.value[SUMMARY]
    for index in range(SUMMARY):
        lead += judge.weights.value[index] * judge.summary[index]
    # The second curve still rises when the first is flat, so that a won game makes progress.
    edge = 0.9 * np.tanh(lead / 2) + 0.09 * lead / (abs(lead) + 6)
    leader = judge.currents[0 if edge > 0 else 1]
    return float(0.5 + 0.5 * edge * leader / (leader + DRAW_CURRENT))


@inner
def _add_pattern(grid: Grid, peg: int, side: int, pattern: Floats, appeal: Floats) -> None:
    row, column = divmod(peg - grid.start, grid.stride)
    for y in range(max(row - RADIUS, 0), min(row + RADIUS + 1, grid.rows)):
        for x in range(max(column - RADIUS, 0), min(column + RADIUS + 1, grid.columns)):
            along, across = abs(y - row), abs(x - column)
            if side:
                along, across = across, along
            appeal[at(grid.start + y * grid.stride + x)] += pattern[at(along), at(across)]


@inner
def _rate_holes(board: Board, side: int, judge: Judge) -> None:
    grid, weights, appeal = board.grid, judge.weights, judge.appeal
    hidden, output, rows = weights.hidden, weights.output, len(appeal) // CHANNELS
    for row in range(grid.start // CHANNELS, (grid.stop - 1) // CHANNELS + 1):
        holes = filled(0)
        for unit in range(0, len(output), 2):
            one, other = filled(hidden[unit, INPUTS]), filled(hidden[unit + 1, INPUTS])
            for plane in range(hidden.shape[1] - 1):
                inputs = load(judge.planes, plane * rows + row)
                one = one + inputs * hidden[at(unit), plane]
                other = other + inputs * hidden[at(unit + 1), plane]
            holes = holes + larger(one, filled(0)) * output[unit]
            holes = holes + larger(other, filled(0)) * output[unit + 1]
        store(appeal, row, holes)
    placed = board.placed[0]
    for index in range(placed):
        peg = board.pegs[index]
        rivals_kind = LAST_PEG if index == placed - 1 else RIVAL_PEG
        kind = OWN_PEG if board.owner[peg] == side + 1 else rivals_kind
        _add_pattern(grid, peg, side, weights.patterns[kind], appeal)


@inner
def list_likely(board: Board, side: int, judge: Judge, most: int, moves: Ints) -> int:
    """After `evaluate`: list the most likely moves, best first, and return their number."""
    _rate_holes(board, side, judge)
    start, stop, appeal, open_holes = board.grid.start, board.grid.stop, judge.appeal, judge.free
    allowed = board.grid.allowed[side]
    for hole in range(start, stop):
        is_open = (board.owner[at(hole)] == 0) & (allowed[at(hole)] != 0)
        open_holes[at(hole)] = appeal[at(hole)] if is_open else np.float32(-1e9)
    # Finding a bar first leaves few to sort.
    bar, step = np.float32(-64), np.float32(64)
    for _ in range(9):
        above = np.int32(0)
        for hole in range(start, stop):
            above = np.int32(above + (open_holes[at(hole)] > bar + step))
        bar, step = bar + step if above >= most else bar, step / np.float32(2)
    count = 0
    for hole in range(start, stop):
        if open_holes[at(hole)] > bar:
            place, count = count, count + (count < most)
            while place and appeal[at(moves[at(place - 1)])] < appeal[at(hole)]:
                moves[at(place)], place = moves[at(place - 1)], place - 1
            moves[at(place)] = hole
    return count
