"""`pbem engine`: the computer player on standard input and output."""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from random import Random

from pbem.rules.catalog import game_named

NO_NUMBA = (
    "The computer player needs Numba, which comes with the extra pbem[engine]. "
    'In a copy of the source, run: pip install ".[engine]"'
)


def run(game: str, seconds: float, clock: Callable[[], float] = time.monotonic) -> int:
    """Answer GTP commands until `quit` or the end of input, and return the exit status."""
    try:
        chosen = game_named(game)
    except ValueError as error:
        print(error, file=sys.stderr)
        return 2
    if find_spec("numba") is None:
        print(NO_NUMBA, file=sys.stderr)
        return 1
    from pbem.engine.analyst import Analyst
    from pbem.engine.player import Player
    from pbem.engine.protocol import serve
    from pbem.engine.session import Session

    player = Player(Random(), clock)
    session = Session(chosen, player, seconds)
    commands = session.commands() | Analyst(session, player, seconds).commands()
    serve(commands, "pbem", sys.stdin.buffer, sys.stdout.buffer)
    return 0
