"""A club on a clock of its own, whose members play at random and whose mail is thrown away."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext
from pbem.commands.slots import Lookups
from pbem.config import Config, Limits
from pbem.features.accounts.identity import new_player
from pbem.features.catalog import grammar
from pbem.features.clocks.deadlines import sweep
from pbem.features.clocks.heartbeat import heartbeat
from pbem.features.play.moves import play_move, resign_board
from pbem.features.play.turns import end_board, start_clock
from pbem.jobs.tasks import do_next_task
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.store.upkeep import board_numbers, drop_queued_mail
from pbem.transaction import Transaction


class SimulatedClub:
    """Member n has the id `pn`."""

    def __init__(self, folder: Path, members: int, seed: int, *, pictures: bool = False) -> None:
        self.rng, self.now, self._folder = Random(seed), 1_800_000_000.0, folder
        self.sleepers: set[int] = set()
        """They never move."""
        self.longest = 0.0
        """The most CPU seconds that one command, sweep or task has taken."""
        self._open()
        self.runner.perform(partial(_add_members, count=members, pictures=pictures))

    def _open(self) -> None:
        self.store = Store.open(self._folder)
        self.store.db.execute("PRAGMA synchronous = OFF")
        config = Config(limits=Limits(rate_limits=False))
        self.runner = TransactionRunner(config, self.store, lambda: self.now, Random(self.now))
        self.runner.perform(partial(heartbeat, failed=True))

    def close(self) -> None:
        self.store.close()

    def restart(self, down_for: float) -> None:
        self.close()
        self.now += down_for
        self._open()

    def say(self, member: int, line: str) -> None:
        """Run a command as a proven mail would. It may raise a Refusal."""
        (command,) = grammar().commands_in(line, Lookups(lambda _: False, lambda _: None))

        def run(tx: Transaction) -> None:
            player = tx.store.players.get(member)
            ctx = CommandContext(tx, command, Actor(player.address or "", member, True), player)
            if command.spec.handler:
                command.spec.handler(ctx)
            if ctx.take_message:
                ctx.take_message("")

        self._timed(partial(self.runner.perform, run))

    def settle(self, restart_chance: float = 0) -> None:
        """Do all that is due. A restart may fall between any two tasks."""
        while self._timed(lambda: self.runner.perform(sweep)):
            pass
        while self._timed(lambda: do_next_task(self.runner, despite_backlog=True)):
            if self.rng.random() < restart_chance:
                self.restart(self.rng.choice((60, 3 * DAY)))
        self.runner.perform(_as_if_mail_had_left)

    def pass_day(self) -> None:
        """Each player to move may move, resign or agree a draw. Then a day goes by."""
        self.runner.perform(self._play)
        self.settle(restart_chance=0.02)
        self.runner.perform(_promise_a_day)
        self.now += DAY
        self.runner.perform(partial(heartbeat, failed=False))
        self.settle()

    def _play(self, tx: Transaction) -> None:
        for board in _running(tx):
            mover, luck = tx.player_at(board, board.turn), self.rng.random()
            if mover.number in self.sleepers or mover.vacation.until > tx.club_time:
                continue
            if luck < 0.4 or self.sleepers.intersection(board.players):
                play_move(tx, board, board.turn, self.rng.choice(board.position.legal_moves()))
            elif luck < 0.8:
                resign_board(tx, board, self.rng.randrange(2))
            elif luck < 0.9:
                end_board(tx, board, "agreed")

    def _timed(self, step: Callable[[], object]) -> object:
        before = time.process_time()
        result = step()
        self.longest = max(self.longest, time.process_time() - before)
        return result


def _add_members(tx: Transaction, count: int, pictures: bool) -> None:
    for number in range(1, count + 1):
        player = new_player(tx, f"p{number}@example.org", "member")
        player.preferences.pictures = pictures
        tx.store.players.save(player)


def _running(tx: Transaction) -> list[Board]:
    return [tx.store.boards.get(number) for number in board_numbers(tx.store, over=False)]


def _as_if_mail_had_left(tx: Transaction) -> None:
    drop_queued_mail(tx.store)
    for board in _running(tx):
        start_clock(tx, board)


def _promise_a_day(tx: Transaction) -> None:
    """Otherwise a day with no heartbeat would count as an outage."""
    tx.store.meta.set("uptime", replace(tx.store.meta.uptime(), next_beat_in=DAY))
