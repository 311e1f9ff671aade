"""Write down what came of attempts to send, and tell the club."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.actions import delivery
from pbem.actions.work import Work
from pbem.club.clock import DAY
from pbem.store.outbox import Queued
from pbem.transport.sending.results import Fate, Result

log = logging.getLogger(__name__)

_KEEP_TRYING_SECONDS = 5 * DAY
_LONGEST_DELAY_SECONDS = 3600
_FINAL = (Fate.SENT, Fate.REFUSED, Fate.REJECTED)


@dataclass(frozen=True)
class Attempt:
    queued: Queued
    result: Result


def backoff(failures: int, longest: float) -> float:
    """Seconds to wait after a first failure and `failures` more."""
    return min(longest, 1.5 ** min(failures, 100))


def record(work: Work, attempts: Sequence[Attempt], *, tell_club: bool = True) -> None:
    outbox = work.store.outbox
    for attempt in attempts:
        queued, fate = attempt.queued, attempt.result.fate
        if fate in _FINAL or _has_expired(attempt, work.now):
            if outbox.remove(queued, work.now, delivered=fate is Fate.SENT) and tell_club:
                _tell_club(work, attempt)
        elif fate is not Fate.UNREACHABLE:
            until = work.now + backoff(queued.attempts, _LONGEST_DELAY_SECONDS)
            outbox.defer(queued, work.now, until, attempt.result.problem)


def _has_expired(attempt: Attempt, now: float) -> bool:
    """Days for which the whole relay was out of use do not count against a mail."""
    queued = attempt.queued
    return (
        attempt.result.fate in (Fate.DEFERRED, Fate.DELAYED)
        and queued.failing_since is not None
        and now - max(queued.queued_at, queued.failing_since) >= _KEEP_TRYING_SECONDS
    )


def _tell_club(work: Work, attempt: Attempt) -> None:
    mail, fate = attempt.queued.mail, attempt.result.fate
    if fate is Fate.SENT:
        delivery.delivered(work, mail)
        return
    log.warning("gave up a mail to %s", mail.recipient)
    if fate is Fate.REFUSED:
        delivery.refused(work, mail)
    elif fate is Fate.REJECTED:  # `given_up` may write the mail anew, to be rejected again at once
        delivery.warn_operator(work, "The relay rejected a mail for its content. See the log.")
    else:
        delivery.given_up(work, mail, recipient_at_fault=fate is Fate.DEFERRED)
