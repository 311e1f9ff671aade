"""What the other languages cost, beside English."""

from contextlib import AsyncExitStack

from benchmarks.speed import mails
from benchmarks.speed.bench import SMALL_CLUB, Bench, Figure, ratio
from benchmarks.speed.client import Submission
from benchmarks.speed.cpu import costs, cpu_seconds
from benchmarks.speed.rows.memory import MEGABYTE
from benchmarks.speed.server import serving
from pbem.languages.catalogues import languages


async def measure(bench: Bench) -> list[Figure]:
    return [await _dearest_move(bench), *await _first_use(bench)]


async def _dearest_move(bench: Bench) -> Figure:
    async with AsyncExitStack() as stack:
        loads = []
        for tag in languages():
            club = bench.club(SMALL_CLUB, played=10)
            server = serving(club.folder, settings=f'language = "{tag}"\n')
            loads.append(await (await stack.enter_async_context(server)).round_robin(club.tables))
        spent = await costs(bench, loads, 500)
    figures = (
        ratio(
            f"CPU for a move in the dearest language ({tag}), over English", own, spent[0], 1.05, 1
        )
        for tag, own in zip(languages(), spent, strict=True)
    )
    return max(figures, key=lambda figure: figure.value)


async def _first_use(bench: Bench) -> list[Figure]:
    club, stalls = bench.club(SMALL_CLUB), []
    async with serving(club.folder) as server:
        await server.sit_down(club.tables)
        before = server.process.memory_info().rss
        for tag, table in zip(languages(), club.tables, strict=False):
            reply = mails.reply(table.mover, f"language {tag}", table.last_mail)
            start = cpu_seconds(server.process.pid)
            await server.exchange(Submission(table.mover, *reply), table.board)
            stalls.append(1000 * (cpu_seconds(server.process.pid) - start))
        added = (server.process.memory_info().rss - before) / MEGABYTE
    return [
        Figure("CPU for the first mail in a language, at most", max(stalls), "ms", 250, 100),
        Figure(f"Memory for all {len(stalls)} languages, beyond English", added, "MB", 20, 10),
    ]
