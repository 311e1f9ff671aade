"""Prove every first move of small boards, with no swap, and compare with the published results."""

import sys
import time

import click

from pbem.engine.solver import Solver
from pbem.rules.catalog import new_game

WINNING = {
    "havannah:3": "a1 a3 c1 c5 e3 e5",
    "y:7": "b2 b3 b4 b5 c2 c3 c4 d2 d3 e2",
    "hex:6": "a3 a4 a5 a6 b2 b3 b4 b5 c2 c3 c4 c5 d2 d3 d4 d5 e2 e3 e4 e5 f1 f2 f3 f4",
    "hex:7": "a4 a6 a7 b3 b4 b5 b6 c2 c3 c4 c5 c6 d3 d4 d5 e2 e3 e4 e5 e6 f2 f3 f4 f5 g1 g2 g4",
}


@click.command(help=__doc__)
@click.argument("boards", nargs=-1, required=True, type=click.Choice(list(WINNING)))
@click.option("--seconds", default=600, show_default=True, help="Of CPU, for each board.")
def main(boards: tuple[str, ...], seconds: int) -> None:
    for board in boards:
        name, _, size = board.partition(":")
        solver, started = Solver(new_game(name, size=size, noswap=True)), time.process_time()
        verdict = solver.solve(seconds=seconds, every_move=True)
        published = set(WINNING[board].split())
        if wrong := set(verdict.winning) - published | set(verdict.failing) & published:
            sys.exit(f"{board}: wrong about {' '.join(sorted(wrong))}")
        click.echo(
            f"{board}: {len(verdict.winning)} win, {len(verdict.failing)} do not and "
            f"{len(verdict.unknown)} are not proven, in {time.process_time() - started:.1f} s"
        )


if __name__ == "__main__":
    main()
