"""Tells the operator of lasting trouble: by `pbem status`, their alarm command, and mail."""

import asyncio
import logging
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from pbem.club.clock import DAY, HOUR
from pbem.features.delivery import warn_operator
from pbem.features.operator.status import expect_backups, recent_warnings, stored_problems
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.folder import note_problems

_LOOK_SECONDS = 1
_LASTING_SECONDS = 60
"""A problem that passes sooner raises no alarm. A failed command is tried again after as long."""
_COMMAND_SECONDS = 30
_MAILED_PARTS = ("backup", "disk")
"""The other problems are mailed where they arise."""

log = logging.getLogger(__name__)


async def run_alarms(runner: TransactionRunner) -> None:
    if runner.config.relay.url:
        expect_backups(runner.store.folder)
    alarms = Alarms(runner, time.monotonic)
    while True:
        await alarms.look()
        await asyncio.sleep(_LOOK_SECONDS)


class Alarms:
    """Raises each warning once, and each lasting problem once a day."""

    def __init__(self, runner: TransactionRunner, clock: Callable[[], float]) -> None:
        self._runner, self._clock = runner, clock
        self._noted: dict[str, str] | None = None
        self._due: dict[str, float] = {}
        self._warned = set(recent_warnings(runner.store, runner.clock()))
        self._unsent: list[str] = []
        self._retry_at = 0.0
        self._mail_at = clock() + _LASTING_SECONDS

    async def look(self) -> None:
        runner = self._runner
        problems = {str(part): text for part, text in runner.health.problems().items()}
        if problems != self._noted:
            with suppress(OSError):  # `pbem status` sees a full disk for itself
                note_problems(Path(runner.config.data), problems)
                self._noted = problems
        if self._clock() >= self._mail_at:
            await self._mail_problems()
        if not runner.config.alarm_command:
            return
        with suppress(StorageUnavailable, OSError):
            problems = stored_problems(runner.store, runner.clock()) | problems
            self._add_warnings(recent_warnings(runner.store, runner.clock()), problems)
        self._add_lasting(problems)
        if self._unsent and self._clock() >= self._retry_at:
            if await asyncio.to_thread(_run, runner.config.alarm_command, self._unsent):
                self._unsent = []
            else:
                self._retry_at = self._clock() + _LASTING_SECONDS

    async def _mail_problems(self) -> None:
        self._mail_at = self._clock() + HOUR
        with suppress(StorageUnavailable, OSError):
            problems = stored_problems(self._runner.store, self._runner.clock())
            for text in filter(None, map(problems.get, _MAILED_PARTS)):
                await self._runner.submit(partial(warn_operator, problem=text))

    def _add_warnings(self, warnings: list[str], problems: dict[str, str]) -> None:
        new = [text for text in warnings if text not in self._warned]
        self._warned = set(warnings)
        self._unsent = list(dict.fromkeys(self._unsent + new))
        self._due |= {part: self._clock() + DAY for part, text in problems.items() if text in new}

    def _add_lasting(self, problems: dict[str, str]) -> None:
        now = self._clock()
        self._due = {part: self._due.get(part, now + _LASTING_SECONDS) for part in problems}
        for part, text in problems.items():
            if now >= self._due[part]:
                self._due[part] = now + DAY
                self._unsent = list(dict.fromkeys([*self._unsent, text]))


def _run(command: Sequence[str], problems: list[str]) -> bool:
    text = "".join(f"{problem}\n" for problem in problems).encode(errors="replace")
    try:
        subprocess.run(command, input=text, timeout=_COMMAND_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        # Not the error's own text, as the command's arguments may hold a secret.
        log.error("alarm_command failed (%s), and will be tried again", type(error).__name__)
        return False
    return True
