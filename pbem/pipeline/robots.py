"""Mail that no person wrote. It gets no answer and plays no move."""

import hashlib

from pbem.club.addresses import folded
from pbem.club.clock import DAY
from pbem.club.keys import Key, Purpose
from pbem.club.parsed_mail import Envelope, ParsedMail
from pbem.config import Config
from pbem.features.delivery import count_failure
from pbem.transaction import Transaction

REMEMBERED_FOR = 60 * DAY
"""How long we know a second delivery of a message for what it is."""


def robot_sign(config: Config, mail: ParsedMail, envelope: Envelope) -> str | None:
    recipients = {folded(address) for address in envelope.recipients} - {folded(config.address)}
    if folded(config.bounce_address) in recipients:
        return mail.robot or "sent to our envelope sender"
    return mail.robot or (None if mail.sender else "no sender")


def count_bounce(tx: Transaction, failed: dict[str, Key | None]) -> None:
    """One report is one failure, though the mail that it returns names others of its thread."""
    counters = tx.store.counters
    keys = [
        key
        for message_id, key in failed.items()
        if key and counters.is_new(digest(message_id.lower().encode()), tx.now + REMEMBERED_FOR)
    ]
    # A question may have gone to an address that is not yet the player's.
    key = next((key for key in keys if key.purpose != Purpose.CONFIRM), None)
    if key and (player := tx.store.players.find(key.player)):
        count_failure(tx, player)


def digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
