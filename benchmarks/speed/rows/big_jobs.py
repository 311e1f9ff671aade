"""A player's move while somebody else's request makes a great deal of mail."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.speed import mails
from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.client import PATIENCE, Submission, submit
from benchmarks.speed.club import Table
from benchmarks.speed.rows.memory import MEGABYTE
from benchmarks.speed.server import Server, move_by_reply, serving
from pbem.store.store import FILE_NAME, Store

_ENTRANTS, _SPECTATORS, _PREVIEWS, _RESIGNED = 64, 50, 50, 100
_PAUSE_SECONDS = 0.1
_SHRUNK_MEGABYTES = 20


async def measure(bench: Bench) -> list[Figure]:
    resigned = max(2, bench.scaled(_RESIGNED))
    club = bench.club(1000, keen=resigned)
    keen, previewed, *tables = club.tables[0], *club.tables[resigned:]
    data = club.folder / "data"
    people = list(dict.fromkeys(table.waiter for table in tables))
    entrants = people[: max(4, bench.scaled(_ENTRANTS))]
    async with serving(club.folder) as server:
        await server.sit_down([keen, previewed, *tables])
        await server.move(previewed)  # The first move compiles the templates.
        turns = cycle(tables)
        beside = partial(longest_wait, server, turns, data)
        holes = [f"{column}{row}" for column in "cdefg" for row in range(3, 13)]
        previews = "\n".join(f"preview {hole}" for hole in holes[: bench.scaled(_PREVIEWS)])
        figures = [
            await beside("50 previews", _say(server, previewed, previews)),
            await beside(
                "a `stop` that resigns 100 games", give_with_yes(server, keen.mover, "stop")
            ),
        ]
        await _enter(server, entrants)
        _subscribe(data, people[-bench.scaled(_SPECTATORS) :], tables)
        start = give_with_yes(server, entrants[-1], "tournament join 1")
        figures.append(await beside("the start of a tournament with spectators", start))
        with closing(Store.open(data, read_only=True)) as store:
            if store.meta.last_number("board") < club.tables[-1].board + len(entrants):
                raise RuntimeError("the tournament did not start")
        size = sum(file.stat().st_size for file in data.glob(f"{FILE_NAME}*")) / MEGABYTE
    return [*figures, Figure("The database and its log after that", size, "MB", _SHRUNK_MEGABYTES)]


async def longest_wait(
    server: Server, turns: Iterator[Table], data: Path, what: str, request: Awaitable[object]
) -> Figure:
    """Move until the request has been taken and all that it caused has left."""
    asking = asyncio.ensure_future(request)
    waits: list[float] = []
    async with asyncio.timeout(10 * PATIENCE):
        while not (waits and asking.done() and _is_idle(data)):
            table = next(turns)
            mail, start = move_by_reply(table), time.monotonic()
            waits.append(1000 * ((await server.move(table, mail)).relayed - start))
            await asyncio.sleep(_PAUSE_SECONDS)
    await asking
    measure = f"The slowest move, from connecting to both mails at the relay, beside {what}"
    return Figure(measure, max(waits), "ms", 250, 100, f"of {len(waits)} moves")


def _is_idle(data: Path) -> bool:
    with closing(Store.open(data, read_only=True)) as store:
        return store.outbox.is_empty() and not store.tasks.count()


async def _say(server: Server, table: Table, text: str) -> None:
    reply = mails.reply(table.mover, text, table.last_mail)
    await submit(server.port, Submission(table.mover, *reply))


async def give_with_yes(server: Server, sender: str, text: str) -> None:
    """In a reply to a mail of ours, and with a yes if that is asked for."""
    answer = await server.ask(sender, "help")
    for words in (text, "yes"):
        arrival = server.relay.expect(sender)
        reply = mails.reply(sender, words, answer.content)
        await submit(server.port, Submission(sender, *reply))
        answer = await asyncio.wait_for(arrival, PATIENCE)
        if answer.header("X-PBeM-Event") != "confirm":
            return


async def _enter(server: Server, entrants: list[str]) -> None:
    """All but the last, whose entry fills the field and starts the tournament."""
    await give_with_yes(server, entrants[0], f"twixt tournament -double -players={len(entrants)}")
    for entrant in entrants[1:-1]:
        await give_with_yes(server, entrant, "tournament join 1")


def _subscribe(data: Path, addresses: list[str], unwatched: list[Table]) -> None:
    """The measured moves are private, or they would keep adding to the spectators' mail."""
    with closing(Store.open(data)) as store, store.transaction():
        for board in (store.boards.get(table.board) for table in unwatched):
            board.terms = replace(board.terms, private=True)
            store.boards.save(board)
        for player in filter(None, map(store.players.by_address, addresses)):
            store.watchers.add("twixt", player.number, every_move=True)
