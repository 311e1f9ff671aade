"""`pbem solve`: proves who wins the last position of a record."""

import json
import time
from importlib.util import find_spec
from typing import TYPE_CHECKING, BinaryIO

import click

from pbem.engine.main import NO_NUMBA
from pbem.rules.records.read import MAX_BYTES, Replay, read_records
from pbem.rules.records.record import BadRecord

if TYPE_CHECKING:
    from pbem.engine.solver import Verdict


@click.command("solve")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--seconds",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=10.0,
    show_default=True,
    metavar="S",
    help="The most time for each game.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each game.")
def command(file: BinaryIO, seconds: float, as_json: bool) -> None:
    """Prove who wins the last position of each game in a record file, and by which moves."""
    if find_spec("numba") is None:
        raise click.ClickException(NO_NUMBA)
    from pbem.engine.solver import Solver

    try:
        for game in read_records(file.read(MAX_BYTES + 1)):
            if isinstance(game, BadRecord):
                raise game
            verdict = Solver(game.position, time.monotonic).solve(seconds=seconds, every_move=True)
            if as_json:
                click.echo(json.dumps({"wins": verdict.wins, "moves": verdict.winning}))
            else:
                click.echo(f"{game.position.diagram()}\n\n{_as_text(game, verdict)}\n")
    except BadRecord as fault:
        raise click.ClickException(f"{file.name}: {fault}") from None


def _as_text(game: Replay, verdict: "Verdict") -> str:
    from pbem.engine.parts import can_solve

    position, rules = game.position, game.record.game
    side = position.side_of(position.to_move)
    if position.outcome is not None:
        return "The game is over."
    if not can_solve(position):
        return f"The solver does not know this kind of {rules.title} game."
    turn = f"{rules.sides[side]} is to move"
    if verdict.wins is None:
        return f"{turn}. Who wins is not proven."
    if verdict.wins:
        moves = f" by {', '.join(verdict.winning)}" if verdict.winning else ""
        rest = f" Other moves not settled: {len(verdict.unknown)}." if verdict.unknown else ""
        return f"{turn}, and wins{moves}.{rest}"
    outcome = {True: "loses", False: "can only draw", None: "cannot win"}[verdict.loses]
    return f"{turn}, and {outcome}. The most stubborn move is {verdict.defence}."
