"""Improve TwixT's weights: in each round the engine plays itself, and is fitted to the games."""

from pathlib import Path

import click
import msgspec
import numpy as np

from pbem.engine.twixt.board import hole_at, new_board, play
from pbem.engine.twixt.judge import Weights, load_weights
from pbem.engine.twixt.search import TwixtSearch
from training.fitting import save_weights
from training.twixt_fit import Ply, Record, fit_moves, fit_value, fit_wires

SIZES = (12, 16, 20, 24, 24, 24, 24)
VARIED_PLIES = 12
DECIDED = 0.47
"""A game ends when its value has been this far from even for three plies."""


def play_itself(weights: Weights, simulations: int, rng: np.random.Generator) -> Record:
    size = int(rng.choice(SIZES))
    board = new_board(size, size, own_links_cross=(False, False))
    plies: list[Ply] = []
    for place in rng.choice((size - 6) ** 2, rng.integers(1, 6), replace=False):
        row, column = divmod(int(place), size - 6)
        plies.append(Ply(hole_at(board.grid, column + 3, row + 3), 0.5, []))
        play(board, plies[-1].hole, 1 - len(plies) % 2)
    while len(plies) < 5 * size and any(abs(ply.value - 0.5) < DECIDED for ply in plies[-3:]):
        search = TwixtSearch(board, len(plies) % 2, weights)
        search.simulate(simulations)
        tree = search.tree
        nodes = sorted(
            np.flatnonzero(tree.visits[1 : 1 + tree.children[0]]) + 1,
            key=lambda node: -tree.visits[node],
        )
        if tree.proof[0] or not nodes:
            break
        odds = tree.visits[nodes].astype(float) ** (2 if len(plies) < VARIED_PLIES else 8)
        hole = int(tree.move[rng.choice(nodes, p=odds / odds.sum())])
        visits = [(int(tree.move[node]), float(tree.visits[node])) for node in nodes]
        play(board, hole, len(plies) % 2)
        plies.append(Ply(hole, float(tree.wins[nodes[0]] / tree.visits[nodes[0]]), visits))
    return Record(size, plies)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--rounds", default=5, show_default=True)
@click.option("--games", default=150, show_default=True, help="In each round.")
@click.option("--window", default=600, show_default=True, help="The latest games to fit to.")
@click.option("--simulations", default=400, show_default=True, help="For each move.")
def main(folder: Path, rounds: int, games: int, window: int, simulations: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    archive, latest = folder / "games.jsonl", folder / "weights.json"
    weights = load_weights(latest) if latest.exists() else load_weights()
    archive.touch()
    records = msgspec.json.Decoder(Record).decode_lines(archive.read_bytes())
    for _ in range(rounds):
        rng = np.random.default_rng(len(records))
        records += [play_itself(weights, simulations, rng) for _ in range(games)]
        archive.write_bytes(msgspec.json.Encoder().encode_lines(records))
        recent = records[-window:]
        weights = fit_wires(recent, fit_value(recent, weights))
        weights = fit_moves(recent, fit_value(recent, weights), rng)
        save_weights(weights._asdict(), latest)
        save_weights(weights._asdict(), folder / f"weights-{len(records)}.json")
        click.echo(f"Fitted after {len(records)} games: {latest}")


if __name__ == "__main__":
    main()
