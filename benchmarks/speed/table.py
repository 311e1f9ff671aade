"""The rows of the table, and their figures as text."""

from collections.abc import Callable, Coroutine

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.rows import (
    big_jobs,
    burst,
    club_size,
    disk,
    extras,
    flood,
    games,
    keen_player,
    languages,
    latency,
    memory,
    move,
    page,
    puzzles,
    stalls,
    start,
    sweep,
    transactions,
)

HEADING = "| Measure | Measured | Must reach | Aim | Detail |\n|---|---|---|---|---|"
ROWS: dict[str, Callable[[Bench], Coroutine[None, None, list[Figure]]]] = {
    "move": move.measure,
    "latency": latency.measure,
    "club": club_size.measure,
    "sweep": sweep.measure,
    "late": games.measure_late,
    "games": games.measure_each,
    "memory": memory.measure,
    "languages": languages.measure,
    "burst": burst.measure,
    "flood": flood.measure,
    "stalls": stalls.measure,
    "commands": transactions.measure_commands,
    "pairing": transactions.measure_pairing,
    "big": big_jobs.measure,
    "live": page.measure_live,
    "page-mails": page.measure_mails,
    "help": start.measure,
    "extras": extras.measure,
    "keen": keen_player.measure,
    "puzzle": puzzles.measure_answer,
    "review": puzzles.measure_review,
    "disk": disk.measure,
}


def misses(figure: Figure) -> bool:
    return figure.must is not None and figure.value > figure.must


def as_markdown(figure: Figure) -> str:
    measured = _amount(figure.value, figure.unit) + (" (missed)" if misses(figure) else "")
    must, aim = (_amount(target, figure.unit) for target in (figure.must, figure.aim))
    return f"| {figure.measure} | {measured} | {must} | {aim} | {figure.remark} |"


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    number = f"{round(value, 2 if value < 10 else 1 if value < 100 else 0):g}"
    return f"{number}{unit}" if unit == "×" else f"{number} {unit}"
