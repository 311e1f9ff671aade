"""Which recipients are ours, and the status that a received message gets."""

import asyncio
import logging
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path

from pbem.addresses import counted
from pbem.club.parsed_mail import Envelope
from pbem.features.delivery import warn_operator
from pbem.pipeline.intake import Intake, Verdict
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.transport.listeners.spool import Spool
from pbem.transport.sending.maildirs import Maildir

log = logging.getLogger(__name__)

TAKEN = "250 2.0.0 Taken"
LATER = "451 4.3.0 We cannot take mail just now; please try again later"
_STATUSES = {
    Verdict.TAKEN: TAKEN,
    Verdict.TOO_MANY: "451 4.7.0 Too much mail from this player; please try again later",
}
_POSTMASTER_MAILS = 100
_POSTMASTER_BYTES = 256 * 1024


class Receiver:
    """Accepts or refuses recipients, and passes each received message to the intake."""

    def __init__(self, runner: TransactionRunner, intake: Intake) -> None:
        config = runner.config
        self._runner = runner
        self._intake = intake
        self._ours = {counted(config.address), counted(config.bounce_address)}
        self._postmasters = {counted("postmaster"), counted(f"postmaster@{config.domain}")}
        self._postmaster_box = Maildir(Path(config.data, "postmaster"))
        self._large_mail_lock = asyncio.Lock()
        self.in_progress: set[asyncio.Task[str]] = set()

    def accepts(self, recipient: str) -> bool:
        """Postmaster (RFC 5321, 4.5.1) exists only if there is an operator to read the mail."""
        mailbox = counted(recipient)
        has_postmaster = self._runner.config.operator is not None
        return mailbox in self._ours or (has_postmaster and mailbox in self._postmasters)

    def is_game_address(self, recipient: str) -> bool:
        return counted(recipient) in self._ours

    def new_spool(self) -> Spool:
        config = self._runner.config
        return Spool(Path(config.data), config.limits.message_bytes)

    async def take(self, spool: Spool, envelope: Envelope) -> str:
        """Handle the message and return its SMTP status. Goes on if the client disconnects."""
        task = asyncio.create_task(self._take(spool, envelope))
        self.in_progress.add(task)
        task.add_done_callback(self.in_progress.discard)
        return await asyncio.shield(task)

    async def _take(self, spool: Spool, envelope: Envelope) -> str:
        with closing(spool):
            if spool.too_large:
                limit = self._runner.config.limits.message_bytes
                log.info("refused a message of more than %d bytes", limit)
                return f"552 5.3.4 A message may have at most {limit} bytes"
            if spool.out_of_room:
                log.error("no room on the disk for a large message")
                return LATER
            try:
                async with self._large_mail_lock if spool.on_disk else nullcontext():
                    return await self._deliver(spool.content(), envelope)
            except Exception:
                log.exception("could not take a message")
                return LATER

    async def _deliver(self, raw: bytes, envelope: Envelope) -> str:
        if self.is_game_address(envelope.recipients[0]):
            return _STATUSES.get(await self._intake.take(raw, envelope), LATER)
        waiting = len(self._postmaster_box.files())
        if waiting >= _POSTMASTER_MAILS:
            return "452 4.2.2 The postmaster's mailbox is full"
        self._postmaster_box.add(raw[:_POSTMASTER_BYTES])
        log.info("filed a message for the postmaster")
        if not waiting:
            problem = f"Mail for the postmaster waits in {self._postmaster_box.folder}."
            with suppress(StorageUnavailable):  # the message itself is safe
                await self._runner.submit(partial(warn_operator, problem=problem))
        return TAKEN
