"""Add games of the engine against itself to a file, for training.train_network."""

import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click
import msgspec

from pbem.engine.player import Player
from pbem.rules.catalog import game_named
from pbem.rules.game import Game

DECIDED = 0.485
"""A game ends when its chance is this far from even."""
TRIALS = 0.12
"""How often a move is picked by its prior. The search meets such moves, so the network must too."""
MOVES_KEPT = 16


@dataclass(frozen=True)
class Ply:
    move: str
    chance: float
    """For the mover, after the search's best move."""
    visits: dict[str, float]
    """The best move first. Empty if there was no search."""


@dataclass(frozen=True)
class Record:
    game: str
    setup: dict[str, str | int | bool]
    plies: list[Ply]


def play_itself(game: Game, size: int, playouts: int, rng: Random) -> Record:
    setup = dict(game.resolve({"size": size, "noswap": True}, rng))
    position, plies = game.start(setup), list[Ply]()
    player = Player(rng, time.process_time)
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        plies.append(Ply(rng.choice(position.legal_moves()), 0.5, {}))
        position = position.play(plies[-1].move)
        if position.outcome:
            break
    while position.outcome is None and abs(plies[-1].chance - 0.5) < DECIDED:
        search = player.search(position, playouts)
        for _ in range(4):
            search.simulate(playouts // 4 // search.effort)
            if search.is_settled and search.candidates()[0].proof:
                break
        moves = search.candidates()
        played = moves[0]
        if rng.random() < TRIALS:
            (played,) = rng.choices(moves, [each.prior for each in moves])
        visits = {each.move: each.visits for each in moves[:MOVES_KEPT] if each.proof >= 0}
        plies.append(Ply(played.move, search.chance(moves[0]), visits))
        position = position.play(played.move)
    return Record(game.name, setup, plies)


@click.command(help=__doc__)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("boards", nargs=-1, required=True, metavar="GAME:SIZE...")
@click.option("--seconds", default=600, show_default=True, help="Of CPU, in all.")
@click.option("--playouts", default=600, show_default=True, help="For each move.")
def main(file: Path, boards: tuple[str, ...], seconds: int, playouts: int) -> None:
    rng = Random()
    while time.process_time() < seconds:
        name, _, size = rng.choice(boards).partition(":")
        record = play_itself(game_named(name), int(size), playouts, rng)
        with file.open("ab") as archive:
            archive.write(msgspec.json.encode(record) + b"\n")


if __name__ == "__main__":
    main()
