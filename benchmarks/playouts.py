"""Simulations a second from the empty board, tree search included, beside OpenSpiel's."""

import time
from random import Random

import click

from benchmarks.openspiel_gtp import GAMES, load_game, new_bot
from pbem.engine.player import Player
from pbem.rules.catalog import new_game

BOARDS = {"twixt": 24, "hex": 11, "y": 11, "havannah": 6, "randomlinks": 15, "star": 6}


def our_rate(name: str, size: int, seconds: float) -> float:
    search = Player(Random(1), time.monotonic).search(new_game(name, size=size))
    search.simulate(1)
    started, done = time.process_time(), 0
    while time.process_time() - started < seconds and not search.is_settled:
        search.simulate(100)
        done += 100
    return done / (time.process_time() - started)


def openspiel_rate(name: str, size: int, seconds: float) -> float:
    game, started = load_game(name, size), time.process_time()
    root = new_bot(game, seconds).mcts_search(game.new_initial_state())
    return float(root.explore_count / (time.process_time() - started))


@click.command(help=__doc__)
@click.option("--seconds", default=2.0, show_default=True, help="For each figure.")
def main(seconds: float) -> None:
    click.echo(f"{'':16}{'pbem':>10}{'OpenSpiel':>11}")
    for name, size in BOARDS.items():
        theirs = f"{openspiel_rate(name, size, seconds):,.0f}" if name in GAMES else "-"
        click.echo(f"{f'{name} {size}':16}{our_rate(name, size, seconds):>10,.0f}{theirs:>11}")


if __name__ == "__main__":
    main()
