"""Checks each verdict of the shipped Hex puzzles with another solver, MoHex's.

python -m benchmarks.hex_puzzles /path/to/mohex
"""

import asyncio
import sys
from collections.abc import Iterator

import click

from pbem.jobs.gtp import Program
from pbem.puzzles.puzzle import Attempt, attempt_of
from pbem.puzzles.shipped import shipped_puzzles
from pbem.rules.game import Position

_COLOURS = ("black", "white")
_PATIENCE = 600


def _claims(attempt: Attempt) -> Iterator[tuple[Position, int]]:
    """Positions, each with the side that the puzzle says wins it."""
    for reply, moves in attempt.answers.loses.items():
        for move in moves.split():
            yield attempt.played([move, reply]), 1 - attempt.side
    for move in attempt.answers.wins:
        yield attempt.played([move]), attempt.side
        if (later := attempt.after(move)).state == "open":
            yield from _claims(later)


async def _winner(mohex: Program, position: Position) -> str:
    await mohex.ask("clear_board", _PATIENCE)
    for side, colour in enumerate(_COLOURS):
        for cell in position.pieces(side):
            await mohex.ask(f"play {colour} {cell}", _PATIENCE)
    return await mohex.ask(f"dfpn-solve-state {_COLOURS[position.to_move]}", _PATIENCE)


async def _disagreements(program: str) -> int:
    mohex, checked, wrong = Program([program], quiet=True), 0, 0
    async with mohex.running():
        for puzzle in shipped_puzzles("hex").values():
            await mohex.ask(f"boardsize {puzzle.diagram.setup['size']}", _PATIENCE)
            for position, side in _claims(attempt_of(puzzle)):
                checked += 1
                if await _winner(mohex, position) != _COLOURS[side]:
                    wrong += 1
                    click.echo(f"{puzzle.id}: MoHex disagrees on\n{position.diagram()}")
    await mohex.close()
    click.echo(f"{len(shipped_puzzles('hex'))} puzzles, {checked} verdicts, {wrong} disagreements")
    return wrong


@click.command(help=__doc__)
@click.argument("mohex")
def main(mohex: str) -> None:
    sys.exit(asyncio.run(_disagreements(mohex)) > 0)


if __name__ == "__main__":
    main()
