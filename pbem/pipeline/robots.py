"""Mail that no person wrote. It gets no answer and plays no move."""

import hashlib

from pbem.addresses import folded
from pbem.club.clock import DAY
from pbem.club.failure_reasons import names_recipient
from pbem.club.keys import Key, Purpose
from pbem.club.parsed_mail import Envelope, ParsedMail
from pbem.config import Config
from pbem.features.delivery import failed_by_our_fault, failed_by_their_fault, warn_operator
from pbem.store.mail_log import LogEntry
from pbem.transaction import Transaction

REMEMBERED_FOR = 60 * DAY
"""How long we know a second delivery of a message for what it is."""


def robot_sign(config: Config, mail: ParsedMail, envelope: Envelope) -> str | None:
    recipients = {folded(address) for address in envelope.recipients} - {folded(config.address)}
    if folded(config.bounce_address) in recipients:
        return mail.robot or "sent to our envelope sender"
    return mail.robot or (None if mail.sender else "no sender")


def count_bounce(tx: Transaction, failed: dict[str, Key], report: ParsedMail) -> str:
    """`failed` has the ids of our own that a report names. Returns a line for the log."""
    store, reason = tx.store, report.bounce_reason
    key = _first_report_of(tx, failed)
    if key is None:
        return "a bounce that we have had before"
    player, is_their_fault = store.players.find(key.player), names_recipient(reason)
    # A question may have gone to an address that is not yet the player's.
    address = player.address if player and key.purpose != Purpose.CONFIRM else None
    summary = f"a bounce of our mail{f' to <{address}>' if address else ''}: {reason}"
    if not is_their_fault:
        if store.players.speaks_for(report.sender, key.player):  # So the mail did reach them.
            return f"not believed, as the player sent it: {summary}"
        warn_operator(tx, "Mail comes back, and not for a bad address.", f"There was {summary}")
    if player is None:
        return summary
    store.mail_log.add(player.number, LogEntry(tx.now, "bounced", address or "", key.board, reason))
    board = store.boards.find(key.board)
    shown = board if board and board.revision == key.revision else None
    if not is_their_fault:
        failed_by_our_fault(tx, player, shown)
    elif address:
        failed_by_their_fault(tx, player, shown)
    return summary


def _first_report_of(tx: Transaction, failed: dict[str, Key]) -> Key | None:
    """The returned mail's key, unless it has come back before. It also names its thread's first."""
    store = tx.store
    own = {
        message_id: key
        for message_id, key in failed.items()
        if message_id.lower() != (store.boards.thread_of(key.player, key.board) or "").lower()
    } or failed
    marks = (digest(message_id.lower().encode()) for message_id in own)
    are_new = [store.counters.is_new(mark, tx.now + REMEMBERED_FOR) for mark in marks]
    return next(iter(own.values())) if all(are_new) else None


def digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
