"""The socket between the site's process and the daemon, which makes every change for it.

The site sends a job: a pickled function that the daemon calls with its `SiteJobs`. Both ends are
our own processes, under one user. Visitors' jobs are paced, which limits the load from the site.
"""

import asyncio
import logging
import pickle
import socket
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from itertools import count
from typing import Any, TypeVar

from aiohttp import web

from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.web.site_jobs import SiteJobs

T = TypeVar("T")
Job = Callable[[SiteJobs], Awaitable[T]]

MOST_JOBS_OF_ONE = 8
MOST_PACED_JOBS = 100
_PAUSE_SECONDS = 0.05
_TIMEOUT_SECONDS = 10
_HUNG_SECONDS = 60
_COMMITTED = 0
"""In place of a job's number: the daemon has committed something."""

log = logging.getLogger(__name__)


class DaemonSilent(Exception):
    """No answer came in time. The job may still be done."""


class JobFailed(Exception):
    """A fault of ours, which the daemon has logged."""


async def serve_site_requests(runner: TransactionRunner, link: socket.socket) -> None:
    """The daemon's side. Returns when the site has disconnected, or has long been silent."""
    reader, writer = await asyncio.open_connection(sock=link)
    paced: asyncio.Queue[tuple[int, Job[object]]] = asyncio.Queue()

    async def answer_paced_jobs() -> None:
        while True:
            number, job = await paced.get()
            # The answer waits for the pause, so its time does not tell how much there was to do.
            _, result = await asyncio.gather(asyncio.sleep(_PAUSE_SECONDS), _result(job, jobs))
            _write(writer, number, result)

    def tell_of_commit() -> None:
        if not (writer.is_closing() or writer.transport.get_write_buffer_size()):
            _write(writer, _COMMITTED, None)

    with closing(writer), closing(SiteJobs(runner)) as jobs:
        runner.after_commit(tell_of_commit)
        pacing = asyncio.create_task(answer_paced_jobs())
        try:
            while message := await _read(reader, _HUNG_SECONDS):
                number, is_paced, job = message
                if is_paced:
                    paced.put_nowait((number, job))
                else:
                    _write(writer, number, await _result(job, jobs))
                    await asyncio.sleep(0)  # Mail takes its turn between two jobs.
        finally:
            pacing.cancel()


async def _result(job: Job[object], jobs: SiteJobs) -> object:
    try:
        return await job(jobs)
    except StorageUnavailable:
        return StorageUnavailable()
    except Exception:
        log.exception("a fault in a request from the web site")
        return JobFailed()


class DaemonClient:
    """The site's side. Pages use it through `Actions`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._numbers = count(1)
        self._asked: dict[int, tuple[asyncio.Future[Any], list[str]]] = {}
        self._waiting: Counter[str] = Counter()
        self._health: asyncio.Future[list[str]] | None = None
        self.committed = asyncio.Event()

    async def health(self) -> list[str]:
        """The failing parts. Requests that come together share one answer."""
        if self._health is None or self._health.done():
            self._health = self._send(SiteJobs.failing_parts, [], is_paced=True)
        try:
            return await _answer(self._health)
        except DaemonSilent:
            return ["daemon"]
        except StorageUnavailable:
            return ["store"]

    async def run(self, job: Job[T], caller: str, *, is_paced: bool) -> T:
        if self._waiting[caller] >= MOST_JOBS_OF_ONE:
            raise web.HTTPTooManyRequests(text="Too many requests at once.\n")
        if is_paced and self._waiting["paced"] >= MOST_PACED_JOBS:
            raise web.HTTPServiceUnavailable(text="The site is busy.\n")
        counted = [caller, "paced"] if is_paced else [caller]
        return await _answer(self._send(job, counted, is_paced=is_paced))

    def tell(self, job: Job[None]) -> None:
        """For a job whose end nobody waits for."""
        self._send(job, [], is_paced=False)

    async def listen(self) -> None:
        """Pass on the answers until the daemon is gone."""
        while message := await _read(self._reader):
            number, result = message
            if number == _COMMITTED:
                self.committed.set()
                continue
            future, counted = self._asked.pop(number)
            self._waiting -= Counter(counted)
            future.set_result(result)

    def _send(self, job: Job[T], counted: list[str], *, is_paced: bool) -> asyncio.Future[T]:
        number, future = next(self._numbers), asyncio.get_running_loop().create_future()
        _write(self._writer, number, is_paced, job)
        self._asked[number] = future, counted
        self._waiting.update(counted)
        return future


async def _answer(future: asyncio.Future[T]) -> T:
    try:
        result = await asyncio.wait_for(asyncio.shield(future), _TIMEOUT_SECONDS)
    except TimeoutError:
        raise DaemonSilent from None
    if isinstance(result, Exception):
        raise result
    return result


def _write(writer: asyncio.StreamWriter, *message: object) -> None:
    packed = pickle.dumps(message)
    writer.write(len(packed).to_bytes(4) + packed)


async def _read(reader: asyncio.StreamReader, patience: float | None = None) -> Any:
    """None when the other end is gone."""
    with suppress(ConnectionError, asyncio.IncompleteReadError, TimeoutError):
        async with asyncio.timeout(patience):
            length = int.from_bytes(await reader.readexactly(4))
            return pickle.loads(await reader.readexactly(length))
    return None
