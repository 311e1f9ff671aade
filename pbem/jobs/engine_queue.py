"""Sharing one engine: the most urgent work goes first, and people take turns.

A new kind of work is one more `Source`. It yields a `Work` for each step that waits, and a step
should take a few seconds at most.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from enum import IntEnum, auto
from typing import NamedTuple

from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable

_POLL_SECONDS = 1
"""Other processes add work too."""
_LOOK_SECONDS = 0.1
_LEAST_SECONDS = 0.5
"""A member's work is never cut shorter than this."""
_PATIENCE_SECONDS = 60
"""A member who has waited for so long takes turns with the live games."""


class Urgency(IntEnum):
    LIVE = auto()
    MEMBER = auto()
    """A member waits for it, as for a move or a hint."""
    REVIEW = auto()
    VISITOR = auto()
    """It gives way at once to all other work."""


class Work(NamedTuple):
    urgency: Urgency
    person: Hashable
    do: Callable[[], Awaitable[object]]
    waited: float = 0

    @property
    def rank(self) -> Urgency:
        is_overdue = self.urgency is Urgency.MEMBER and self.waited > _PATIENCE_SECONDS
        return Urgency.LIVE if is_overdue else self.urgency


Source = Callable[[], Iterable[Work]]


class EngineQueue:
    """`hurry` makes the engine end the think in hand."""

    def __init__(
        self, runner: TransactionRunner, sources: Sequence[Source], hurry: Callable[[], None]
    ) -> None:
        self._runner, self._sources, self._hurry = runner, sources, hurry
        self._served_at: dict[Hashable, float] = {}

    async def run(self) -> None:
        changed = asyncio.Event()
        self._runner.after_commit(changed.set)
        while True:
            changed.clear()
            with suppress(StorageUnavailable):
                if work := min(self._waiting(), key=self._place, default=None):
                    await self._do(work)
                    continue
                self._served_at.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await changed.wait()
            await asyncio.sleep(_LOOK_SECONDS)  # A busy club commits far more often than that.

    def _waiting(self) -> list[Work]:
        with self._runner.store.reading():
            return [work for source in self._sources for work in source()]

    def _place(self, work: Work) -> tuple[float, ...]:
        return work.rank, self._served_at.get(work.person, 0), work.urgency, -work.waited

    async def _do(self, work: Work) -> None:
        self._served_at[work.person] = asyncio.get_running_loop().time()
        watching = asyncio.create_task(self._cut_short_for_others(work))
        try:
            await work.do()
        finally:
            watching.cancel()

    async def _cut_short_for_others(self, work: Work) -> None:
        await asyncio.sleep(0 if work.urgency is Urgency.VISITOR else _LEAST_SECONDS)
        while True:
            with suppress(StorageUnavailable):
                if any(_gives_way(work, other) for other in self._waiting()):
                    self._hurry()
            await asyncio.sleep(_LOOK_SECONDS)


def _gives_way(work: Work, other: Work) -> bool:
    if work.urgency is Urgency.VISITOR:
        return other.urgency is not Urgency.VISITOR
    is_rival = work.urgency is not Urgency.LIVE or other.person != work.person
    return other.urgency is Urgency.LIVE and is_rival
