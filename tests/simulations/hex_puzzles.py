"""Checks each verdict of the shipped Hex puzzles with another solver, MoHex's.

python -m tests.simulations.hex_puzzles /path/to/mohex
"""

import re
import subprocess
import sys
from collections.abc import Iterator

import click

from pbem.puzzles.puzzle import Attempt, attempt_of
from pbem.puzzles.shipped import shipped_puzzles
from pbem.rules.game import Position

_COLOURS = ("black", "white")


def _claims(attempt: Attempt) -> Iterator[tuple[Position, int]]:
    """Positions, each with the side that the puzzle says wins it."""
    for reply, moves in attempt.answers.loses.items():
        for move in moves.split():
            yield attempt.played([move, reply]), 1 - attempt.side
    for move in attempt.answers.wins:
        yield attempt.played([move]), attempt.side
        if (later := attempt.after(move)).state == "open":
            yield from _claims(later)


def _commands(position: Position, number: int) -> Iterator[str]:
    """Only the question has a number, which GTP repeats in its answer."""
    yield "clear_board"
    for side, colour in enumerate(_COLOURS):
        yield from (f"play {colour} {cell}" for cell in position.pieces(side))
    yield f"{number} dfpn-solve-state {_COLOURS[position.to_move]}"


@click.command(help=__doc__)
@click.argument("mohex")
def main(mohex: str) -> None:
    puzzles, script, claims = shipped_puzzles("hex").values(), [], list[tuple[str, int]]()
    for size in sorted({puzzle.diagram.setup["size"] for puzzle in puzzles}):
        script.append(f"boardsize {size}")
        for puzzle in (each for each in puzzles if each.diagram.setup["size"] == size):
            for position, side in _claims(attempt_of(puzzle)):
                script += _commands(position, len(claims))
                claims.append((puzzle.id, side))
    run = subprocess.run([mohex], input="\n".join([*script, ""]), capture_output=True, text=True)
    winners = dict(re.findall(r"(?m)^=([0-9]+) (\w+)", run.stdout))
    wrong = [name for n, (name, side) in enumerate(claims) if winners.get(str(n)) != _COLOURS[side]]
    click.echo(f"{len(puzzles)} puzzles: MoHex agrees with {len(claims) - len(wrong)}", nl=False)
    click.echo(f" of {len(claims)} verdicts. {' '.join(dict.fromkeys(wrong))}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
