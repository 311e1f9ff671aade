"""Making mail without a key wait, so that a flood of it holds up no player's reply."""

import asyncio

_ROUNDS_BETWEEN = 40
"""Rounds of the event loop. A move takes some forty, from its connection to its last mail."""


class LowPriorityGate:
    """Lets one task through at a time, and lets all other work go on between two of them."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def wait_for_turn(self) -> None:
        async with self._lock:
            for _ in range(_ROUNDS_BETWEEN):
                await asyncio.sleep(0)
