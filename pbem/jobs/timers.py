"""The heartbeat, and the sweep of all that has fallen due."""

import asyncio
import logging
from functools import partial

from pbem.features.clocks.deadlines import heartbeat, sweep
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable

_BEAT_SECONDS = 30

log = logging.getLogger(__name__)


async def run_timers(runner: TransactionRunner) -> None:
    failed = True  # However short the restart, a sender who met it may now wait for hours.
    while True:
        failed |= runner.health.intake_failed_since_last_asked()
        try:
            await runner.submit(partial(heartbeat, failed=failed))
            failed = False
            while await runner.submit(sweep):
                await asyncio.sleep(0.01)
        except StorageUnavailable as trouble:
            log.warning("the clocks stand: %s", trouble)
        await asyncio.sleep(_BEAT_SECONDS)
