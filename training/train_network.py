"""Improve a network: it plays itself on these boards, and learns from each game as it goes.

WEIGHTS is a file such as pbem/engine/weights/twixt.npz. If it does not exist, training starts anew.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
import numpy as np

from pbem.engine.cells import crossing_encoding, havannah_encoding
from pbem.engine.network import Weights
from pbem.engine.twixt import encoding as twixt_encoding
from pbem.rules.catalog import game_named
from pbem.rules.game import Position
from training.gradients import Sample
from training.learner import Learner, untrained
from training.self_play import play_havannah, play_itself

BATCH = 128
REUSE = 8
"""How often a sample is learned from."""
WINDOW = 60_000
"""The latest samples that are kept. They take about 1 GB."""
LEAST_SAMPLES = 3_000
GAMES_ON_A_BOARD = 3
"""Walls are slow to make."""
SAVE_SECONDS = 60


def new_weights(game: str, layers: int) -> Weights:
    if game == "havannah":
        return untrained(layers, havannah_encoding.FEATURES, havannah_encoding.FEATURES, 1)
    encoding = twixt_encoding if game == "twixt" else crossing_encoding
    return untrained(layers, encoding.FEATURES, encoding.TAGS, encoding.KINDS)


def empty_board(board: str, rng: Random) -> Position:
    name, _, size = board.partition(":")
    game = game_named(name)
    return game.start(game.resolve({"size": size, "noswap": True}, rng, fair=False))


def improve(
    learner: Learner,
    samples: list[Sample],
    boards: Sequence[str],
    simulations: int,
    rate: float,
    seconds: float,
) -> str:
    """Play and learn for so much CPU time, and say how it went."""
    rng, deadline = Random(), time.process_time() + seconds
    losses, played, owed = [np.zeros(2, np.float32)], 0, 0.0
    play = play_havannah if boards[0].startswith("havannah") else play_itself
    while time.process_time() < deadline:
        start = empty_board(rng.choice(boards), rng)
        for _ in range(GAMES_ON_A_BOARD):
            game = play(start, simulations, learner.average, rng)
            samples += game
            played += len(game)
            owed += REUSE * len(game) / BATCH * (len(samples) > LEAST_SAMPLES)
        del samples[:-WINDOW]
        while owed >= 1:
            losses.append(learner.learn(rng.choices(samples, k=BATCH), rate))
            owed -= 1
    moves, value = np.sum(losses, axis=0) / max(len(losses) - 1, 1)
    return f"{played} new positions; losses {moves:.3f} for moves, {value:.4f} for the value"


@click.command(help=__doc__)
@click.argument("weights", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("boards", nargs=-1, required=True, metavar="GAME:SIZE...")
@click.option("--minutes", default=20, show_default=True, help="Of CPU.")
@click.option("--simulations", default=40, show_default=True, help="For each move.")
@click.option("--rate", default=0.003, show_default=True, help="Of learning, at first.")
@click.option("--layers", default=6, show_default=True, help="If the weights do not exist yet.")
def main(
    weights: Path, boards: tuple[str, ...], minutes: int, simulations: int, rate: float, layers: int
) -> None:
    game, samples = boards[0].partition(":")[0], list[Sample]()
    learner = Learner(
        Weights(**np.load(weights)) if weights.exists() else new_weights(game, layers)
    )
    for minute in range(minutes):
        slowed = rate * min(1, 2 * (1 - minute / minutes))
        click.echo(improve(learner, samples, boards, simulations, slowed, SAVE_SECONDS))
        learner.save(weights)


if __name__ == "__main__":
    main()
