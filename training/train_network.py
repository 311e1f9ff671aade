"""Train a network on games from training.self_play. It needs the extra pbem[train]."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import click
import msgspec
import numpy as np
import torch
from numpy.typing import NDArray

from pbem.engine import network as net
from pbem.engine.cells.search import CellSearch
from pbem.engine.cells.styles import STYLES
from pbem.engine.compiled import Floats
from pbem.engine.tree import ROOT
from pbem.engine.twixt.judge import load_weights
from pbem.engine.twixt.search import TwixtSearch, compiled_board
from pbem.rules.catalog import game_named
from pbem.rules.game import Position
from pbem.rules.stones import StonesPosition
from pbem.rules.twixt.position import TwixtPosition
from training.self_play import Record

BATCH = 32
SHARPNESS = 1.3
"""The visits are raised to this power."""
VALUE_WEIGHT = 3.0
HELD_OUT = 20
"""One game in so many is kept for testing."""


@dataclass(frozen=True)
class Sample:
    features: NDArray[np.float16]
    neighbours: NDArray[np.int16]
    """Two rows: pairs of nodes."""
    shares: Floats
    """By node: its part of the visits."""
    target: float


def targets_of(record: Record, hindsight: float) -> list[float]:
    """A position's target is its search's chance, blended with some of the next one's target."""
    targets = [record.plies[-1].chance]
    for ply in record.plies[-2::-1]:
        share = hindsight if ply.move == next(iter(ply.visits), None) else 0
        targets.append((1 - share) * ply.chance + share * (1 - targets[-1]))
    return targets[::-1]


def sample_of(
    network: net.Network, nodes: dict[str, int], visits: dict[str, float], target: float
) -> Sample:
    """What a search has just shown its network. `nodes` are those of the moves."""
    size = int(network.size[0])
    shares = np.zeros(size, np.float32)
    for move, node in nodes.items():
        shares[node] = visits.get(move, 0) ** SHARPNESS
    starts = network.first_neighbour[: size + 1]
    pairs = [np.repeat(np.arange(size), np.diff(starts)), network.neighbours[: starts[-1]]]
    features = network.features[:size].astype(np.float16)
    return Sample(features, np.array(pairs, np.int16), shares / max(shares.sum(), 1), target)


def shown(position: Position) -> tuple[net.Network, dict[str, int]]:
    """The network after a search has asked it about a position, and the moves' nodes."""
    if isinstance(position, TwixtPosition):
        twixt = TwixtSearch(compiled_board(position), position.side, load_weights(), nodes=100)
        twixt.simulate(1)
        holes = twixt.tree.move[1 : 1 + twixt.network.size[0]]
        return twixt.network, {twixt.name(hole): node for node, hole in enumerate(holes)}
    style = STYLES.get(position.game.name) if isinstance(position, StonesPosition) else None
    if not (isinstance(position, StonesPosition) and style and style.tuning.opinion_weight):
        raise click.ClickException("only TwixT, Hex, Random Links and Havannah have a network")
    style = style._replace(tuning=style.tuning._replace(examine_after=0.0))
    search = CellSearch(position, Random(0), style=style, nodes=2000)
    search.simulate(2)
    moves = search.tree.move[1 : 1 + search.tree.children[ROOT]]
    return search.sketch.network, {search.name(m): search.sketch.node_of[0, m] for m in moves}


def samples_of(record: Record, hindsight: float) -> Iterator[Sample]:
    position = game_named(record.game).start(record.setup)
    for ply, target in zip(record.plies, targets_of(record, hindsight), strict=True):
        network, nodes = shown(position)
        if ply.visits and network.size[0]:
            yield sample_of(network, nodes, ply.visits, target)
        position = position.play(ply.move)


def batch_of(samples: Sequence[Sample]) -> list[Any]:
    """Features, neighbours, which nodes are real, shares and targets, padded to one size."""
    size = max(len(sample.shares) for sample in samples)
    features = np.zeros((len(samples), size, net.FEATURES), np.float32)
    neighbours = np.zeros((len(samples), size, size), np.float32)
    real, shares = np.zeros((2, len(samples), size), np.float32)
    for row, sample in enumerate(samples):
        count = len(sample.shares)
        features[row, :count], real[row, :count] = sample.features, 1
        shares[row, :count] = sample.shares
        neighbours[row, sample.neighbours[0], sample.neighbours[1]] = net.NEIGHBOUR_SHARE
    targets = np.array([sample.target for sample in samples], np.float32)
    return [torch.from_numpy(each) for each in (features, neighbours, real, shares, targets)]


def rate(weights: Any, features: Any, neighbours: Any, real: Any) -> tuple[Any, Any]:
    """`pbem.engine.network.rate` for a batch: each node's appeal, and the logit of the chance."""
    weights, real = weights.unbind(), real[:, :, None]

    def pooled(state: Any) -> Any:
        return torch.cat([state.sum(1) / real.sum(1), state.max(1).values], 1)

    state = torch.relu(features @ weights[net.EMBEDDING].T)
    for layer in range(net.FIRST_LAYER, len(weights), 2):
        near = torch.cat([state, neighbours @ state], 2) @ weights[layer].T
        state = state + real * torch.relu(near + (pooled(state) @ weights[layer + 1].T)[:, None])
    move_head, value_head = weights[net.HEADS][:2, : net.CHANNELS]
    lead = torch.relu(pooled(state) @ weights[net.VALUE].T) @ value_head
    return features[:, :, net.PRIOR] + state @ move_head, lead


def losses(weights: Any, batch: Sequence[Any]) -> tuple[Any, Any]:
    features, neighbours, real, shares, targets = batch
    appeal, lead = rate(weights, features, neighbours, real)
    likelihoods = (appeal - 1e4 * (1 - features[:, :, net.OFFERED])).log_softmax(1)
    value_loss = torch.nn.functional.binary_cross_entropy_with_logits(lead, targets)
    return -(shares * likelihoods).sum(1).mean(), value_loss


def batches(samples: Sequence[Sample], rng: Random) -> Iterator[list[Any]]:
    """All the samples once. Those of a batch are of much the same size, to save padding."""
    ranked = sorted(samples, key=lambda sample: len(sample.shares) * rng.uniform(0.85, 1.15))
    starts = range(0, len(ranked), BATCH)
    for start in rng.sample(starts, len(starts)):
        yield batch_of(ranked[start : start + BATCH])


def train(
    start: Floats, samples: Sequence[Sample], tests: Sequence[Sample], epochs: int, pace: float
) -> Floats:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    weights, rng = torch.tensor(start, requires_grad=True), Random(0)
    optimiser = torch.optim.AdamW([weights], pace, weight_decay=0.05)
    steps = epochs * (len(samples) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, pace, steps, pct_start=0.08)
    for epoch in range(1, epochs + 1):
        for batch in batches(samples, rng):
            move_loss, value_loss = losses(weights, batch)
            optimiser.zero_grad()
            (move_loss + VALUE_WEIGHT * value_loss).backward()
            torch.nn.utils.clip_grad_norm_([weights], 2.0)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            moves, value = np.mean([losses(weights, each) for each in batches(tests, Random(0))], 0)
        click.echo(f"Epoch {epoch}: test losses {moves:.3f} for moves, {value:.4f} for the value")
    return np.asarray(weights.detach().numpy())


def untrained(layers: int) -> Floats:
    shape = net.FIRST_LAYER + 2 * layers, net.CHANNELS, net.FEATURES
    weights = np.random.default_rng(0).normal(0, 0.04, shape).astype(np.float32)
    weights[net.EMBEDDING] *= 4
    return weights


@click.command(help=__doc__)
@click.argument("games", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("weights", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--epochs", default=8, show_default=True)
@click.option("--rate", "pace", default=0.004, show_default=True, help="Of learning, at its peak.")
@click.option("--layers", default=3, show_default=True, help="If the weights do not exist yet.")
@click.option("--hindsight", default=0.75, show_default=True, help="How far later moves count.")
def main(
    games: Path, weights: Path, epochs: int, pace: float, layers: int, hindsight: float
) -> None:
    samples, tests = list[Sample](), list[Sample]()
    for number, record in enumerate(msgspec.json.Decoder(Record).decode_lines(games.read_bytes())):
        (samples if number % HELD_OUT else tests).extend(samples_of(record, hindsight))
    start = net.load_network(weights) if weights.exists() else untrained(layers)
    np.save(weights, train(start, samples, tests, epochs, pace).astype(np.float16))


if __name__ == "__main__":
    main()
