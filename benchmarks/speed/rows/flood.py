"""A player's move while the server is flooded, with its rate limits on."""

import asyncio
import base64
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, cycle, islice
from random import Random
from statistics import median

from benchmarks.speed import mails
from benchmarks.speed.bench import Bench, Figure, percentile_99
from benchmarks.speed.client import Deferred, Submission, submit
from benchmarks.speed.club import Table, handle_of
from benchmarks.speed.daemon import ADDRESS
from benchmarks.speed.rows.memory import MEGABYTE
from benchmarks.speed.server import Server, move_by_reply, paced, serving, sit_down_beforehand
from pbem.config import Limits

_SECONDS = 15
_MOVES_A_SECOND = 7
"""No divisor of the other rates, so that the moves meet every moment of the flood."""


async def measure(bench: Bench) -> list[Figure]:
    club, runs, peaks = bench.club(1000), [], []
    seconds, guessed_at = bench.scaled(_SECONDS), club.tables[::10]
    tables = [table for table in club.tables if table not in guessed_at]
    floods = (
        (_large_mail(), 1),
        (_wrong_passwords(guessed_at), 5),
        (_junk(), 50),
    )
    await sit_down_beforehand(club.folder, tables)
    async with serving(club.folder, rate_limits=True) as server:
        turns, send = cycle(tables), partial(_try_to_send, server.port)
        for _ in bench.each_run():
            moves = islice(turns, seconds * _MOVES_A_SECOND)
            waits, sizes, _ = await asyncio.gather(
                paced(partial(_wait_for_move, server), moves, _MOVES_A_SECOND),
                paced(partial(_resident, server), range(seconds * 100), 100),
                asyncio.gather(*(paced(send, islice(f, seconds * r), r) for f, r in floods)),
            )
            runs.append(waits)
            peaks.append(max(sizes))
    every = [wait for run in runs for wait in run]
    what = "A move in a flood, from connecting to both mails at the relay, 99th percentile"
    remark = f"median {median(every):.1f} ms, longest {max(every):.1f} ms"
    growth = f"{peaks[0]:.0f} MB in the first run, {peaks[-1]:.0f} MB in the last"
    return [
        Figure(what, median(map(percentile_99, runs)), "ms", 250, 100, remark),
        Figure("Resident memory in that flood, at most", max(peaks), "MB", remark=growth),
    ]


async def _try_to_send(port: int, mail: Submission) -> None:
    with suppress(Deferred, ConnectionError):  # A full server turns the flood away.
        await submit(port, mail)


async def _wait_for_move(server: Server, table: Table) -> float:
    mail = move_by_reply(table)
    start = time.monotonic()
    return 1000 * ((await server.move(table, mail)).relayed - start)


async def _resident(server: Server, _: object) -> float:
    return float(server.process.memory_info().rss / MEGABYTE)


def _large_mail() -> Iterator[Submission]:
    """Just within the limit, so that each is read: an attachment, text, one line repeated, HTML."""
    room, rng = Limits().message_bytes - 2000, Random(0)
    words = [rng.randbytes(rng.randint(1, 4)).hex() for _ in range(5000)]
    lines = [" ".join(rng.choices(words, k=10)) for _ in range(room // 50)]
    kinds = (
        ("application/pdf\nContent-Transfer-Encoding: base64", _base64(rng.randbytes(room))),
        ("text/plain", "\n".join(lines)),
        ("text/plain", f"{lines[0]}\n" * (room // len(lines[0]))),
        ("text/html", "\n".join(f"<div><b>{line}</b></div>" for line in lines)),
    )
    bodies = [f"Content-Type: {kind}\n\n{body}".replace("\n", "\r\n") for kind, body in kinds]
    contents = [body[: body.rfind("\n", 0, room) + 1].encode() for body in bodies]

    def numbered(number: int, content: bytes) -> Submission:
        sender = f"large{number}@example.com"
        head = f"{mails.envelope_headers(sender)}To: {ADDRESS}\nSubject: Look\n"
        return Submission(sender, ADDRESS, head.replace("\n", "\r\n").encode() + content)

    return map(numbered, count(), cycle(contents))


def _base64(content: bytes) -> str:
    return base64.encodebytes(content).decode()


def _wrong_passwords(tables: list[Table]) -> Iterator[Submission]:
    """Spread over many players, so that the limit on guesses spares the server no hashing."""
    for number, table in enumerate(cycle(tables)):
        login = f"{handle_of(table.mover)} guess{number}"
        yield _from(f"guesser{number}", f"twixt move {table.board} {login} {table.next_move}")


def _junk() -> Iterator[Submission]:
    for number in count():
        lines = (
            f"Fine watch no. {number}{n} at half its price, this week only." for n in range(20)
        )
        yield _from(f"seller{number}", "\n".join(lines))


def _from(name: str, text: str) -> Submission:
    sender = f"{name}@example.com"
    return Submission(sender, ADDRESS, mails.fresh(sender, text))
