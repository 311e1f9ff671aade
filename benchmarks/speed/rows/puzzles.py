"""The processor time of a puzzle's answer, and of a review."""

import time
from random import Random

import psutil

from benchmarks.speed import mails
from benchmarks.speed.bench import SMALL_CLUB, Bench, Figure, ratio
from benchmarks.speed.client import Submission
from benchmarks.speed.club import Table
from benchmarks.speed.cpu import Load, costs, cpu_seconds, jobs_needed
from benchmarks.speed.server import Server, serving
from pbem.club.review import Review
from pbem.jobs.gtp import RESIGN, OwnEngine, Turn
from pbem.jobs.reviews import SECONDS_FOR_A_GAME, judge_game
from pbem.puzzles.shipped import shipped_puzzles
from pbem.rules.catalog import game_named

_ANSWERS = 200
_REVIEWED_MOVES = 60


async def measure_answer(bench: Bench) -> list[Figure]:
    club = bench.club(SMALL_CLUB, played=10)
    async with serving(club.folder) as server:
        moves = await server.round_robin(club.tables)
        tables = club.tables * jobs_needed(bench, _ANSWERS)
        answers = [await _answer(server, each) for each in tables[: jobs_needed(bench, _ANSWERS)]]
        answering = Load(server.process.pid, lambda: server.exchange(answers.pop()))
        ours, move = await costs(bench, [answering, moves], _ANSWERS)
    return [ratio("CPU for the answer to a TwixT puzzle, over a move's", ours, move, 2, None)]


async def _answer(server: Server, table: Table) -> Submission:
    """Ask for a puzzle as the table's player, and write its right move."""
    sent = await server.exchange(_in_reply(table.mover, "twixt puzzle", table.last_mail))
    puzzle = shipped_puzzles("twixt")[sent.header("X-PBeM-Puzzle") or ""]
    return _in_reply(table.mover, next(iter(puzzle.answers.wins)), sent.content)


def _in_reply(sender: str, text: str, mail: bytes) -> Submission:
    return Submission(sender, *mails.reply(sender, text, mail))


async def measure_review(bench: Bench) -> list[Figure]:
    engine = OwnEngine(seconds=1)
    try:
        review = await _long_game(engine)
        await engine.solve(Turn(review.rules, review.setup, (), 1), 0.01)  # compiles
        (child,) = (each for each in psutil.Process().children() if "engine" in each.cmdline())
        before = cpu_seconds(child.pid) + time.process_time()
        async for _ in judge_game(engine, review, bench.scaled(round(SECONDS_FOR_A_GAME))):
            pass
        spent = cpu_seconds(child.pid) + time.process_time() - before
    finally:
        await engine.close()
    return [Figure("CPU for the review of 60 moves of TwixT", spent, "s", 60)]


async def _long_game(engine: OwnEngine) -> Review:
    """The first game of level 2 against itself that lasts long enough."""
    game, moves = game_named("twixt"), list[str]()
    setup = game.resolve({"noswap": True}, Random(0))
    while len(moves) < _REVIEWED_MOVES:
        turn = Turn(game, setup, tuple(moves), level=2)
        move = RESIGN if turn.position().outcome else await engine.choose(turn)
        moves = [] if move == RESIGN else [*moves, move]
    return Review.of(game.name, setup, moves)
