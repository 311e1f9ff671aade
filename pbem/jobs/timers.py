"""The heartbeat, the sweep of all that has fallen due, and the database's upkeep."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from pbem.club.uptime import SLOW_BEAT
from pbem.features.clocks.deadlines import sweep
from pbem.features.clocks.heartbeat import heartbeat, until_next_beat
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageLocked, StorageUnavailable
from pbem.store.space import allow_shrinking, shrink_a_little
from pbem.store.store import Store

_LOOK_SECONDS = 0.5
"""Any transaction, in any process, may bring the next deadline nearer."""
_REST_SECONDS = 0.01
_SHRINK_SECONDS = 5

log = logging.getLogger(__name__)


async def run_timers(runner: TransactionRunner) -> None:
    failed = True  # However short the restart, a sender who met it may now wait for hours.
    while True:
        failed |= runner.health.intake_failed_since_last_asked()
        try:
            with runner.store.reading():
                wait = until_next_beat(runner.store, runner.clock())
            if failed or wait <= 0:
                await runner.submit(partial(heartbeat, failed=failed))
                failed = False
                while await runner.submit(sweep) and not _is_beat_late(runner):
                    await asyncio.sleep(_REST_SECONDS)
        except StorageUnavailable as trouble:
            log.warning("the clocks stand: %s", trouble)
            await asyncio.sleep(0 if isinstance(trouble, StorageLocked) else SLOW_BEAT)
            wait = _LOOK_SECONDS
        await asyncio.sleep(min(max(wait, _REST_SECONDS), _LOOK_SECONDS))


def _is_beat_late(runner: TransactionRunner) -> bool:
    """A long sweep must not pass for a pause."""
    with runner.store.reading():
        uptime = runner.store.meta.uptime()
    return runner.clock() > (uptime.seen_at or 0) + uptime.next_beat_in


async def give_back_space(store: Store) -> None:
    with suppress(StorageUnavailable):  # It can wait, and others report a full disk.
        allow_shrinking(store)
    while True:
        with suppress(StorageUnavailable):
            while shrink_a_little(store):
                await asyncio.sleep(_REST_SECONDS)
        await asyncio.sleep(_SHRINK_SECONDS)
