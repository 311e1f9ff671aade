"""Play on the page: how soon a move reaches the opponent, and the mail that it costs."""

import asyncio
import json
import resource
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from aiohttp import ClientResponse, ClientSession, ClientTimeout, TCPConnector

from benchmarks.speed.bench import USUAL_MOVE, Bench, Figure, percentile_99
from benchmarks.speed.client import PATIENCE
from benchmarks.speed.club import Table, seat
from benchmarks.speed.cpu import cpu_seconds
from benchmarks.speed.daemon import free_port
from benchmarks.speed.rows.memory import MEGABYTE
from benchmarks.speed.scripts import script
from benchmarks.speed.server import Server, in_parallel, paced, serving
from pbem.club.terms import Terms
from pbem.config import Config
from pbem.features.accounts.identity import new_player
from pbem.features.accounts.sessions import open_session
from pbem.store.store import Store
from pbem.transaction import Transaction

_GAMES = 200
_SPECTATORS = 3
_MOVES_A_SECOND = 20
_MOVES_A_SECOND_WITH_PAGES = 10
_MOVES_A_RUN = 200


@dataclass
class _Club:
    server: Server
    client: ClientSession
    site: str
    tables: list[Table]
    cookies: dict[str, dict[str, str]]
    """The headers of each address's browser."""
    awaited: dict[tuple[str, int], asyncio.Future[float]]
    """When each address has heard of each revision."""
    turns: dict[int, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    fetches_pages: bool = False

    async def move(self, table: Table) -> float:
        """The seconds until the opponent has the event, and the new page if they fetch it."""
        async with self.turns[table.board]:
            heard = self.awaited[table.waiter, table.played + 1] = asyncio.Future()
            start = time.monotonic()
            await self.post(table)
            return await asyncio.wait_for(heard, PATIENCE) - start

    async def post(self, table: Table) -> None:
        form = {"text": table.next_move, "revision": table.played}
        headers = self.cookies[table.mover] | {"Origin": self.site, "Accept": "application/json"}
        table.played += 1
        async with self.client.post(f"/board/{table.board}", data=form, headers=headers) as answer:
            await answer.read()

    async def fetch_page(self, table: Table, address: str) -> None:
        """A site that is too busy is asked again, and the wait counts."""
        headers = self.cookies.get(address, {}) | {
            "X-Forwarded-For": f"192.0.2.{table.board % 256}"
        }
        while True:
            async with self.client.get(
                f"/board/{table.board}", headers=headers, raise_for_status=False
            ) as page:
                await page.read()
                if page.status != 503:
                    return page.raise_for_status()
            await asyncio.sleep(1)

    async def follow(self, stream: ClientResponse, table: Table, address: str) -> None:
        stamp = None
        async for line in stream.content:
            if not line.startswith(b"data:"):
                continue
            state = json.loads(line[5:])
            if self.fetches_pages and state["stamp"] != stamp:
                await self.fetch_page(table, address)
            stamp = state["stamp"]
            if heard := self.awaited.pop((address, state["revision"]), None):
                heard.set_result(time.monotonic())


async def measure_live(bench: Bench) -> list[Figure]:
    events: list[list[float]] = []
    pages: list[list[float]] = []
    count, cpu = bench.scaled(_MOVES_A_RUN), {False: 0.0, True: 0.0}
    async with _playing(bench, Terms(days=None, minutes=180), _SPECTATORS) as club:
        moves = partial(islice, cycle(club.tables), count)
        await club.move(club.tables[0])  # The first compiles the templates.
        processes = [club.server.process, *club.server.process.children()]
        for _ in bench.each_run():
            for fetches_pages, runs in ((False, events), (True, pages)):
                club.fetches_pages = fetches_pages
                rate = _MOVES_A_SECOND_WITH_PAGES if fetches_pages else _MOVES_A_SECOND
                before = sum(cpu_seconds(each.pid) for each in processes)
                runs.append([1000 * t for t in await paced(club.move, moves(), rate)])
                used = sum(cpu_seconds(each.pid) for each in processes) - before
                cpu[fetches_pages] += 1000 * used / (count * bench.runs)
        sizes = [each.memory_info().rss / MEGABYTE for each in processes]
    load = "with 200 live games and 1,000 open streams"
    parts = " and ".join(f"{size:.0f} MB" for size in sizes)
    return [
        _waits(f"From a move's POST to the opponent's event, {load}", events, cpu[False], 100, 25),
        _waits("Until the opponent has the new page, as all five fetch it", pages, cpu[True]),
        Figure(f"Memory of the daemon and the site, {load}", sum(sizes), "MB", 250, None, parts),
    ]


async def measure_mails(bench: Bench) -> list[Figure]:
    figures = []
    for looks, words, must in ((True, "is looking at the board", 0), (False, "is away", 1)):
        async with _playing(bench, Terms(), 0, is_open=looks) as club:
            for _ in range(2):
                await in_parallel(club.post, club.tables, 4)
        count = 2 * len(club.tables)  # A daemon that stops sends what it has queued.
        what = f"Mails for a move on the page, if the opponent {words}"
        figures.append(Figure(what, club.server.relay.received / count, "mails", must))
    return figures


def _waits(measure: str, runs: list[list[float]], cpu: float, *targets: float) -> Figure:
    waits = [wait for run in runs for wait in run]
    must, aim = targets or (None, None)
    remark = f"median {median(waits):.1f} ms, longest {max(waits):.1f} ms, CPU {cpu:.1f} ms a move"
    value = median(map(percentile_99, runs))
    return Figure(f"{measure}, 99th percentile", value, "ms", must, aim, remark)


@asynccontextmanager
async def _playing(
    bench: Bench, terms: Terms, spectators: int, *, is_open: bool = True
) -> AsyncIterator[_Club]:
    """A club in which everyone has their board open, unless `is_open` says otherwise."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096 if most < 0 else min(most, 4096), most))
    folder, listen = bench.new_folder(), f"127.0.0.1:{free_port()}"
    tables, cookies = _found_club(folder, bench.scaled(_GAMES), terms)
    site, connector = f"http://{listen}", TCPConnector(limit=0)
    client = ClientSession(
        site, connector=connector, timeout=ClientTimeout(), raise_for_status=True
    )
    async with (
        serving(folder, settings=f'web.listen = "{listen}"') as server,
        client,
        AsyncExitStack() as stack,
    ):
        club = _Club(server, client, site, tables, cookies, {})
        for table in tables if is_open else ():
            for address in (*table.players, *[""] * spectators):
                stream = await client.get(
                    f"/board/{table.board}/events", headers=cookies.get(address)
                )
                stack.callback(stream.close)
                stack.callback(asyncio.create_task(club.follow(stream, table, address)).cancel)
        yield club


def _found_club(
    folder: Path, games: int, terms: Terms
) -> tuple[list[Table], dict[str, dict[str, str]]]:
    tables, cookies = [], {}
    with closing(Store.open(folder / "data")) as store, store.transaction():
        tx = Transaction(Config(), store, time.time(), Random(0))
        for game in range(games):
            first, second = (new_player(tx, f"p{game}x{n}@example.net", "member") for n in (0, 1))
            tables.append(seat(tx, (first, second), script("twixt", 50, game), USUAL_MOVE, terms))
            for player in (first, second):
                cookies[player.address or ""] = {
                    "Cookie": f"pbem_session={open_session(tx, player)}"
                }
                store.page_seats.note_move(player.number, tables[-1].board, on_page=True)
    return tables, cookies
