"""A side's prospects as an electric circuit between its two borders.

Every link that could still be made is a wire, and a group of linked pegs is one point. A wire
conducts less the more easily the opponent could cut it. The current that flows says how near the
side is to connecting, and where it flows says which holes and links matter.
"""

from typing import NamedTuple

import numpy as np

from pbem.engine.compiled import Floats, at, find, inner
from pbem.engine.references import by_reference
from pbem.engine.twixt.board import NEAR, Board, Grid
from pbem.engine.twixt.planes import (
    ONE,
    ZERO,
    sum_at_holes,
    sum_of_crossings,
    sum_of_neighbours,
)

NO_CURRENT = 1e-3
TOLERANCE = 3e-4
"""The solver stops when a step improves the current by less than this part of it."""
MOST_STEPS = 80


@by_reference
class Circuit(NamedTuple):
    loose: Floats
    """Link plane: 1 where a link is possible and both its holes are empty."""
    half: Floats
    """Link plane: 1 where a link is possible and one of its pegs is in."""
    joins: Floats
    """Hole plane: the links that a peg here would make."""
    wires: Floats
    """Link plane: conductance."""
    voltage: Floats
    spare_links: Floats
    spare_holes: Floats


def new_circuit(holes: int) -> Circuit:
    loose, half, wires, spare_links = np.zeros((4, 4, holes), np.float32)
    joins, voltage = np.zeros((2, holes), np.float32)
    return Circuit(
        loose, half, joins, wires, voltage, spare_links, np.zeros((7, holes), np.float32)
    )


@inner
def survey(board: Board, side: int, circuit: Circuit) -> None:
    """Find the links that this side could still make."""
    grid = board.grid
    for direction in range(4):
        barred, step = board.barred[side, direction], grid.steps[direction]
        loose, half = circuit.loose[direction], circuit.half[direction]
        for hole in range(grid.start, grid.stop):
            possible = barred[at(hole)] == 0
            upper, lower = board.owner[at(hole)] != 0, board.owner[at(hole + step)] != 0
            loose[at(hole)] = np.float32(possible & ~(upper | lower))
            half[at(hole)] = np.float32(possible & (upper ^ lower))
    sum_at_holes(grid, circuit.half, circuit.joins)
    for peg in board.pegs[: board.placed[0]]:
        circuit.joins[peg] = 0


@inner
def lay_wires(grid: Grid, side: int, circuit: Circuit, rival: Circuit, weights: Floats) -> None:
    """Give each possible link its conductance. Both circuits have been surveyed."""
    loose_flat, half_steep, half_flat = weights[0], weights[1], weights[2]
    by_loose, by_half, by_setup = weights[3], weights[4], weights[5]
    half_exposure, loose_contest, half_contest = weights[6], weights[7], weights[8]
    for direction in range(4):
        step, threats = grid.steps[direction], circuit.spare_links[direction]
        loose, half = rival.loose[direction], rival.half[direction]
        for hole in range(grid.start, grid.stop):
            in_setup = np.float32(rival.joins[at(hole)] + rival.joins[at(hole + step)] > ONE)
            threats[at(hole)] = by_loose * loose[at(hole)]
            threats[at(hole)] += (by_half + by_setup * in_setup) * half[at(hole)]
    sum_of_crossings(grid, circuit.spare_links, circuit.wires)
    for direction in range(4):
        step, wires = grid.steps[direction], circuit.wires[direction]
        loose, half = circuit.loose[direction], circuit.half[direction]
        steep = direction // 2 == side
        loose_base, half_base = (ONE, half_steep) if steep else (loose_flat, half_flat)
        for hole in range(grid.start, grid.stop):
            contest = rival.joins[at(hole)] + rival.joins[at(hole + step)]
            danger = ONE + loose[at(hole)] * (wires[at(hole)] + loose_contest * contest)
            danger += half[at(hole)] * (half_exposure * wires[at(hole)] + half_contest * contest)
            base = loose_base * loose[at(hole)] + half_base * half[at(hole)]
            wires[at(hole)] = base / (danger * danger)


@inner
def _pool_groups(board: Board, side: int, source: Floats, pooled: Floats) -> None:
    """Give each of this side's pegs the sum over its group."""
    pegs = board.pegs[: board.placed[0]]
    for peg in pegs:
        pooled[peg] = 0
    for peg in pegs:
        if board.owner[peg] == side + 1:
            pooled[find(board.parent, peg)] += source[peg]
    for peg in pegs:
        pooled[peg] = pooled[find(board.parent, peg)]


@inner
def _fix_voltages(board: Board, side: int, circuit: Circuit, load: Floats, ease: Floats) -> None:
    """Hold the borders and their groups at 0 and 1, where `ease`, else 1 / load, becomes 0."""
    grid, voltage = board.grid, circuit.voltage
    border, tiny = grid.border[side], np.float32(1e-4)
    sum_at_holes(grid, circuit.wires, load)
    for hole in range(grid.start, grid.stop):
        fixed = border[at(hole)] != 0
        ease[at(hole)] = ZERO if fixed else ONE / (load[at(hole)] + tiny)
        voltage[at(hole)] = np.float32(border[at(hole)] != NEAR) if fixed else voltage[at(hole)]
    _pool_groups(board, side, load, ease)
    for peg in board.pegs[: board.placed[0]]:
        if board.owner[peg] == side + 1:
            root = find(board.parent, peg)
            ease[peg] = ZERO if board.reach[root] else ONE / (ease[peg] + tiny)
            voltage[peg] = board.reach[root] != NEAR if board.reach[root] else voltage[root]


@inner
def solve(board: Board, side: int, circuit: Circuit) -> float:
    """Improve the guess in `circuit.voltage` by conjugate gradients, and return the current."""
    grid, voltage, spare = board.grid, circuit.voltage, circuit.spare_holes
    load, ease, excess, pooled = spare[0], spare[1], spare[2], spare[3]
    advice, heading, effect = spare[4], spare[5], spare[6]
    _fix_voltages(board, side, circuit, load, ease)
    sum_of_neighbours(grid, circuit.wires, voltage, excess)
    current = ZERO
    for hole in range(grid.start, grid.stop):
        excess[at(hole)] -= load[at(hole)] * voltage[at(hole)]
        current -= excess[at(hole)] * voltage[at(hole)]
        heading[at(hole)] = 0
    last_error = ONE
    for _ in range(MOST_STEPS):
        for hole in range(grid.start, grid.stop):
            pooled[at(hole)] = excess[at(hole)]
        _pool_groups(board, side, excess, pooled)
        error = ZERO
        for hole in range(grid.start, grid.stop):
            advice[at(hole)] = ease[at(hole)] * pooled[at(hole)]
            error += advice[at(hole)] * excess[at(hole)]
        if error < TOLERANCE * current or current < NO_CURRENT:
            break
        for hole in range(grid.start, grid.stop):
            heading[at(hole)] = advice[at(hole)] + error / last_error * heading[at(hole)]
        sum_of_neighbours(grid, circuit.wires, heading, effect)
        curvature = np.float32(1e-12)
        for hole in range(grid.start, grid.stop):
            effect[at(hole)] = load[at(hole)] * heading[at(hole)] - effect[at(hole)]
            curvature += effect[at(hole)] * heading[at(hole)]
        distance = error / curvature
        for hole in range(grid.start, grid.stop):
            voltage[at(hole)] += distance * heading[at(hole)]
            excess[at(hole)] -= distance * effect[at(hole)]
        current -= distance * error
        last_error = error
    # Nothing holds the voltage of a place that is cut off, and the next guess starts from here.
    for hole in range(grid.start, grid.stop):
        voltage[at(hole)] = min(max(voltage[at(hole)], ZERO), ONE)
    return max(float(current), NO_CURRENT)
