"""Who gets the engine next."""

import asyncio
from contextlib import closing
from random import Random

import pytest

from pbem.config import Config
from pbem.jobs.engine_queue import EngineQueue, Urgency, Work
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store


def served(folder, first, *later):
    """The people in the order of their turns. The first think ends only when it is hurried."""
    waiting, order, hurried, all_done = [first], [], asyncio.Event(), asyncio.Event()

    async def do(entry):
        waiting.remove(entry)
        order.append(entry[1])
        if len(order) == 1:
            waiting.extend(later)
            if any(urgency is Urgency.LIVE for urgency, _ in later):
                await hurried.wait()
        if not waiting:
            all_done.set()

    def source():
        return [Work(*entry, lambda entry=entry: do(entry)) for entry in waiting]

    async def run(store):
        runner = TransactionRunner(Config(), store, lambda: 0, Random(0))
        running = asyncio.create_task(EngineQueue(runner, [source], hurried.set).run())
        await asyncio.wait_for(all_done.wait(), 30)
        running.cancel()

    with closing(Store.open(folder)) as store:
        asyncio.run(run(store))
    return order


def test_players_take_turns(tmp_path):
    keen, other = (Urgency.MEMBER, "keen"), (Urgency.MEMBER, "other")
    order = served(tmp_path, *[keen] * 4, other, other)
    assert order == ["keen", "other", "keen", "other", "keen", "keen"]


@pytest.mark.parametrize("urgency", list(Urgency))
def test_a_live_game_cuts_another_persons_think_short_and_goes_next(tmp_path, urgency):
    order = served(tmp_path, *[(urgency, "keen")] * 3, (Urgency.LIVE, "live"))
    assert order == ["keen", "live", "keen", "keen"]
