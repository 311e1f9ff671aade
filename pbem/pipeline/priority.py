"""Making mail without a key wait, so that a flood of it holds up no player's reply."""

import asyncio

_ROUNDS_BETWEEN = 40
"""Rounds of the event loop. A move takes some forty, from its connection to its last mail."""


class LowPriorityGate:
    """Lets one task through at a time, and lets all other work go on between two of them."""

    def __init__(self, most_waiting: int) -> None:
        self._lock, self._places = asyncio.Lock(), asyncio.Semaphore(most_waiting)

    async def wait_for_turn(self) -> bool:
        """False, at once, if too many wait. Each holds a connection that a player may need."""
        if self._places.locked():
            return False
        async with self._places, self._lock:
            for _ in range(_ROUNDS_BETWEEN):
                await asyncio.sleep(0)
        return True
