"""The two things that the site cannot do without the daemon, and the line between the two.

A question is one line, `health` or `unsubscribe KEY`. Its answer is one line too: the parts
that are in trouble, if any. The daemon rests after each, which bounds what the site costs it.
"""

import asyncio
import socket
from contextlib import closing, suppress
from functools import partial

from pbem.actions.leaving import unsubscribe
from pbem.actions.office import Office
from pbem.actions.work import Work
from pbem.club.keys import UNSUBSCRIBING
from pbem.store.errors import StorageUnavailable

_REST_SECONDS = 0.05
_WRITE_TEST_SECONDS = 2
_OVERDUE_SECONDS = 15 * 60
_PATIENCE_SECONDS = 10


async def run_errands(office: Office, line: socket.socket) -> None:
    """The daemon's side. Returns when the site has hung up."""
    loop = asyncio.get_running_loop()
    reader, writer = await asyncio.open_connection(sock=line)
    next_write_test = loop.time()
    with closing(writer), suppress(ConnectionError):
        while words := (await reader.readline()).decode().split():
            try:
                if words[0] == "unsubscribe":
                    await _unsubscribe(office, words[1])
                    troubles = set()
                else:
                    if loop.time() >= next_write_test:
                        with suppress(StorageUnavailable):  # which the office has noted
                            await office.submit(_write_something)
                        next_write_test = loop.time() + _WRITE_TEST_SECONDS
                    troubles = _troubles(office)
            except StorageUnavailable:
                troubles = {"store"}
            writer.write(" ".join(sorted(troubles)).encode() + b"\n")
            await asyncio.sleep(_REST_SECONDS)


async def _unsubscribe(office: Office, text: str) -> None:
    key = office.keyring.read(text)
    if key and key.purpose in UNSUBSCRIBING:
        await office.submit(partial(unsubscribe, key=key))


def _write_something(work: Work) -> None:
    """A full disk shows only when written to."""
    work.store.meta.set("health_checked_at", work.now)


def _troubles(office: Office) -> set[str]:
    troubles: set[str] = set(office.health.problems())
    long_ago = office.clock() - _OVERDUE_SECONDS
    with office.store.reading():
        if office.store.outbox.due_lines(long_ago, urgent=True, limit=1):
            troubles.add("relay")  # A sender that is stuck reports nothing.
    return troubles


class DaemonLine:
    """The site's side. Each question returns what is in trouble: `daemon` if no answer came."""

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
        if question not in self._asked:  # All who want the same at once share one answer.
            self._asked[question] = asyncio.get_running_loop().create_future()
            self._writer.write(question.encode() + b"\n")
        try:
            return await asyncio.wait_for(asyncio.shield(self._asked[question]), _PATIENCE_SECONDS)
        except TimeoutError:
            return ["daemon"]
