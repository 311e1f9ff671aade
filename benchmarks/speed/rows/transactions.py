"""The longest transaction of large jobs, in this process. A move waits for one at most."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.club import finish, handle_of
from pbem.club.pairing.catalog import systems
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandSpec
from pbem.config import Config, Limits
from pbem.features.accounts.identity import new_player
from pbem.features.catalog import grammar
from pbem.features.clocks.deadlines import sweep
from pbem.features.play.moves import resign_board
from pbem.jobs.tasks import do_next_task
from pbem.pipeline.page import give_command
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.store.upkeep import board_numbers, drop_queued_mail
from pbem.transaction import Transaction

_ENTRANTS, _ROUNDS, _BOARDS, _RUNNING = 200, 3, 5000, 1000


class _Club:
    def __init__(self, folder: Path) -> None:
        self.store = Store.open(folder / "data")
        config = Config(limits=Limits(rate_limits=False))
        self.runner = TransactionRunner(config, self.store, time.time, Random(0), time.thread_time)
        self.runner.leave_pictures_to_the_sender()
        self.longest = 0.0
        """The most milliseconds of CPU that one command, sweep or task has taken."""

    def close(self) -> None:
        self.store.close()

    def say(self, player: int, text: str) -> None:
        def give(tx: Transaction) -> None:
            give_command(tx, tx.store.players.get(player), text=text, nonce="")

        self._timed(partial(self.runner.perform, give))

    def settle(self) -> None:
        """Do all that is due, and drop its mail."""
        while self._timed(partial(self.runner.perform, sweep)):
            pass
        while self._timed(partial(do_next_task, self.runner, despite_backlog=True)):
            pass
        self.runner.perform(lambda tx: drop_queued_mail(tx.store))

    def _timed(self, step: Callable[[], object]) -> object:
        before = time.process_time()
        try:
            return step()
        finally:
            self.longest = max(self.longest, 1000 * (time.process_time() - before))


async def measure_commands(bench: Bench) -> list[Figure]:
    """Each is given twice, as the first time loads its templates."""
    club, longest = bench.club(_BOARDS, keen=_BOARDS), {}
    finish(club.folder, club.tables[bench.scaled(_RUNNING) :])
    slots = {"GAME": "twixt", "BOARD": "101", "NUMBER": "1", "MOVE": "c3", "MOVES": "c3"}
    slots |= dict.fromkeys(
        ("ID", "MEMBERS", "PARTIES", "GUESTS", "SELECTION"), handle_of(club.tables[0].waiter)
    )
    with closing(_Club(club.folder)) as own:
        for spec in grammar().specs.values():
            for line in _lines_of(spec, slots):
                for _ in range(2):
                    own.longest = 0
                    with suppress(Refusal):
                        own.say(1, line)
                    own.settle()
                longest[line] = own.longest
    dearest = sorted(longest, key=longest.__getitem__, reverse=True)[:4]
    detail = ", ".join(f"`{line}` {longest[line]:.0f} ms" for line in dearest)
    what = "The longest transaction of any command, with 1,000 of 5,000 own games running, in CPU"
    return [Figure(what, longest[dearest[0]], "ms", 250, 100, detail)]


def _lines_of(spec: CommandSpec, slots: dict[str, str]) -> Iterator[str]:
    """Its shortest line in each form whose slots we can fill."""
    for form in spec.forms:
        words = [word.strip("=").partition("|")[0] for word in re.sub(r"\[.*?]", "", form).split()]
        if (line := " ".join(slots.get(word, word) for word in words)).islower():
            yield line


async def measure_pairing(bench: Bench) -> list[Figure]:
    players = max(4, bench.scaled(_ENTRANTS))
    runs = [
        {system: _longest_in_tournament(bench, system, players) for system in systems()}
        for _ in bench.each_run()
    ]
    longest = {system: median(run[system] for run in runs) for system in systems()}
    detail = ", ".join(f"{system} {spent:.0f} ms" for system, spent in longest.items())
    what = "The longest transaction in pairing and opening rounds of 200, in CPU"
    return [Figure(what, max(longest.values()), "ms", 250, remark=detail)]


def _longest_in_tournament(bench: Bench, system: str, players: int) -> float:
    with closing(_Club(bench.new_folder())) as club:
        club.runner.perform(partial(_add_members, count=players))
        club.say(1, f"twixt tournament -system={system}")
        club.say(1, "twixt challenge me")
        club.longest = 0  # The templates are loaded now, as in a daemon that has run a while.
        club.say(1, "tournament invite 1 " + " ".join(f"p{n}" for n in range(2, players + 1)))
        club.settle()
        for member in range(2, players + 1):
            club.say(member, "tournament join 1")
        club.say(1, "tournament start 1")
        club.settle()
        for _ in range(_ROUNDS - 1 if systems()[system].layout != "cross" else 0):
            club.runner.perform(_resign_all)
            club.settle()
        club.say(1, "tournament 1")
        club.say(1, "tournament export 1")
        club.settle()
        return club.longest


def _add_members(tx: Transaction, count: int) -> None:
    for number in range(1, count + 1):
        new_player(tx, f"p{number}@example.org", "member")


def _resign_all(tx: Transaction) -> None:
    for number in board_numbers(tx.store, over=False):
        resign_board(tx, tx.store.boards.get(number), tx.rng.randrange(2))
