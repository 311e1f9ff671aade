"""The one way in for a message, whatever route brought it."""

import asyncio
import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from pbem.actions.delivery import count_failure
from pbem.actions.leaving import unsubscribe
from pbem.actions.office import Office
from pbem.actions.probe import is_probe, note_probe
from pbem.actions.work import Work
from pbem.club.addresses import folded
from pbem.club.clock import DAY
from pbem.club.keys import KEY_SHAPE, UNSUBSCRIBING, Key, Purpose
from pbem.club.letter import Envelope, Letter
from pbem.commands.conversation import Conversation
from pbem.commands.incoming import Incoming, guesses, is_settled_by_key, understand
from pbem.commands.rations import TooMuchMail
from pbem.inbound.read import read_letter
from pbem.mail.passwords import Passwords
from pbem.mail.turnstile import Turnstile
from pbem.store.errors import StorageUnavailable
from pbem.store.store import Store
from pbem.transport.proof import Prover
from pbem.transport.quarantine import count_crash

REMEMBERED_FOR = 60 * DAY
"""How long a second delivery of a message is known for one."""
_READ_AT_ONCE = 100_000
_LINES_AT_ONCE = 100
"""More bytes or lines than these would hold up the event loop, so a thread takes them."""

log = logging.getLogger(__name__)


class Verdict(Enum):
    TAKEN = auto()
    """Whatever it causes is stored."""
    LATER = auto()
    """We are at fault."""
    TOO_MANY = auto()
    """Its player is past their rate."""
    NOT_OURS = auto()
    """In somebody's own mailbox: it has no key or command."""


Outcome = tuple[Verdict, str]


class Intake:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._prover = Prover(office.config)
        self._passwords = Passwords(office)
        self._keyless = Turnstile()
        self._reader = ThreadPoolExecutor(1, "reading")
        self._provers = ThreadPoolExecutor(8, "proof")

    def close(self) -> None:
        self._passwords.close()
        for threads in (self._reader, self._provers):
            threads.shutdown(wait=False, cancel_futures=True)

    async def take(self, raw: bytes, envelope: Envelope) -> Verdict:
        letter = None
        try:
            key = self._office.keyring.find(envelope.recipients)
            if key is None:
                await self._keyless.wait_for_turn()  # so that no flood holds up a player's reply
            letter = await self._read(raw, envelope)
            verdict, account = await self._handle(raw, letter, envelope, key)
        except TooMuchMail:
            verdict, account = Verdict.TOO_MANY, "deferred: too many mails from this player"
        except StorageUnavailable as trouble:
            self._office.health.fail("store", str(trouble))
            verdict, account = Verdict.LATER, f"deferred: {trouble}"
        except Exception:
            log.exception("a fault in handling a message")
            verdict, account = await self._after_crash(raw, letter, envelope)
        if verdict != Verdict.NOT_OURS:
            sender = KEY_SHAPE.sub("KEY", letter.sender) if letter else ""
            log.info("%s from <%s>: %s", envelope.route, sender, account)
        return verdict

    async def take_or_raise(self, raw: bytes, envelope: Envelope) -> Outcome:
        """For a message that was kept aside: if it crashes us again, the operator sees why."""
        return await self._handle(raw, await self._read(raw, envelope), envelope)

    async def _read(self, raw: bytes, envelope: Envelope) -> Letter:
        read = partial(read_letter, raw, envelope, self._office.config.limits)
        if len(raw) <= _READ_AT_ONCE:
            return read()
        return await asyncio.get_running_loop().run_in_executor(self._reader, read)

    async def _handle(
        self, raw: bytes, letter: Letter, envelope: Envelope, key: Key | None = None
    ) -> Outcome:
        """Drop robots, parse, prove, perform: the slow steps before the transaction."""
        office, store = self._office, self._office.store
        key = key or office.keyring.find(letter.key_places)
        if robot := self._robot_sign(letter, envelope, key):
            return await self._handle_robot(letter, envelope, key, robot)
        fingerprint = _digest(letter.fingerprint + repr(key).encode())
        with store.reading():
            if store.tallies.has_seen(fingerprint):
                return Verdict.TAKEN, "a duplicate"
        mail = await self._understand(letter, key)
        with store.reading():
            if envelope.route == "imap" and not self._is_for_us(mail):
                return Verdict.NOT_OURS, ""
            to_check, needs_proof = guesses(store, mail), not is_settled_by_key(store, mail)
        proof = await self._prove(raw, letter, envelope) if needs_proof else None
        new_passwords = filter(None, (command.new_password for command in mail.request.commands))
        mail = replace(
            mail,
            sender_proven=proof is not None,
            verdicts=await self._passwords.verdicts(to_check, letter.sender),
            hashes=await self._passwords.hashed(new_passwords),
        )

        def perform(work: Work) -> str:
            marks = filter(None, (fingerprint, proof))
            if not all(
                work.store.tallies.is_new(mark, work.now + REMEMBERED_FOR) for mark in marks
            ):
                return "a duplicate"
            return Conversation(work, mail).run()

        return Verdict.TAKEN, await office.submit(perform)

    async def _understand(self, letter: Letter, key: Key | None) -> Incoming:
        limits, store = self._office.config.limits, self._office.store
        if len(letter.lines) <= _LINES_AT_ONCE:
            with store.reading():
                return understand(store, letter, key, limits)

        def in_the_reader() -> Incoming:
            with closing(Store.open(store.folder, read_only=True)) as own, own.reading():
                return understand(own, letter, key, limits)

        return await asyncio.get_running_loop().run_in_executor(self._reader, in_the_reader)

    async def _prove(self, raw: bytes, letter: Letter, envelope: Envelope) -> bytes | None:
        if not self._prover.may_prove(raw, envelope):
            return None
        prove = partial(self._prover.prove, raw, letter, envelope, self._office.clock())
        return await asyncio.get_running_loop().run_in_executor(self._provers, prove)

    def _is_for_us(self, mail: Incoming) -> bool:
        """A friend's answer to a board that the mailbox's owner forwarded has a key too."""
        key, request = mail.key, mail.request
        if key is None:
            return request.is_addressed_to_us
        is_holder = self._office.store.players.speaks_for(mail.letter.sender, key.player)
        return (
            is_holder or key.purpose == Purpose.CONFIRM or bool(request.commands or request.faults)
        )

    def _robot_sign(self, letter: Letter, envelope: Envelope, key: Key | None) -> str | None:
        config = self._office.config
        if self._office.keyring.read_message_id(letter.message_id or ""):
            return "our own mail"
        if key and key.purpose in UNSUBSCRIBING:
            return "unsubscribing"
        recipients = {folded(address) for address in envelope.recipients} - {folded(config.address)}
        if folded(config.bounce_address) in recipients:
            return letter.robot or "sent to our envelope sender"
        return letter.robot or (None if letter.sender else "no sender")

    async def _handle_robot(
        self, letter: Letter, envelope: Envelope, key: Key | None, sign: str
    ) -> Outcome:
        """No mail and no move comes of it."""
        office = self._office
        failed = {each: office.keyring.read_message_id(each) for each in letter.bounced_ids}
        if key and sign == "unsubscribing":
            await office.submit(partial(unsubscribe, key=key))
            return Verdict.TAKEN, "unsubscribed"
        if any(failed.values()):
            await office.submit(partial(_count_bounce, failed=failed))
            return Verdict.TAKEN, "a bounce of our mail"
        if is_probe(letter) and envelope.route != "imap":
            await office.submit(lambda work: note_probe(work.store, letter))
        return Verdict.NOT_OURS if envelope.route == "imap" else Verdict.TAKEN, f"a robot: {sign}"

    async def _after_crash(self, raw: bytes, letter: Letter | None, envelope: Envelope) -> Outcome:
        # A mail server that tries again may add a trace header, which a fingerprint leaves out.
        name = (letter.fingerprint if letter else _digest(raw[-len(raw) // 2 :])).hex()
        self._office.health.fail("store", "a fault in handling a message")
        try:
            kept = await self._office.submit(
                partial(count_crash, name=name, raw=raw, envelope=envelope)
            )
        except Exception:
            log.exception("a message could not be kept aside")
            kept = False
        return (Verdict.TAKEN, "kept aside") if kept else (Verdict.LATER, "deferred: our fault")


def _count_bounce(work: Work, failed: dict[str, Key | None]) -> None:
    """One report is one failure, though the mail that it returns names others of its thread."""
    tallies = work.store.tallies
    keys = [
        key
        for message_id, key in failed.items()
        if key and tallies.is_new(_digest(message_id.lower().encode()), work.now + REMEMBERED_FOR)
    ]
    # A question may have gone to an address that is not yet the player's.
    key = next((key for key in keys if key.purpose != Purpose.CONFIRM), None)
    if key and (player := work.store.players.find(key.player)):
        count_failure(work, player)


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
