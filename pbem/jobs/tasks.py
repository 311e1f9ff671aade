"""Does the stored tasks one at a time, and no faster than their mail leaves."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from pbem.club.clock import HOUR
from pbem.features.budget import LOW_PRIORITY
from pbem.features.catalog import tasks_by_name
from pbem.features.delivery import warn_operator
from pbem.pipeline.postponed import run_rest
from pbem.pipeline.priority import LowPriorityGate
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.outbox import Outbox
from pbem.store.tasks import StoredTask
from pbem.transaction import Transaction

_POLL_SECONDS = 0.5
"""Other processes add tasks too."""
_REST_SECONDS, _IDLE_REST_SECONDS = 0.02, 0.1
_BACKLOG = 4
"""Mails that may wait for the relay before a task does. A move's mail queues behind them."""
_PATIENCE_SECONDS = 1
"""Games must begin even while the relay takes nothing."""

log = logging.getLogger(__name__)


async def run_tasks(runner: TransactionRunner) -> None:
    changed, gate, loop = asyncio.Event(), LowPriorityGate(1), asyncio.get_running_loop()
    runner.after_commit(changed.set)
    last_done = loop.time()
    while True:
        changed.clear()
        with suppress(StorageUnavailable):
            if do_next_task(runner, despite_backlog=loop.time() > last_done + _PATIENCE_SECONDS):
                last_done = loop.time()
                await gate.wait_for_turn()
        is_at_work = loop.time() < last_done + _PATIENCE_SECONDS
        await asyncio.sleep(_REST_SECONDS if is_at_work else _IDLE_REST_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await changed.wait()


def do_next_task(runner: TransactionRunner, *, despite_backlog: bool) -> bool:
    """False if none is ready. A task that fails is tried again later, and holds up no other."""
    stored = _next_ready(runner, despite_backlog)
    if stored is None:
        return False
    try:
        runner.perform(partial(_run, stored=stored))
    except StorageUnavailable:
        raise
    except Exception:
        log.exception("a fault in the task %s, which will be tried again", stored.name)
        runner.perform(partial(_postpone, stored=stored))
    return True


def _next_ready(runner: TransactionRunner, despite_backlog: bool) -> StoredTask | None:
    store, now = runner.store, runner.clock()
    with store.reading():
        club_time = store.meta.uptime().club_time(now)
        for low in (False, True):
            stored = store.tasks.next_due(club_time, low_priority=low)
            if stored and despite_backlog and not low:
                return stored
            if stored and _backlog(store.outbox, low_priority=low) <= _BACKLOG:
                return stored
    return None


def _backlog(outbox: Outbox, *, low_priority: bool) -> int:
    withheld = outbox.count_withheld(LOW_PRIORITY) if low_priority else 0
    return withheld + outbox.count_ready(with_low_priority=low_priority)


def _run(tx: Transaction, stored: StoredTask) -> None:
    if tx.store.tasks.take(stored):
        tx.low_priority, tx.payer = bool(stored.low_priority), stored.payer or stored.name
        args, kwargs = stored.decoded()
        (tasks_by_name() | {run_rest.name: run_rest})[stored.name].run(tx, *args, **kwargs)


def _postpone(tx: Transaction, stored: StoredTask) -> None:
    tx.store.tasks.postpone(stored, tx.club_time + min(HOUR, 4 ** min(stored.failures + 1, 9)))
    warn_operator(tx, f"There was a fault in the task {stored.name}. See the log.")
