"""The daemon under measurement, and playing on it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

from benchmarks.speed import mails
from benchmarks.speed.client import PATIENCE, Submission, submit
from benchmarks.speed.club import Table
from benchmarks.speed.cpu import Load
from benchmarks.speed.daemon import ADDRESS, Daemon
from benchmarks.speed.relay import Arrival, Relay, running_relay

T = TypeVar("T")
R = TypeVar("R")


class Times(NamedTuple):
    """Of one move, by `time.monotonic`."""

    taken: float
    relayed: float


def move_by_reply(table: Table) -> Submission:
    return Submission(table.mover, *mails.reply(table.mover, table.next_move, table.last_mail))


class Server:
    def __init__(self, daemon: Daemon, relay: Relay) -> None:
        self.port, self.relay = daemon.port, relay
        self.process = psutil.Process(daemon.process.pid)

    async def ask(self, sender: str, text: str, board: int | None = None) -> Arrival:
        """Send a command in a fresh mail, and wait for its answer."""
        return await self.exchange(Submission(sender, ADDRESS, mails.fresh(sender, text)), board)

    async def exchange(self, mail: Submission, board: int | None = None) -> Arrival:
        answer = self.relay.expect(mail.sender, board)
        await submit(self.port, mail)
        return await asyncio.wait_for(answer, PATIENCE)

    async def sit_down(self, tables: Iterable[Table]) -> None:
        """Get each table a mail to reply to."""

        async def show(table: Table) -> None:
            shown = await self.ask(table.mover, f"show {table.board}", table.board)
            table.last_mail = shown.content

        await in_parallel(show, (table for table in tables if not table.last_mail), 8)

    async def move(self, table: Table, mail: Submission | None = None) -> Times:
        """Make the table's next move, and check that both players get its picture."""
        return await (await self.offer(table, mail or move_by_reply(table)))

    async def offer(self, table: Table, mail: Submission) -> Awaitable[Times]:
        """The first half of `move`, which ends when the server has taken the mail."""
        arrivals = [self.relay.expect(each, table.board) for each in (table.waiter, table.mover)]
        return self._hear(table, arrivals, await submit(self.port, mail))

    async def _hear(
        self, table: Table, arrivals: Iterable[Awaitable[Arrival]], taken: float
    ) -> Times:
        table.played += 1
        async with asyncio.timeout(PATIENCE):
            both = [await arrival for arrival in arrivals]
        for each in both:
            if each.header("X-PBeM-Moves") != str(table.played) or b"image/png" not in each.content:
                raise RuntimeError(f"a move was answered with:\n{each.content[:3000].decode()}")
        table.last_mail = both[0].content
        return Times(taken, max(each.at for each in both))

    async def round_robin(
        self, tables: Sequence[Table], write: Callable[[Table], Submission] = move_by_reply
    ) -> Load:
        """A load of moves, each on the next of these tables."""
        await self.sit_down(tables)
        turns = cycle(tables)

        async def job() -> None:
            table = next(turns)
            await self.move(table, write(table))

        return Load(self.process.pid, job)


@asynccontextmanager
async def serving(
    folder: Path, *, rate_limits: bool = False, computer: bool = False, settings: str = ""
) -> AsyncIterator[Server]:
    """Without the `computer`, no engine compiles itself beside the measurement."""
    settings = f"computer.enabled = {str(computer).lower()}\n{settings}"
    async with running_relay() as relay:
        flags = ["--relay", relay.url, *([] if rate_limits else ["--no-rate-limits"])]
        daemon = Daemon(folder, flags, settings)
        try:
            yield Server(daemon, relay)
        finally:
            await asyncio.to_thread(daemon.stop)  # the relay must go on answering meanwhile


async def sit_down_beforehand(folder: Path, tables: Iterable[Table]) -> None:
    """On a daemon of its own, as rate limits would ration the mails that this takes."""
    async with serving(folder) as server:
        await server.sit_down(tables)


async def in_parallel(job: Callable[[T], Awaitable[R]], items: Iterable[T], lanes: int) -> list[R]:
    waiting, results = iter(items), []

    async def lane() -> None:
        for item in waiting:
            results.append(await job(item))

    await asyncio.gather(*(lane() for _ in range(lanes)))
    return results


async def paced(job: Callable[[T], Awaitable[R]], items: Iterable[T], rate: float) -> list[R]:
    """Start `rate` jobs a second, however long the earlier ones take."""
    loop, tasks = asyncio.get_running_loop(), []
    start = loop.time()
    for index, item in enumerate(items):
        await asyncio.sleep(start + index / rate - loop.time())
        tasks.append(asyncio.ensure_future(job(item)))
    return await asyncio.gather(*tasks)
