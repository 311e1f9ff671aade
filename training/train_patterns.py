"""Improve the patterns of Y, Havannah or Star: the engine plays itself, and they are fitted."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import cast

import click
import msgspec
import numpy as np
from numpy.typing import NDArray

from pbem.engine.cells.board import MOST_FEATURES, compiled_board, last_cell
from pbem.engine.cells.features import (
    DISTANCE,
    FEATURES,
    Patterns,
    list_features,
    load_patterns,
)
from pbem.engine.cells.playout_search import PlayoutSearch
from pbem.engine.cells.styles import STYLES
from pbem.engine.compiled import Floats, Ints, compiled
from pbem.engine.network import WEIGHTS_FOLDER
from pbem.rules.catalog import game_named
from pbem.rules.stones import StonesGame
from training.fitting import descend, save_weights

DECIDED = 0.42
"""A game ends when its value is this far from even: from there on, any move looks like another."""
BATCH = 128
SHRINKAGE = 1.0

_list_features = compiled(list_features)


@dataclass(frozen=True)
class Record:
    game: str
    setup: dict[str, str | int | bool]
    moves: list[str]
    visits: list[dict[str, float]]
    """For each move, what the search tried. Empty if it did not choose."""


@dataclass(frozen=True)
class Choice:
    """One position: each feature of each move, that move's number, and each move's share."""

    features: Ints
    moves: NDArray[np.intp]
    shares: Floats


def play_itself(
    game: StonesGame, size: int, weights: Patterns, playouts: int, rng: Random
) -> Record:
    setup = dict(game.resolve({"size": size, "noswap": True}, rng, fair=True))
    position, record = game.start(setup), Record(game.name, setup, [], [])
    while position.empty and position.outcome is None:
        move, visits = rng.choice(position.legal_moves()[:-1] or position.legal_moves()), {}
        if position.placed > 1:
            search = PlayoutSearch(position, playouts, rng, weights)
            search.simulate(playouts)
            candidates = search.candidates()
            if candidates[0].proof or abs(candidates[0].value - 0.5) > DECIDED:
                break
            move = candidates[0].move
            visits = {each.move: each.visits for each in candidates[:12] if len(candidates) > 1}
        record.moves.append(move)
        record.visits.append(visits)
        position = position.play(move)
    return record


def choices_in(record: Record) -> list[Choice]:
    position, choices = cast(StonesGame, game_named(record.game)).start(record.setup), []
    for move, visits in zip(record.moves, record.visits, strict=True):
        if visits:
            board, last = compiled_board(position), last_cell(position)
            cells = board.empty[: board.left[0]].tolist()
            table = np.full((len(cells), MOST_FEATURES), -1, np.int32)
            for cell, row in zip(cells, table, strict=True):
                _list_features(board, cell, last, position.side, row)
            shares = np.array([visits.get(position.board.names[cell][0], 0) for cell in cells])
            listed = table >= 0
            choices.append(Choice(table[listed], np.nonzero(listed)[0], shares / shares.sum()))
        position = position.play(move)
    return choices


def fit(choices: list[Choice], known: int, rng: Random) -> Floats:
    """Weights for the first `known` features, such that likelihoods match the search's visits."""
    weights = np.zeros(FEATURES, np.float32)

    def gradients() -> list[Floats]:
        batch = rng.choices(choices, k=BATCH)
        sizes = [len(choice.shares) for choice in batch]
        starts = np.cumsum([0, *sizes[:-1]])
        features = np.concatenate([choice.features for choice in batch])
        moves = np.concatenate([c.moves + start for c, start in zip(batch, starts, strict=True)])
        odds = np.exp(np.bincount(moves, weights[features]))
        errors = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        errors -= np.concatenate([choice.shares for choice in batch])
        gradient = np.bincount(features, errors[moves], FEATURES).astype(np.float32)
        gradient[known:] = 0
        return [gradient + SHRINKAGE * BATCH / len(choices) * weights]

    descend([weights], gradients, steps=1200, rate=0.06)
    return weights[:known]


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(STYLES)))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--size", "sizes", type=int, multiple=True, required=True)
@click.option("--games", default=200, show_default=True, help="To add to those in the folder.")
@click.option("--window", default=600, show_default=True, help="The latest games to fit to.")
@click.option("--playouts", default=3000, show_default=True, help="For each move.")
def main(
    game: str, folder: Path, sizes: tuple[int, ...], games: int, window: int, playouts: int
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rules = cast(StonesGame, game_named(game))
    archive, latest = folder / f"{rules.name}.jsonl", folder / f"{rules.name}.json"
    weights = load_patterns(rules.name, folder if latest.exists() else WEIGHTS_FOLDER)
    archive.touch()
    records = msgspec.json.Decoder(Record).decode_lines(archive.read_bytes())
    rng = Random(len(records))
    records += [play_itself(rules, rng.choice(sizes), weights, playouts, rng) for _ in range(games)]
    archive.write_bytes(msgspec.json.Encoder().encode_lines(records))
    choices = [choice for record in records[-window:] for choice in choices_in(record)]
    fitted = Patterns(fit(choices, FEATURES, rng), fit(choices, DISTANCE, rng))
    save_weights(fitted._asdict(), latest)
    click.echo(f"Fitted to {len(choices)} positions: {latest}")


if __name__ == "__main__":
    main()
