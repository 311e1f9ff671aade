"""What a large club adds to the clocks' sweep. No mail sets it off, so it runs in this process."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random
from statistics import mean

from benchmarks.speed.bench import SMALL_CLUB, Bench, Club, Figure, ratio
from benchmarks.speed.club import DOMAIN
from pbem.club.clock import DAY
from pbem.config import Config
from pbem.features.clocks.deadlines import sweep
from pbem.features.clocks.heartbeat import heartbeat
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.store.upkeep import drop_queued_mail

_REMINDERS = 20


async def measure(bench: Bench) -> list[Figure]:
    figures, rng = [], Random(0)
    with _opened(bench.large_club()) as large, _opened(bench.club(SMALL_CLUB)) as small:
        for due, sweeps in ((_REMINDERS, bench.scaled(20)), (0, bench.scaled(1000))):
            runs = []
            for _ in bench.each_run():
                pairs = [(_cost(*large, due, rng), _cost(*small, due, rng)) for _ in range(sweeps)]
                runs.append([mean(spent) for spent in zip(*pairs, strict=True)])
            over, under = zip(*runs, strict=True)
            what = f"A sweep with {due or 'no'} reminders due, with 100,000 boards over 100"
            figures.append(ratio(what, over, under, 1.2, 1.0))
    return figures


@contextmanager
def _opened(club: Club) -> Iterator[tuple[TransactionRunner, list[int]]]:
    with closing(Store.open(club.folder / "data")) as store:
        runner = TransactionRunner(Config(), store, time.time, Random(0))
        boards = [table.board for table in club.tables]
        _cost(runner, boards, 1, Random(0))  # loads the templates
        yield runner, boards


def _cost(runner: TransactionRunner, boards: list[int], due: int, rng: Random) -> float:
    _make_due(runner.store, rng.sample(boards, due))
    before = time.process_time()
    runner.perform(partial(heartbeat, failed=False))
    while runner.perform(sweep):
        pass
    spent = time.process_time() - before
    if (queued := sum(line.mails for line in runner.store.outbox.lines())) != due:
        raise RuntimeError(f"{due} reminders were due, and {queued} mails came of it")
    return spent


def _make_due(store: Store, numbers: list[int]) -> None:
    with store.transaction():
        drop_queued_mail(store)
        now = store.meta.uptime().club_time(time.time())
        for board in map(store.boards.get, numbers):
            if board.clock:
                board.clock.start(board.turn, now + 2 * DAY - board.clock.banks[0], board.terms)
            store.boards.save(board)
            # A board's first mail also gives the rules, and the small club would soon send none.
            thread = f"<{board.number}@{DOMAIN}>"
            store.boards.start_thread(board.players[board.turn], board.number, thread)
