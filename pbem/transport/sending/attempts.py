"""Records attempts to send: removes or defers each mail, and acts on the result."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.club.clock import DAY
from pbem.features import delivery
from pbem.store.outbox import Queued
from pbem.transaction import Transaction
from pbem.transport.sending.results import Result, SendStatus

log = logging.getLogger(__name__)

_KEEP_TRYING_SECONDS = 5 * DAY
_LONGEST_DELAY_SECONDS = 3600
_FINAL = (SendStatus.SENT, SendStatus.BAD_RECIPIENT, SendStatus.BAD_CONTENT)


@dataclass(frozen=True)
class Attempt:
    """One mail from the outbox, and the result of trying to send it."""

    queued: Queued
    result: Result


def backoff(failures: int, longest: float) -> float:
    """Seconds to wait after a first failure and `failures` more."""
    return min(longest, 1.5 ** min(failures, 100))


def record(tx: Transaction, attempts: Sequence[Attempt], *, follow_up: bool = True) -> None:
    outbox = tx.store.outbox
    for attempt in attempts:
        queued, status = attempt.queued, attempt.result.status
        if status in _FINAL or _has_expired(attempt, tx.now):
            if outbox.remove(queued, tx.now, delivered=status is SendStatus.SENT) and follow_up:
                _follow_up(tx, attempt)
        elif status is not SendStatus.UNREACHABLE:
            until = tx.now + backoff(queued.attempts, _LONGEST_DELAY_SECONDS)
            outbox.defer(queued, tx.now, until, attempt.result.problem)


def _has_expired(attempt: Attempt, now: float) -> bool:
    """Whether to give the mail up. Time while the relay was down does not count."""
    queued = attempt.queued
    return (
        attempt.result.status in (SendStatus.RETRY_RECIPIENT, SendStatus.RETRY_RELAY)
        and queued.failing_since is not None
        and now - max(queued.queued_at, queued.failing_since) >= _KEEP_TRYING_SECONDS
    )


def _follow_up(tx: Transaction, attempt: Attempt) -> None:
    mail, status = attempt.queued.mail, attempt.result.status
    if status is SendStatus.SENT:
        delivery.delivered(tx, mail)
        return
    log.warning("gave up a mail to %s", mail.recipient)
    if status is SendStatus.BAD_RECIPIENT:
        delivery.refused(tx, mail)
    elif (
        status is SendStatus.BAD_CONTENT
    ):  # `given_up` may write the mail anew, to be rejected again at once
        delivery.warn_operator(tx, "The relay rejected a mail for its content. See the log.")
    else:
        delivery.given_up(tx, mail, recipient_at_fault=status is SendStatus.RETRY_RECIPIENT)
