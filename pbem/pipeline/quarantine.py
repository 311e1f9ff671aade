"""Saves a message that has crashed the server several times, for the operator to look at."""

import os
from pathlib import Path

from pbem.club.clock import DAY
from pbem.club.parsed_mail import Envelope
from pbem.features.delivery import warn_operator
from pbem.transaction import Transaction

FOLDER = "kept-aside"
CRASHES = 3
_CRASHES_COUNT_FOR = 7 * DAY


def count_crash(tx: Transaction, name: str, raw: bytes, envelope: Envelope) -> bool:
    """Count one crash. Return True if the message is now saved, so that we may accept it."""
    tx.store.counters.add("crash", name, tx.now + _CRASHES_COUNT_FOR)
    if tx.store.counters.count("crash", name, tx.now) < CRASHES:
        return False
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
    return True
