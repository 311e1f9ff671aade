"""Compile the engine before any player waits for it. The daemon runs this when it starts."""

import os
import sys
import time
from contextlib import suppress
from random import Random

from filelock import FileLock, Timeout

from pbem.engine.cache import CACHE


def main(in_background: bool) -> None:
    if CACHE is None or (CACHE / "complete").exists():
        return
    # A process of its own finishes the work even if the daemon is restarted meanwhile.
    if in_background and os.fork():
        return
    with suppress(Timeout), FileLock(CACHE / "complete.lock", blocking=False):
        _compile()
        (CACHE / "complete").touch()


def _compile() -> None:
    from pbem.engine.player import Player  # These are slow to import, and seldom needed.
    from pbem.rules.catalog import new_game
    from pbem.rules.turns import TurnPosition

    for name in ("twixt", "hex"):  # The five games of stones share their code.
        position = new_game(name, size=6)
        assert isinstance(position, TurnPosition)
        Player(Random(0), time.process_time).prepare(position)


if __name__ == "__main__":
    main(in_background="--background" in sys.argv)
