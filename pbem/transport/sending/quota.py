"""The relay's daily quota, counted over the last 24 hours."""

from pbem.club.clock import DAY
from pbem.features.delivery import warn_of_quota
from pbem.store.outbox import Outbox
from pbem.transaction import Transaction

_WARNING_SHARE = 0.8
_WARNED_AT = "quota_warned_at"


def remaining(outbox: Outbox, quota: int, now: float) -> tuple[int, int]:
    """How many more mails may go, and how many of those need not be urgent."""
    left = quota - outbox.sent_in_last_day(now)
    return left, left - quota // 10


def count_sent(tx: Transaction, quota: int, mails: int) -> None:
    """Count mails that have gone, and tell the operator once a day if the quota is near."""
    outbox, meta = tx.store.outbox, tx.store.meta
    outbox.count_sent(mails, tx.now)
    sent = outbox.sent_in_last_day(tx.now)
    if sent >= int(quota * _WARNING_SHARE) and tx.now - (meta.get(_WARNED_AT) or -DAY) >= DAY:
        meta.set(_WARNED_AT, tx.now)
        warn_of_quota(tx, sent, quota)
