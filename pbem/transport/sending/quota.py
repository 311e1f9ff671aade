"""The relay's daily quota, counted over the last 24 hours."""

from pbem.club.clock import DAY
from pbem.features.delivery import warn_of_quota
from pbem.store.outbox import Outbox, Queued
from pbem.transaction import Transaction

_WARNING_SHARE = 0.8
_WARNED_AT = "quota_warned_at"


def remaining(outbox: Outbox, quota: int, now: float) -> tuple[int, int, int]:
    """How many more mails may go that are urgent, ordinary, or of low priority.

    The last kind gets half of what the others have left, and stays below the warning.
    """
    sent = outbox.sent_in_last_day(now)
    low = outbox.sent_in_last_day(now, only_low_priority=True)
    left = quota - sent
    spare = min((left + low) // 2 - low, int(quota * _WARNING_SHARE) - 1 - sent)
    return left, left - quota // 10, spare


def count_sent(tx: Transaction, quota: int, mails: list[Queued]) -> None:
    """Count mails that have gone, and tell the operator once a day if the quota is near."""
    outbox, meta = tx.store.outbox, tx.store.meta
    outbox.count_sent(len(mails), tx.now, of_low_priority=sum(m.low_priority for m in mails))
    sent = outbox.sent_in_last_day(tx.now)
    if sent >= int(quota * _WARNING_SHARE) and abs(tx.now - (meta.get(_WARNED_AT) or 0)) >= DAY:
        meta.set(_WARNED_AT, tx.now)
        warn_of_quota(tx, sent, quota)
