"""`pbem demo`: a short game through a real server in a temporary folder."""

import asyncio
from random import Random
from tempfile import TemporaryDirectory

import click

from pbem.config import Computer, Config, Listen
from pbem.daemon import running
from pbem.rules import Position, new_game
from pbem.rules.catalog import game_named
from pbem.rules.game import Game
from pbem.tools.client import Client, as_text

_HOST, _GUEST = "host@example.org", "guest@example.org"
_OPTIONS = {"size": 5, "seed": 1}
_TRIALS = 200
_MOVES_BEFORE_PASSING = 6

Script = list[tuple[str, str]]


@click.command("demo")
@click.argument("words", metavar="[GAME]", nargs=-1)
def command(words: tuple[str, ...]) -> None:
    """Play a short game (TwixT unless named) on a temporary server, and print its mails."""
    try:
        game = game_named(" ".join(words) or "twixt")
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    with TemporaryDirectory(prefix="pbem-demo-") as folder:
        listen = Listen(smtp="127.0.0.1:0")
        config = Config(data=folder, listen=listen, computer=Computer(enabled=False))
        asyncio.run(_perform(config, _script(game)))


def _script(game: Game) -> Script:
    """The demo's mails in order: each one's sender and text."""
    options = {name: value for name, value in _OPTIONS.items() if name in game.option_names}
    start, rng = new_game(game.name, **options), Random(1)
    moves = min(filter(None, (_random_win(start, rng) for _ in range(_TRIALS))), key=len)
    flags = " ".join(f"-{name}={value}" for name, value in options.items())
    opening = [(_HOST, f"{game.name} challenge {_GUEST} {flags}"), (_HOST, "yes")]
    return [*opening, (_GUEST, "accept"), *moves]


def _random_win(position: Position, rng: Random) -> Script | None:
    moves: Script = []
    while position.outcome is None:
        legal = position.legal_moves()
        placings = [move for move in legal if move not in ("swap", "pass")]
        passing = "pass" in legal and len(moves) >= _MOVES_BEFORE_PASSING
        move = "pass" if passing or not placings else rng.choice(placings)
        moves.append(((_HOST, _GUEST)[position.to_move], move))
        position = position.play(move)
    return None if position.outcome.winner is None else moves


async def _perform(config: Config, script: Script) -> None:
    async with running(config) as listening:
        client = Client(config, str(listening.smtp))
        for number, (sender, text) in enumerate(script):
            click.secho(
                f"{'=' * 78}\n{sender} {'replies' if number else 'writes'}: {text}", bold=True
            )
            for mail in await asyncio.to_thread(client.exchange, sender, text, reply=number > 0):
                # The player to move gets the same board.
                if (mail["X-PBeM-Event"], mail["X-PBeM-Turn"]) != ("board", "theirs"):
                    click.echo(as_text(mail))
