"""A thread for blocking calls that, unlike an executor's, never holds up the program's exit."""

import asyncio
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class CallThread:
    """Runs blocking calls in order on one daemon thread, and returns awaitable results."""

    def __init__(self, name: str) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def call(self, function: Callable[..., T], *args: object) -> asyncio.Future[T]:
        outcome: Future[T] = Future()
        self._calls.put((outcome, functools.partial(function, *args)))
        return asyncio.wrap_future(outcome)

    def close(self) -> None:
        """End the thread once the calls already made have run."""
        self._calls.put(None)

    def _run(self) -> None:
        for outcome, function in iter(self._calls.get, None):
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(function())
                except Exception as error:
                    outcome.set_exception(error)
