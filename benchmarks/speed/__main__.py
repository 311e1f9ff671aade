"""Measure the server, and print the table of docs/performance.md.

Run from the checkout: python -m benchmarks.speed [ROW ...]
"""

import asyncio
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import click
from tqdm import tqdm

from benchmarks.speed.bench import Bench
from benchmarks.speed.table import HEADING, ROWS, as_markdown, misses


@click.command(help=__doc__, epilog=f"The rows: {', '.join(ROWS)}.")
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option("--runs", default=5, show_default=True, type=click.IntRange(1, 9))
@click.option(
    "--scale",
    default=1.0,
    type=click.FloatRange(0.001, 1),
    help="Use only this share of the boards and moves, for a quick look.",
)
@click.option("--no-limits", is_flag=True, help="Fail only if a row cannot be run.")
def main(rows: tuple[str, ...], runs: int, scale: float, no_limits: bool) -> None:
    names, missed = rows or tuple(ROWS), False
    click.echo(HEADING)
    layout = "{l_bar}{bar}| {elapsed}"
    with TemporaryDirectory() as scratch, tqdm(total=len(names), bar_format=layout) as bar:
        bench = Bench(Path(scratch), runs, scale)
        for done, name in enumerate(names):
            bar.set_description(name)
            bench.show_progress = partial(_advance, bar, done)
            for figure in asyncio.run(ROWS[name](bench)):
                bar.write(as_markdown(figure))
                missed |= misses(figure)
    if scale < 1:
        click.echo(f"\nThese are for {scale:.1%} of the boards and moves that the rows name.")
    sys.exit(missed and not no_limits)


def _advance(bar: "tqdm[NoReturn]", rows_done: int, share: float) -> None:
    bar.update(max(0, rows_done + share - bar.n))


if __name__ == "__main__":
    main()
