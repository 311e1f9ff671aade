"""The one way in for a message, whatever route brought it."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from pbem.club.keys import KEY_SHAPE, UNSUBSCRIBING, Key, Purpose
from pbem.club.parsed_mail import Envelope, ParsedMail
from pbem.features.accounts.leaving import unsubscribe
from pbem.features.operator.probe import is_probe, note_probe
from pbem.inbound.proof import Prover, SignedMail
from pbem.inbound.read import parse_mail
from pbem.pipeline.checked_mail import (
    CheckedMail,
    find_commands,
    password_attempts,
)
from pbem.pipeline.large_mail import LargeMailParser
from pbem.pipeline.passwords import PasswordChecker
from pbem.pipeline.priority import LowPriorityGate
from pbem.pipeline.process import process_mail
from pbem.pipeline.quarantine import DeathCounter, count_crash, keep_aside
from pbem.pipeline.rate_limits import TooMuchMail
from pbem.pipeline.robots import REMEMBERED_FOR, count_bounce, digest, robot_sign
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable
from pbem.store.mail_log import LogEntry
from pbem.store.store import Store
from pbem.transaction import Transaction

_READ_AT_ONCE = 100_000
_LINES_AT_ONCE = 100
"""More bytes or lines than these would hold up the event loop, so they are read elsewhere."""

log = logging.getLogger(__name__)


class Verdict(Enum):
    TAKEN = auto()
    """Whatever it causes is stored."""
    LATER = auto()
    """We cannot store it now, so its server is to try again."""
    TOO_MANY = auto()
    """Its player is past their rate."""
    NOT_OURS = auto()
    """In somebody's own mailbox: it has no key or command."""


Handled = tuple[Verdict, str]
"""A verdict and a line for the log."""


class Intake:
    """Takes a message's bytes from any route, and says what to tell the server that sent it."""

    def __init__(self, runner: TransactionRunner) -> None:
        self._runner = runner
        self._prover = Prover(runner.config)
        self._passwords = PasswordChecker(runner)
        self._deaths = DeathCounter(runner.store.folder)
        self._keyless = LowPriorityGate(max(1, runner.config.listen.connections // 2))
        self._large_mail = LargeMailParser()
        self._reader = ThreadPoolExecutor(1, "reading")
        self._provers = ThreadPoolExecutor(8, "proof")

    def close(self) -> None:
        self._passwords.close()
        self._large_mail.close()
        for threads in (self._reader, self._provers):
            threads.shutdown(wait=False, cancel_futures=True)

    async def take(self, raw: bytes, envelope: Envelope) -> Verdict:
        parsed = None
        try:
            key = self._runner.keyring.find(envelope.recipients)
            if key is None and not await self._keyless.wait_for_turn():
                log.info("%s: deferred: too much mail without a key", envelope.route)
                self._runner.health.note_turned_away("too much mail without a key")
                return Verdict.LATER
            async with self._deaths.watching(raw) as is_deadly:
                if is_deadly:
                    await self._runner.submit(partial(keep_aside, raw=raw, envelope=envelope))
                    verdict, summary = Verdict.TAKEN, "kept aside"
                else:
                    parsed = await self._read(raw, envelope)
                    verdict, summary = await self._handle(raw, parsed, envelope, key)
        except TooMuchMail:
            verdict, summary = Verdict.TOO_MANY, "deferred: too many mails from this player"
        except StorageUnavailable as trouble:
            self._runner.health.fail("store", str(trouble))
            verdict, summary = Verdict.LATER, f"deferred: {trouble}"
        except Exception:
            log.exception("a fault in handling a message")
            verdict, summary = await self._after_crash(raw, envelope)
        if verdict != Verdict.NOT_OURS:
            sender = KEY_SHAPE.sub("KEY", parsed.sender) if parsed else ""
            log.info("%s from <%s>: %s", envelope.route, sender, summary)
        return verdict

    async def take_or_raise(self, raw: bytes, envelope: Envelope) -> Handled:
        """For a message that was kept aside: if it crashes us again, the operator sees why."""
        return await self._handle(raw, await self._read(raw, envelope), envelope)

    async def _read(self, raw: bytes, envelope: Envelope) -> ParsedMail:
        limits = self._runner.config.limits
        if len(raw) <= _READ_AT_ONCE:
            return parse_mail(raw, envelope, limits)
        return await self._large_mail.parse(raw, envelope, limits)

    async def _handle(
        self, raw: bytes, parsed: ParsedMail, envelope: Envelope, key: Key | None = None
    ) -> Handled:
        """The steps before the transaction, which may be slow. `process_mail` has the rest."""
        runner, store = self._runner, self._runner.store
        key = key or runner.keyring.find(parsed.key_places)
        if handled := await self._handle_robot(parsed, envelope, key):
            return handled
        fingerprint = digest(parsed.fingerprint + repr(key).encode())
        with store.reading():
            if store.counters.has_seen(fingerprint):
                return Verdict.TAKEN, "a duplicate"
        mail = await self._find_commands(parsed, key)
        if envelope.route == "imap" and not self._is_for_us(mail):
            return Verdict.NOT_OURS, ""
        mail, signature = await self._check_proofs(raw, mail, envelope)
        marks = [fingerprint, signature] if signature else [fingerprint]
        return Verdict.TAKEN, await runner.submit(partial(_process_once, mail=mail, marks=marks))

    async def _check_proofs(
        self, raw: bytes, mail: CheckedMail, envelope: Envelope
    ) -> tuple[CheckedMail, bytes | None]:
        """Check DKIM and passwords. Also returns the digest of the proof, to know a replay by."""
        store = self._runner.store
        with store.reading():
            attempts = password_attempts(store, mail)
        signed = await self._prove(raw, mail.parsed, envelope)
        new_passwords = filter(None, (command.new_password for command in mail.request.commands))
        verdicts = await self._passwords.verdicts(attempts, mail.parsed.sender)
        hashes = await self._passwords.hashed(new_passwords)
        mail = replace(mail, verdicts=verdicts, hashes=hashes, is_signed=signed is not None)
        if signed is None:
            return mail, None
        return replace(mail, sender_proven=signed.is_proof), signed.digest

    async def _find_commands(self, parsed: ParsedMail, key: Key | None) -> CheckedMail:
        limits, store = self._runner.config.limits, self._runner.store
        if len(parsed.lines) <= _LINES_AT_ONCE:
            with store.reading():
                return find_commands(store, parsed, key, limits)

        loop = asyncio.get_running_loop()

        def give_way() -> None:
            """The threads share one lock, so reading on beside a move would slow that down."""
            wait([asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop)], timeout=1)

        def in_the_reader() -> CheckedMail:
            with closing(Store.open(store.folder, read_only=True)) as own, own.reading():
                return find_commands(own, parsed, key, limits, give_way)

        return await loop.run_in_executor(self._reader, in_the_reader)

    async def _prove(self, raw: bytes, parsed: ParsedMail, envelope: Envelope) -> SignedMail | None:
        if not self._prover.may_prove(raw, envelope):
            return None
        prove = partial(self._prover.prove, raw, parsed, envelope, self._runner.clock())
        return await asyncio.get_running_loop().run_in_executor(self._provers, prove)

    def _is_for_us(self, mail: CheckedMail) -> bool:
        """A key is not enough: a friend may be answering a board that the owner forwarded."""
        key, request = mail.key, mail.request
        if key is None:
            return request.is_addressed_to_us
        with self._runner.store.reading():
            is_holder = self._runner.store.players.speaks_for(mail.parsed.sender, key.player)
        return (
            is_holder or key.purpose == Purpose.CONFIRM or bool(request.commands or request.faults)
        )

    async def _handle_robot(
        self, parsed: ParsedMail, envelope: Envelope, key: Key | None
    ) -> Handled | None:
        """Deal with a mail that needs no answer. None for any other."""
        runner = self._runner
        is_own = runner.keyring.read_message_id(parsed.message_id or "") is not None
        if key and key.purpose in UNSUBSCRIBING and not is_own:
            await runner.submit(partial(unsubscribe, key=key))
            return Verdict.TAKEN, "unsubscribed"
        sign = "our own mail" if is_own else robot_sign(runner.config, parsed, envelope)
        if sign is None:
            return None
        ids = parsed.bounced_ids
        if failed := {each: its for each in ids if (its := runner.keyring.read_message_id(each))}:
            count = partial(count_bounce, failed=failed, report=parsed)
            return Verdict.TAKEN, await runner.submit(count)
        if is_probe(parsed) and envelope.route != "imap":
            await runner.submit(lambda tx: note_probe(tx.store, parsed))
        return Verdict.NOT_OURS if envelope.route == "imap" else Verdict.TAKEN, f"a robot: {sign}"

    async def _after_crash(self, raw: bytes, envelope: Envelope) -> Handled:
        self._runner.health.fail("store", "a fault in handling a message")
        try:
            kept = await self._runner.submit(partial(count_crash, raw=raw, envelope=envelope))
        except Exception:
            log.exception("a message could not be kept aside")
            kept = False
        return (Verdict.TAKEN, "kept aside") if kept else (Verdict.LATER, "deferred: our fault")


def _process_once(tx: Transaction, mail: CheckedMail, marks: list[bytes]) -> str:
    """Two deliveries of one message may have got this far side by side."""
    is_new = all(tx.store.counters.is_new(mark, tx.now + REMEMBERED_FOR) for mark in marks)
    if not is_new:
        return "a duplicate"
    summary, sender = process_mail(tx, mail), mail.parsed.sender
    player = tx.store.players.find(mail.key.player) if mail.key else None
    if player := player or tx.store.players.by_address(sender):
        entry = LogEntry(
            tx.now, "received", sender, mail.key.board if mail.key else None, summary[:200]
        )
        tx.store.mail_log.add(player.number, entry)
    return summary
