"""Finishes an erasure, once the last mail to that player has left."""

import asyncio
from contextlib import suppress

from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.space import wipe_last_mails

_LOOK_SECONDS = 1


async def run_wiping(runner: TransactionRunner) -> None:
    while True:
        with suppress(StorageUnavailable):
            wipe_last_mails(runner.store)
        await asyncio.sleep(_LOOK_SECONDS)
