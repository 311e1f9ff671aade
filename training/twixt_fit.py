"""Fit TwixT's weights to the engine's own games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbem.engine.compiled import Floats, compiled
from pbem.engine.twixt import judge as judging
from pbem.engine.twixt.board import Board, new_board, play
from pbem.engine.twixt.judge import RADIUS, Judge, Weights, evaluate, new_judge
from training.fitting import descend

HINDSIGHT = 0.93
"""A position's target is its search value, blended with this much of the next one's target."""
HOLES_KEPT = 64
BATCH = 64

_evaluate, _play = compiled(evaluate), compiled(play)


@dataclass(frozen=True)
class Ply:
    hole: int
    value: float
    """For the mover."""
    visits: list[tuple[int, float]]
    """By hole, the most first."""


@dataclass(frozen=True)
class Record:
    size: int
    plies: list[Ply]


def _searched(
    records: Sequence[Record], weights: Weights, every: int = 1
) -> Iterator[tuple[Board, int, Judge, Ply, float]]:
    """Searched positions, evaluated: board, side to move, judge, what was played, target value."""
    for number, record in enumerate(records):
        targets = [record.plies[-1].value]
        for ply in record.plies[-2::-1]:
            targets.append((1 - HINDSIGHT) * ply.value + HINDSIGHT * (1 - targets[-1]))
        board = new_board(record.size, record.size, own_links_cross=(False, False))
        judge = new_judge(board, weights)
        for turn, ply in enumerate(record.plies):
            if len(ply.visits) > 1 and (turn + number) % every == 0:
                _evaluate(board, turn % 2, judge)
                yield board, turn % 2, judge, ply, targets[-1 - turn]
            _play(board, ply.hole, turn % 2)


def _summaries(records: Sequence[Record], weights: Weights, every: int) -> tuple[Floats, Floats]:
    """Each position's inputs to the value, and its target."""
    searched = _searched(records, weights, every)
    table = np.array([[*judge.summary, 1, target] for _, _, judge, _, target in searched])
    return table[:, :-1], table[:, -1]


def _newton_step(slopes: Floats, leads: Floats, targets: Floats, damping: float) -> Floats:
    """The change of parameters that a logistic regression asks for."""
    chances = 1 / (1 + np.exp(-leads))
    curvature = slopes.T @ (slopes * (chances * (1 - chances))[:, None])
    curvature += damping * np.eye(len(curvature))
    return np.asarray(np.linalg.solve(curvature, slopes.T @ (targets - chances)))


def fit_value(records: Sequence[Record], weights: Weights) -> Weights:
    inputs, targets = _summaries(records, weights, every=1)
    value = np.zeros(inputs.shape[1], np.float32)
    for _ in range(8):
        value += _newton_step(inputs, inputs @ value, targets, damping=3)
    return weights._replace(value=value)


def fit_wires(records: Sequence[Record], weights: Weights) -> Weights:
    """One step for the logarithms of the wires' weights, with slopes found by trying."""
    nudge, every = 0.25, 5
    inputs, targets = _summaries(records, weights, every)
    leads = inputs @ weights.value
    slopes = []
    for index in np.ndindex(weights.wires.shape):
        wires = weights.wires.copy()
        wires[index] *= np.exp(nudge)
        nudged, _ = _summaries(records, weights._replace(wires=wires), every)
        slopes.append((nudged @ weights.value - leads) / nudge)
    step = _newton_step(np.column_stack([*slopes, inputs]), leads, targets, damping=2)
    factors = np.exp(step[: weights.wires.size].clip(-0.6, 0.6)).reshape(weights.wires.shape)
    return weights._replace(wires=(weights.wires * factors).astype(np.float32))


def _pattern_counts(board: Board, side: int, holes: NDArray[Any]) -> NDArray[np.int8]:
    """For each hole, how many pegs each weight of the patterns would be added for."""
    pegs = board.pegs[: board.placed[0]]
    kinds = np.where(board.owner[pegs] == side + 1, judging.OWN_PEG, judging.RIVAL_PEG)
    kinds[-1] = judging.LAST_PEG
    stride = board.grid.stride
    apart = (
        abs(holes[:, None] // stride - pegs // stride),
        abs(holes[:, None] % stride - pegs % stride),
    )
    along, across = apart[side], apart[1 - side]
    hole, peg = np.nonzero((along <= RADIUS) & (across <= RADIUS))
    counts = np.zeros((len(holes), 3, RADIUS + 1, RADIUS + 1), np.int8)
    np.add.at(counts, (hole, kinds[peg], along[hole, peg], across[hole, peg]), 1)
    return counts.reshape(len(holes), -1)


def _choices(
    records: Sequence[Record], weights: Weights, rng: np.random.Generator
) -> list[NDArray[Any]]:
    """For each position the visited holes and a sample of the rest, which stands for them all."""
    rows = []
    for board, side, judge, ply, _ in _searched(records, weights):
        visited, visits = np.array(ply.visits[: HOLES_KEPT // 2]).T
        free = (board.owner == 0) & (board.grid.allowed[side] != 0)
        free[visited.astype(int)] = False
        rest, wanted = np.flatnonzero(free), HOLES_KEPT - len(visited)
        if len(rest) < wanted:
            continue
        holes = np.concatenate([visited.astype(int), rng.choice(rest, wanted, replace=False)])
        planes = np.column_stack([judge.planes[:, holes].T, np.ones(HOLES_KEPT, np.float32)])
        offsets, shares = np.zeros((2, HOLES_KEPT), np.float32)
        offsets[len(visited) :] = np.log(len(rest) / wanted)
        shares[: len(visited)] = visits**1.3 / (visits**1.3).sum()
        rows.append((planes, _pattern_counts(board, side, holes), offsets, shares))
    return [np.array(column) for column in zip(*rows, strict=True)]


def _gradients(parameters: Sequence[Floats], batch: Sequence[NDArray[Any]]) -> list[Floats]:
    """Of the cross entropy between the network's likelihoods and the search's visits."""
    (hidden, output, patterns), (planes, counts, offsets, shares) = parameters, batch
    planes = planes.reshape(offsets.size, -1)
    counts = counts.reshape(offsets.size, -1).astype(np.float32)
    units = np.maximum(planes @ hidden.T, 0)
    appeal = (units @ output + counts @ patterns.ravel()).reshape(offsets.shape) + offsets
    likelihoods = np.exp(appeal - appeal.max(axis=1, keepdims=True))
    errors = (likelihoods / likelihoods.sum(axis=1, keepdims=True) - shares).ravel()
    return [
        (np.outer(errors, output) * (units > 0)).T @ planes,
        errors @ units,
        (errors @ counts).reshape(patterns.shape) + 0.02 * patterns,
    ]


def fit_moves(
    records: Sequence[Record], weights: Weights, rng: np.random.Generator, steps: int = 6000
) -> Weights:
    """Train the move network and the patterns."""
    choices = _choices(records, weights, rng)
    parameters = [weights.hidden.copy(), weights.output.copy(), weights.patterns.copy()]

    def gradients() -> list[Floats]:
        picked = rng.integers(len(choices[0]), size=BATCH)
        return _gradients(parameters, [column[picked] for column in choices])

    descend(parameters, gradients, steps, rate=0.015)
    return Weights(weights.wires, weights.value, *parameters)
