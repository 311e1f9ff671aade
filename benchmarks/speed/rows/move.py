"""The processor time of a move, against that of merely receiving its mail."""

from collections import deque

from benchmarks.speed.bare import bare_server
from benchmarks.speed.bench import SMALL_CLUB, Bench, Figure, ratio
from benchmarks.speed.client import Submission, submit
from benchmarks.speed.club import Table
from benchmarks.speed.cpu import Load, costs
from benchmarks.speed.server import move_by_reply, serving


async def measure(bench: Bench) -> list[Figure]:
    club = bench.club(SMALL_CLUB, played=10)
    sent: deque[Submission] = deque()

    def write(table: Table) -> Submission:
        sent.append(move_by_reply(table))
        return sent[-1]

    with bare_server() as (pid, port):
        async with serving(club.folder) as server:
            moves = await server.round_robin(club.tables, write)
            same_mail = Load(pid, lambda: submit(port, sent.popleft()))
            ours, bare = await costs(bench, [moves, same_mail], 1000)
    return [ratio("CPU for a TwixT move, over bare aiosmtpd's for its mail", ours, bare, 5, 3)]
