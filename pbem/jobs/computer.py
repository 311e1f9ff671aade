"""The computer players' turns, one at a time and straight from the database, and then reviews."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from functools import partial

from pbem.club.refusal import Refusal
from pbem.club.terms import LEVELS
from pbem.features.challenges.engines import computer_level
from pbem.features.computer import carry_out, is_current
from pbem.features.delivery import warn_operator
from pbem.jobs.gtp import EngineFailed, OutsideEngine, OwnEngine, Turn, start_compiling
from pbem.jobs.reviews import Reviewer
from pbem.pipeline.runner import TransactionRunner
from pbem.store.engine_tasks import EngineTask
from pbem.store.errors import StorageUnavailable
from pbem.transaction import Transaction

_POLL_SECONDS = 1
"""Other processes add tasks too."""
_LONGEST_DELAY = 3600
_FAILURES_TO_WARN = 3

log = logging.getLogger(__name__)


async def run_computer(runner: TransactionRunner) -> None:
    if runner.config.computer.is_available:
        await start_compiling()
    computer = _Computer(runner)
    reviewer = Reviewer(runner, computer.own)
    changed = asyncio.Event()
    runner.after_commit(changed.set)
    try:
        while True:
            changed.clear()
            with suppress(StorageUnavailable):
                with runner.store.reading():
                    task = runner.store.engine_tasks.next_due(runner.clock())
                if task:
                    await computer.attend(task)
                    continue
                if await reviewer.step():
                    continue
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await changed.wait()
            await asyncio.sleep(0.1)  # A busy club commits far more often than this need look.
    finally:
        await computer.close()


class _Computer:
    def __init__(self, runner: TransactionRunner) -> None:
        self._runner = runner
        settings = runner.config.computer
        self.own = OwnEngine(settings.seconds)
        self._others = {
            name.lower(): OutsideEngine(each) for name, each in settings.engines.items()
        }
        self._failures: Counter[int] = Counter()

    async def close(self) -> None:
        await self.own.close()
        for engine in self._others.values():
            await engine.close()

    async def attend(self, task: EngineTask) -> None:
        try:
            decision = await self._decide(task)
            await self._runner.submit(partial(carry_out, task=task, decision=decision))
            del self._failures[task.board]
        except (EngineFailed, Refusal) as failure:
            log.warning("the computer failed on board %d: %s", task.board, failure)
            self._failures[task.board] += 1
            await self._runner.submit(partial(self._postpone, task=task))

    async def _decide(self, task: EngineTask) -> str:
        store = self._runner.store
        with store.reading():
            board = store.boards.get(task.board)
            players = [store.players.get(number) for number in board.players]
        if not is_current(task, board):
            return ""
        seat = 0 if players[0].is_computer else 1
        level = computer_level(players[seat])
        own = level is not None or task.kind == "hint"
        engine = self.own if own else self._others.get(players[seat].handle)
        if engine is None:
            raise EngineFailed(f"the settings no longer have an engine {players[seat].handle}")
        moves = tuple(move.text for move in board.moves)
        strength = level if level and task.kind == "move" else LEVELS[-1]
        turn = Turn(board.rules, board.setup, moves, strength)
        if task.kind == "draw":
            return "no" if await engine.can_win(turn, seat) else "yes"
        return await engine.choose(turn)

    def _postpone(self, tx: Transaction, task: EngineTask) -> None:
        """Other boards go first, so that one bad position holds up nobody."""
        failures = self._failures[task.board]
        tx.store.engine_tasks.postpone(
            task, tx.now + min(3 ** min(failures - 1, 9), _LONGEST_DELAY)
        )
        if failures == _FAILURES_TO_WARN:
            warn_operator(tx, "A computer player keeps failing. See the log.")
