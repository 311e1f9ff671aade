"""Saves a message that has crashed the server several times, for the operator to look at."""

import asyncio
import fcntl
import os
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from pbem.club.clock import DAY
from pbem.club.parsed_mail import Envelope
from pbem.features.delivery import warn_operator
from pbem.pipeline.robots import digest
from pbem.transaction import Transaction

FOLDER = "kept-aside"
CRASHES = 3
_CRASHES_COUNT_FOR = 7 * DAY
_SAMPLE_BYTES = 64 * 1024
_AUTHORS_FIELD = re.compile(rb"^(?:from|date|subject|message-id):\s*(.*)", re.I | re.M)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")


class DeathCounter:
    """Counts how often the process has died while it had a message in hand.

    Each message in hand has a file, which gains a byte with each try and goes when the try ends.
    """

    def __init__(self, data: Path) -> None:
        self._folder = data / "in-hand"
        self._one_suspect_at_a_time = asyncio.Lock()

    @asynccontextmanager
    async def watching(self, raw: bytes) -> AsyncIterator[bool]:
        """Yields whether the message has been in hand at too many deaths to be tried again."""
        path = self._folder / name_of(raw)
        async with AsyncExitStack() as stack:
            deaths = 0
            # A full disk, or another delivery of the same message, must not keep this one out.
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                file = stack.enter_context(path.open("ab", buffering=0))
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                stack.callback(path.unlink, missing_ok=True)
                stack.callback(file.truncate, 0)
                deaths = os.fstat(file.fileno()).st_size
                if 0 < deaths < CRASHES:
                    # A server that keeps dying of something else is to do so before we go on.
                    await asyncio.sleep(deaths**2)
                    await stack.enter_async_context(self._one_suspect_at_a_time)
                file.write(b".")
            yield deaths >= CRASHES


def name_of(raw: bytes) -> str:
    """The same for each delivery, whatever trace headers it has gained. It parses nothing."""
    head, *body = _END_OF_HEADERS.split(raw[:_SAMPLE_BYTES], 1)
    return digest(b"".join([*_AUTHORS_FIELD.findall(head), b"".join(body)[:4096]])).hex()


def count_crash(tx: Transaction, raw: bytes, envelope: Envelope) -> bool:
    """Count one exception. Return True if the message is now saved, so that we may accept it."""
    name = name_of(raw)
    tx.store.counters.add("crash", name, tx.now + _CRASHES_COUNT_FOR)
    if tx.store.counters.count("crash", name, tx.now) < CRASHES:
        return False
    keep_aside(tx, raw, envelope)
    return True


def keep_aside(tx: Transaction, raw: bytes, envelope: Envelope) -> None:
    name = digest(raw).hex()
    folder = Path(tx.config.data) / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    # Its key, or the sign that it is a bounce, may be in the envelope alone.
    trace = "" if envelope.sender is None else f"Return-Path: <{envelope.sender}>\r\n"
    trace += "".join(f"Delivered-To: {address}\r\n" for address in envelope.recipients)
    with (folder / f"{name}.eml").open("wb") as file:
        file.write(trace.encode(errors="replace") + raw)
        file.flush()
        os.fsync(file.fileno())
    directory = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)
    warn_operator(tx, f"A message crashed the server, and is kept as {FOLDER}/{name}.eml.")
