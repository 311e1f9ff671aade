"""Fit the weights of TwixT's circuits to games of the engine against itself.

The network reads the circuits, so it must be trained on after they change.
"""

from pathlib import Path

import click
import numpy as np

from pbem.engine.guided import EFFORT
from pbem.engine.twixt.judge import load_weights
from pbem.engine.twixt.search import TwixtSearch
from pbem.rules.catalog import new_game
from pbem.rules.twixt.position import TwixtPosition
from training.fitting import save_weights
from training.twixt_fit import Ply, Record, fit_moves, fit_value, fit_wires

SIZES = (12, 16, 20, 24, 24, 24, 24)
VARIED_PLIES = 12
DECIDED = 0.45
"""A game ends when its value is this far from even."""


def play_itself(simulations: int, rng: np.random.Generator) -> Record:
    size = int(rng.choice(SIZES))
    start = new_game("twixt", size=size, noswap=True)
    assert isinstance(start, TwixtPosition)
    search, plies = TwixtSearch(start, EFFORT * simulations * size * size), list[Ply]()
    search.simulate(simulations)
    while not search.is_settled and abs(search.root["value"] - 0.5) < DECIDED:
        moves = np.sort(search.moves[search.moves["visits"] > 0], order="visits")[::-1]
        odds = moves["visits"].astype(float) ** (1 if len(plies) < VARIED_PLIES else 8)
        hole = int(rng.choice(moves["move"], p=odds / odds.sum()))
        plies.append(Ply(hole, float(moves[0]["value"]), moves[["move", "visits"]].tolist()))
        search.advance(hole)
        search.simulate(simulations)
    return Record(size, plies)


@click.command(help=__doc__)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--games", default=600, show_default=True)
@click.option("--simulations", default=200, show_default=True, help="For each move.")
def main(file: Path, games: int, simulations: int) -> None:
    rng = np.random.default_rng()
    records = [play_itself(simulations, rng) for _ in range(games)]
    weights = fit_wires(records, fit_value(records, load_weights()))
    save_weights(fit_moves(records, fit_value(records, weights), rng)._asdict(), file)


if __name__ == "__main__":
    main()
