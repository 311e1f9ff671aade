"""`pbem engine` with a clock that counts only the CPU time that it gets, for fair matches."""

import sys
import time

import click

from pbem.engine.main import run


@click.command(help=__doc__)
@click.argument("game")
@click.option("--seconds", default=3.0, show_default=True, help="The most for a move.")
def main(game: str, seconds: float) -> None:
    sys.exit(run(game, seconds, time.process_time))


if __name__ == "__main__":
    main()
