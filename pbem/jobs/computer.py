"""The computer players' turns, straight from the database, and all else that an engine does."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from functools import partial

from pbem.club.refusal import Refusal
from pbem.club.terms import LEVELS
from pbem.features.challenges.engines import computer_level
from pbem.features.computer import carry_out, is_current
from pbem.features.delivery import warn_operator
from pbem.jobs.engine_queue import EngineQueue, Urgency, Work
from pbem.jobs.gtp import EngineFailed, OutsideEngine, OwnEngine, Turn
from pbem.jobs.reviews import Reviewer
from pbem.pipeline.runner import TransactionRunner
from pbem.store.engine_tasks import EngineTask
from pbem.transaction import Transaction

_LONGEST_DELAY = 3600
_FAILURES_TO_WARN = 3

log = logging.getLogger(__name__)


async def run_computer(runner: TransactionRunner) -> None:
    """Each engine has a queue of its own, so that a slow one holds up no other."""
    settings = runner.config.computer
    own = OwnEngine(settings.seconds)
    others = {name.lower(): OutsideEngine(each) for name, each in settings.engines.items()}
    computer = _Computer(runner, own, others)
    reviews = Reviewer(runner, own).work
    queues = [EngineQueue(runner, [partial(computer.turns, own), reviews], own.hurry)]
    for engine in others.values():  # Standard GTP cannot cut a think short.
        queues.append(EngineQueue(runner, [partial(computer.turns, engine)], lambda: None))
    try:
        async with asyncio.TaskGroup() as group:
            if settings.is_available:
                group.create_task(own.compile_ahead())
            for queue in queues:
                group.create_task(queue.run())
    finally:
        await asyncio.gather(own.close(), *(engine.close() for engine in others.values()))


class _Computer:
    def __init__(
        self, runner: TransactionRunner, own: OwnEngine, others: dict[str, OutsideEngine]
    ) -> None:
        self._runner, self._own, self._others = runner, own, others
        self._failures: Counter[int] = Counter()

    def turns(self, engine: OwnEngine | OutsideEngine) -> Iterator[Work]:
        """The moves, hints and answers to offers that wait for this engine."""
        for due in self._runner.store.engine_tasks.due(self._runner.clock()):
            outside = None if due.task.kind == "hint" else self._others.get(due.computer)
            if engine is (outside or self._own):
                urgency = Urgency.LIVE if due.is_live else Urgency.MEMBER
                urgency = Urgency.VISITOR if due.is_visitors else urgency
                yield Work(urgency, due.player, partial(self.attend, due.task), due.waited)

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
        engine = self._own if own else self._others.get(players[seat].handle)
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
