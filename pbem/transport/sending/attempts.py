"""Records attempts to send: removes or defers each mail, and acts on the result.

No refusal is believed by its words alone. It is put down to the mail or its recipient only if
the relay is seen to work for others. Until then the mail is kept, however long that takes.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.club.clock import DAY, HOUR
from pbem.features import delivery
from pbem.store.mail_log import LogEntry, Outcome
from pbem.store.outbox import Queued
from pbem.transaction import Transaction
from pbem.transport.sending.results import THEIR_FAULT, Result, SendStatus

log = logging.getLogger(__name__)

SEVERAL = 3
"""Recipients refused in a row that show the fault to be ours."""
_KEEP_TRYING_SECONDS = 5 * DAY
_LONGEST_DELAY_SECONDS = HOUR
_NEWEST_AT_LAST_SUCCESS = "newest_mail_at_last_success"


@dataclass(frozen=True)
class Attempt:
    """One mail from the outbox, and the result of trying to send it."""

    queued: Queued
    result: Result


def backoff(failures: int, longest: float) -> float:
    """Seconds to wait after a first failure and `failures` more."""
    return min(longest, 1.5 ** min(failures, 100))


def record(tx: Transaction, attempts: Sequence[Attempt]) -> None:
    """`attempts` are in the order in which they ended."""
    if any(attempt.result.status is SendStatus.SENT for attempt in attempts):
        tx.store.meta.set(_NEWEST_AT_LAST_SUCCESS, tx.store.outbox.newest_id())
    for attempt in attempts:
        if attempt.result.status is SendStatus.SENT:
            _record_success(tx, attempt)
        elif attempt.result.status is not SendStatus.UNREACHABLE:
            _record_failure(tx, attempt)


def record_bare(tx: Transaction, attempts: Sequence[Attempt]) -> None:
    """With nothing that follows from them, for when `record` has a fault."""
    for attempt in attempts:
        if attempt.result.status is SendStatus.SENT:
            tx.store.outbox.remove(attempt.queued, tx.now, delivered=True)
        else:
            until = tx.now + _LONGEST_DELAY_SECONDS
            tx.store.outbox.defer(attempt.queued, tx.now, until, attempt.result.problem)


def _record_success(tx: Transaction, attempt: Attempt) -> None:
    outbox, queued = tx.store.outbox, attempt.queued
    if not queued.low_priority:
        delivery.give_back_wait(tx, queued.mail.recipient)
    if outbox.remove(queued, tx.now, delivered=True):
        _note(tx, attempt, "sent")
        delivery.delivered(tx, queued.mail)
    outbox.retry_unexplained(tx.now + 1)


def _record_failure(tx: Transaction, attempt: Attempt) -> None:
    outbox, queued, status = tx.store.outbox, attempt.queued, attempt.result.status
    if not outbox.holds(queued):
        return
    others_failing = outbox.count_unexplained(but=queued.line)
    others_went = queued.id <= (tx.store.meta.get(_NEWEST_AT_LAST_SUCCESS) or 0)
    relay_works = others_went and not others_failing and status is not SendStatus.SENDER_BLOCKED
    if _is_final(tx, attempt, relay_works, alone=not others_failing):
        _give_up(tx, attempt)
    elif status is SendStatus.BAD_CONTENT and relay_works and queued.attempts:
        _set_aside(tx, attempt)
    else:
        until = tx.now + backoff(queued.attempts, _LONGEST_DELAY_SECONDS)
        unexplained = not (relay_works and queued.attempts)
        outbox.defer(queued, tx.now, until, attempt.result.problem, unexplained=unexplained)
        if not queued.attempts:
            _note(tx, attempt, "delayed")
        player = tx.store.players.find(queued.mail.player or 0)
        if player and relay_works and not queued.low_priority:
            delivery.refused_for_them_alone(tx, player, until - tx.now)
    if others_failing + 1 >= SEVERAL:
        _warn(tx, "The relay refuses mail for several recipients. It is kept.", attempt)
    elif status not in THEIR_FAULT and _failing_for(queued, tx.now) >= HOUR:
        _warn(tx, "The relay has refused a mail for over an hour. It is kept.", attempt)


def _is_final(tx: Transaction, attempt: Attempt, relay_works: bool, *, alone: bool) -> bool:
    queued, status = attempt.queued, attempt.result.status
    if status is SendStatus.UNSENDABLE:
        return True
    if status is SendStatus.BAD_RECIPIENT and queued.attempts:
        player = tx.store.players.find(queued.mail.player or 0)
        failed_before = player is not None and delivery.failures_of(tx.store, player, tx.now) > 0
        if relay_works or (alone and failed_before):
            return True
    has_expired = _failing_for(queued, tx.now) >= _KEEP_TRYING_SECONDS
    return has_expired and (relay_works or (alone and status in THEIR_FAULT))


def _failing_for(queued: Queued, now: float) -> float:
    if queued.failing_since is None:
        return 0
    return now - max(queued.queued_at, queued.failing_since)


def _give_up(tx: Transaction, attempt: Attempt) -> None:
    queued, mail = attempt.queued, attempt.queued.mail
    is_their_fault = attempt.result.status in THEIR_FAULT
    tx.store.outbox.remove(queued, tx.now, delivered=False)
    _note(tx, attempt, "refused" if is_their_fault else "given up")
    log.warning("gave up a mail to %s", mail.recipient)
    player = tx.store.players.find(mail.player or 0)
    board = tx.store.boards.find(mail.board or 0)
    if player is None or player.address != mail.recipient:
        delivery.delivered(tx, mail)
    elif is_their_fault:
        delivery.failed_by_their_fault(tx, player, board)
    elif not queued.low_priority:
        delivery.failed_by_our_fault(tx, player, board)


def _set_aside(tx: Transaction, attempt: Attempt) -> None:
    """The mail is still tried, but no longer holds up those behind it."""
    queued, mail, problem = attempt.queued, attempt.queued.mail, attempt.result.problem
    tx.store.outbox.set_aside(queued, tx.now, tx.now + _LONGEST_DELAY_SECONDS, problem)
    _warn(tx, "The relay rejects a mail for its content. It is kept for five days.", attempt)
    player = tx.store.players.find(mail.player or 0)
    if player and not queued.low_priority:
        # A mail that is written anew leaves out the chat, which may be what was rejected.
        is_awaited = mail.starts_clock_at is not None
        board = tx.store.boards.find(mail.board or 0) if is_awaited else None
        is_current = board is not None and board.revision == mail.starts_clock_at
        delivery.failed_by_our_fault(tx, player, board if is_current else None)


def _warn(tx: Transaction, problem: str, attempt: Attempt) -> None:
    example = f"To {attempt.queued.mail.recipient}, {attempt.result.problem}"
    delivery.warn_operator(tx, problem, example)


def _note(tx: Transaction, attempt: Attempt, outcome: Outcome) -> None:
    mail = attempt.queued.mail
    if mail.player:
        detail = f"{mail.event}: {attempt.result.problem}".removesuffix(": ")
        entry = LogEntry(tx.now, outcome, mail.recipient, mail.board, detail)
        tx.store.mail_log.add(mail.player, entry)
