"""Reviews and analyses, one position at a time, so that the computer's moves can come between."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from functools import partial

from pbem.club.review import Analysis, Judgement, Review
from pbem.club.terms import LEVELS
from pbem.features.puzzles.analyses import finish_analysis
from pbem.features.puzzles.reviews import finish_review
from pbem.jobs.engine_queue import Urgency, Work
from pbem.jobs.gtp import EngineFailed, OwnEngine, Solution, Turn
from pbem.pipeline.runner import TransactionRunner
from pbem.rules.game import Position
from pbem.rules.notation import SWAP

SECONDS_FOR_A_GAME = 45.0
_MOST_SECONDS = 2.0
"""For one position, and so about the longest that a move of the computer's waits."""
_MOST_SECONDS_TO_ESTIMATE = 0.5
_SECONDS_TO_ANALYSE = 1.0, 0.5
"""To estimate, and then to prove."""
_MISSES_TO_STOP = 4
"""Once the solver fails on so many positions in a row, it is not asked about earlier ones."""
_SURE = 0.99
"""An estimate stays short of what only a proof can say."""
_TRIES = 3
_RETRY_SECONDS = 0.2

log = logging.getLogger(__name__)


class Reviewer:
    """Works on the oldest request. After a restart it begins that review anew."""

    def __init__(self, runner: TransactionRunner, engine: OwnEngine) -> None:
        self._runner, self._engine = runner, engine
        self._current: tuple[str, AsyncIterator[list[Judgement] | None]] | None = None
        self._failures = 0

    def work(self) -> Iterator[Work]:
        if self._runner.store.reviews.queue():
            yield Work(Urgency.REVIEW, None, self.step)
        for analysis in self._runner.store.analyses.waiting():
            yield Work(Urgency.REVIEW, analysis.player, partial(self.analyse, analysis))

    async def analyse(self, analysis: Analysis) -> None:
        with self._runner.store.reading():
            line = analysis.line(self._runner.store.boards.get(analysis.board))
        try:
            judgement = await _judge(self._engine, line, len(line.moves), *_SECONDS_TO_ANALYSE)
        except EngineFailed as failure:
            log.warning("the computer failed on an analysis: %s", failure)
            judgement = None
        finish = partial(finish_analysis, number=analysis.number, judgement=judgement)
        await self._runner.submit(finish)

    async def step(self) -> bool:
        """Judge one position. False if there is nothing to do."""
        store = self._runner.store
        if self._current is None:
            with store.reading():
                review = store.reviews.find(next(iter(store.reviews.queue()), ""))
            if review is None:
                return False
            self._current = review.id, judge_game(self._engine, review, SECONDS_FOR_A_GAME)
        (name, steps), self._current = self._current, None
        try:
            judgements = await anext(steps)
        except EngineFailed as failure:
            log.warning("the computer failed on a review: %s", failure)
            self._failures += 1
            if self._failures < _TRIES:
                await asyncio.sleep(_RETRY_SECONDS)
                return False
            judgements = []
        if judgements is None:
            self._current = name, steps
        else:
            await self._runner.submit(partial(finish_review, name=name, judgements=judgements))
            self._failures = 0
        return True


async def judge_game(
    engine: OwnEngine, review: Review, seconds: float
) -> AsyncIterator[list[Judgement] | None]:
    """Yields None after each step, and at the end all judgements. It works backwards."""
    share = min(_MOST_SECONDS, seconds / len(review.positions))
    to_estimate = min(_MOST_SECONDS_TO_ESTIMATE, 0.6 * share)
    judgements: list[Judgement] = []
    misses = 0
    for index in reversed(range(len(review.positions))):
        to_solve = share - to_estimate if misses < _MISSES_TO_STOP else 0
        judgement = await _judge(engine, review, index, to_estimate, to_solve)
        if judgements and judgements[-1].is_proven and judgements[-1].chance == 0:
            winning = list(dict.fromkeys([*judgement.winning, review.moves[index]]))
            judgement = replace(judgement, chance=1.0, is_proven=True, winning=winning)
        misses = 0 if judgement.is_proven else misses + 1
        judgements.append(judgement)
        yield None
    judgements.reverse()
    for mistake in replace(review, judgements=judgements).mistakes():
        judgement = judgements[mistake.index]
        if judgement.is_proven:  # for those who try the move again on the site
            solution = await engine.solve(_turn(review, mistake.index), share, every_move=True)
            judgement.winning = list(dict.fromkeys(judgement.winning + solution.winning))
            judgement.failing = solution.failing
            yield None
    yield judgements


async def _judge(
    engine: OwnEngine, review: Review, index: int, to_estimate: float, to_solve: float
) -> Judgement:
    position, turn = review.positions[index], _turn(review, index)
    if position.outcome:
        winner = position.outcome.winner
        return Judgement(0.5 if winner is None else float(winner == position.to_move), True)
    estimates = await engine.analyse(turn, to_estimate)
    moves = {move: min(_SURE, max(1 - _SURE, chance)) for move, chance in estimates.items()}
    judgement = _with_the_swap(Judgement(next(iter(moves.values())), moves=moves), position)
    return _with_proof(judgement, await engine.solve(turn, to_solve)) if to_solve else judgement


def _with_the_swap(judgement: Judgement, position: Position) -> Judgement:
    """The engine's estimates leave the swap out."""
    if position.can_swap and judgement.chance < 0.5:
        chance = round(1 - judgement.chance, 3)
        return Judgement(chance, moves={SWAP: chance, **judgement.moves})
    if not position.placed and position.play(position.example_move()).can_swap:
        return Judgement(0.5)
    return judgement


def _with_proof(judgement: Judgement, solution: Solution) -> Judgement:
    if solution.wins:
        return replace(judgement, chance=1.0, is_proven=True, winning=solution.winning)
    if solution.wins is False and solution.loses is not None:
        return replace(judgement, chance=0.0 if solution.loses else 0.5, is_proven=True)
    if solution.wins is False:
        return replace(judgement, chance=min(judgement.chance, 0.5))
    return judgement


def _turn(review: Review, index: int) -> Turn:
    return Turn(review.rules, review.setup, tuple(review.moves[:index]), LEVELS[-1])
