"""Stays connected to the mailbox, and reports when it cannot."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from pbem.config import Mailbox
from pbem.features.delivery import warn_operator
from pbem.pipeline.intake import Intake
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.transport.mailbox.reader import Reader
from pbem.transport.mailbox.session import LoginRefused, Session
from pbem.transport.mailbox.thread import CallThread
from pbem.transport.oauth import TokenRefused, tokens_of

log = logging.getLogger(__name__)

_FIRST_DELAY_SECONDS = 0.5
_LONGEST_DELAY_SECONDS = 300
_GRACE_SECONDS = 3600  # the operator is told of an outage that lasts longer


async def run_mailbox(runner: TransactionRunner, intake: Intake) -> None:
    """Take mail from the configured mailbox until cancelled."""
    if runner.config.mailbox is not None:
        await _MailboxPoller(runner, intake, runner.config.mailbox).run()


class _MailboxPoller:
    """Connects, reads, and reconnects after a growing delay."""

    def __init__(self, runner: TransactionRunner, intake: Intake, settings: Mailbox) -> None:
        self._runner = runner
        self._intake = intake
        self._settings = settings
        self._tokens = tokens_of(settings, Path(runner.config.data), runner.clock)
        self._thread = CallThread("mailbox")
        self._delay = _FIRST_DELAY_SECONDS
        self._failing_since: float | None = None
        self._operator_told = False

    async def run(self) -> None:
        try:
            while True:
                try:
                    await self._stay_connected()
                except Exception as error:  # whatever a server or its parser does, we try again
                    await self._report(error)
                await asyncio.sleep(self._delay)
                self._delay = min(2 * self._delay, _LONGEST_DELAY_SECONDS)
        finally:
            self._thread.close()

    async def _stay_connected(self) -> None:
        """Returns without an error if the connection drops while idle, which is routine."""
        session = await self._thread.call(Session, self._settings, self._tokens)
        try:
            reader = Reader(self._runner, self._intake, self._settings, self._thread, session)
            await reader.catch_up()
            log.info("mailbox: reading %s at %s", self._settings.user, self._settings.endpoint())
            self._runner.health.recover("mailbox")
            self._failing_since, self._operator_told = None, False
            while True:
                try:
                    await reader.wait()
                except Exception as error:
                    log.info("mailbox: connection lost: %s", error)
                    return
                self._delay = _FIRST_DELAY_SECONDS
                await reader.catch_up()
        finally:
            session.interrupt()
            self._thread.call(session.close)

    async def _report(self, error: Exception) -> None:
        problem = f"Cannot read the mailbox at {self._settings.endpoint()}: {error}"
        log.warning("%s", problem)
        self._runner.health.fail("mailbox", problem)
        now = self._runner.clock()
        if self._failing_since is None:  # one refusal may be no more than a stale token
            self._failing_since = now
            return
        refused = isinstance(error, LoginRefused | TokenRefused)
        if not self._operator_told and (refused or now - self._failing_since > _GRACE_SECONDS):
            with suppress(StorageUnavailable):
                await self._runner.submit(lambda tx: warn_operator(tx, problem))
                self._operator_told = True
