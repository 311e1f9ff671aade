"""The socket between the site's process and the daemon, for health checks and unsubscribing.

A request is one line, `health` or `unsubscribe KEY`. Its answer is one line that names the
failing parts, if any. The daemon pauses after each, which limits the load from the site.
"""

import asyncio
import socket
from contextlib import closing, suppress
from functools import partial

from pbem.club.keys import UNSUBSCRIBING
from pbem.features.accounts.leaving import unsubscribe
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.transaction import Transaction

_PAUSE_SECONDS = 0.05
_WRITE_TEST_SECONDS = 2
_OVERDUE_SECONDS = 15 * 60
_TIMEOUT_SECONDS = 10


async def serve_site_requests(runner: TransactionRunner, link: socket.socket) -> None:
    """The daemon's side. Returns when the site has disconnected."""
    loop = asyncio.get_running_loop()
    reader, writer = await asyncio.open_connection(sock=link)
    next_write_test = loop.time()
    with closing(writer), suppress(ConnectionError):
        while words := (await reader.readline()).decode().split():
            try:
                if words[0] == "unsubscribe":
                    await _unsubscribe(runner, words[1])
                    failing = set()
                else:
                    if loop.time() >= next_write_test:
                        with suppress(StorageUnavailable):  # already recorded in `health`
                            await runner.submit(_write_something)
                        next_write_test = loop.time() + _WRITE_TEST_SECONDS
                    failing = _failing_parts(runner)
            except StorageUnavailable:
                failing = {"store"}
            writer.write(" ".join(sorted(failing)).encode() + b"\n")
            await asyncio.sleep(_PAUSE_SECONDS)


async def _unsubscribe(runner: TransactionRunner, text: str) -> None:
    key = runner.keyring.read(text)
    if key and key.purpose in UNSUBSCRIBING:
        await runner.submit(partial(unsubscribe, key=key))


def _write_something(tx: Transaction) -> None:
    """A full disk shows only when written to."""
    tx.store.meta.set("health_checked_at", tx.now)


def _failing_parts(runner: TransactionRunner) -> set[str]:
    failing: set[str] = set(runner.health.problems())
    long_ago = runner.clock() - _OVERDUE_SECONDS
    with runner.store.reading():
        if runner.store.outbox.due_lines(long_ago, urgent=True, limit=1):
            failing.add("relay")  # A sender that is stuck reports nothing.
    return failing


class DaemonClient:
    """The site's side. Each request returns the failing parts: `daemon` if no answer came."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._asked: dict[str, asyncio.Future[list[str]]] = {}

    async def health(self) -> list[str]:
        return await self._ask("health")

    async def unsubscribe(self, genuine_key: str) -> list[str]:
        return await self._ask(f"unsubscribe {genuine_key.lower()}")

    async def listen(self) -> None:
        """Pass on the answers, which come in order, until the daemon is gone."""
        with suppress(ConnectionError):
            while answer := await self._reader.readline():
                self._asked.pop(next(iter(self._asked))).set_result(answer.decode().split())

    async def _ask(self, question: str) -> list[str]:
        if question not in self._asked:  # Identical requests share one answer.
            self._asked[question] = asyncio.get_running_loop().create_future()
            self._writer.write(question.encode() + b"\n")
        try:
            return await asyncio.wait_for(asyncio.shield(self._asked[question]), _TIMEOUT_SECONDS)
        except TimeoutError:
            return ["daemon"]
