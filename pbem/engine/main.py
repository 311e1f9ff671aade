"""`pbem engine`: the computer player on standard input and output."""

import gc
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from random import Random
from threading import Thread

from pbem.rules.catalog import game_named

NO_NUMBA = (
    "The computer player needs Numba, which comes with the extra pbem[engine]. "
    'In a copy of the source, run: pip install ".[engine]"'
)
LEAP_SECONDS = 1e5


def _hurried_by_signal(clock: Callable[[], float]) -> Callable[[], float]:
    """A clock that leaps past every deadline on SIGURG, so that the best move so far is given."""
    leaps = 0

    def leap(*_: object) -> None:
        nonlocal leaps
        leaps += 1

    if hasattr(signal, "SIGURG"):
        signal.signal(signal.SIGURG, leap)
    return lambda: clock() + leaps * LEAP_SECONDS


def _end_with_controller() -> None:
    """Once nobody can read the answer, thinking or compiling on would only waste the machine."""
    output = select.poll()
    output.register(1, select.POLLERR)
    output.poll()
    os._exit(0)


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
    from pbem.engine.parts import compile_next, uncompiled
    from pbem.engine.player import Player
    from pbem.engine.protocol import serve
    from pbem.engine.session import Session

    gc.set_threshold(20_000)  # Compiling makes millions of objects.
    player = Player(Random(), _hurried_by_signal(clock))
    session = Session(chosen, player, seconds)
    commands = session.commands() | Analyst(session, player, seconds).commands()
    commands |= {"pbem_uncompiled": uncompiled, "pbem_compile": compile_next}
    if hasattr(select, "poll"):
        Thread(target=_end_with_controller, daemon=True).start()
    serve(commands, "pbem", sys.stdin.buffer, sys.stdout.buffer)
    return 0
