"""Keeping club time, and forgetting what has expired."""

import math

from pbem.club.clock import DAY, HOUR
from pbem.club.uptime import QUICK_BEAT, SLOW_BEAT
from pbem.features.clocks.vacation import undo_early_vacations
from pbem.features.play.turns import INVITATION_LIFE
from pbem.store.store import Store
from pbem.store.timers import shift_timers
from pbem.transaction import Transaction

_NEAR = 4 * HOUR
"""Longer than any clock in minutes."""
_LONGEST_BELIEVED_GAP = 2 * DAY
_INVITATIONS_KEPT_FOR = 365 * DAY


def account_for_gap(tx: Transaction) -> None:
    """The first step of every transaction, so that none acts on a pause or a wrong clock."""
    uptime = tx.store.meta.uptime()
    if gap := uptime.gap(tx.now):
        uptime.skip_to(tx.now)
        tx.store.meta.set("uptime", uptime)
        if not 0 < gap <= _LONGEST_BELIEVED_GAP:
            shift_timers(tx.store.db, math.floor(gap))
        if gap < 0:
            undo_early_vacations(tx)


def heartbeat(tx: Transaction, *, failed: bool) -> None:
    """`failed` says that mail could not come in at some time since the last heartbeat."""
    uptime = tx.store.meta.uptime()
    if failed:
        uptime.skip_to(tx.now, turned_mail_away=True)
    uptime.seen_at = tx.now
    is_near = _until_next_alarm(tx.store, uptime.club_time(tx.now)) < _NEAR
    uptime.next_beat_in = QUICK_BEAT if is_near else SLOW_BEAT
    tx.store.meta.set("uptime", uptime)
    tx.store.counters.drop_expired(tx.now)
    tx.store.questions.drop_before(tx.now - 2 * INVITATION_LIFE)
    tx.store.sessions.drop_expired(tx.now)
    tx.store.seeks.drop_before(tx.now - INVITATION_LIFE)
    tx.store.invitations.drop_before(tx.now - _INVITATIONS_KEPT_FOR)


def until_next_beat(store: Store, now: float) -> float:
    """Seconds until a heartbeat is owed or a board falls due. It may be negative."""
    uptime = store.meta.uptime()
    if uptime.seen_at is None or uptime.gap(now):
        return 0
    until_alarm = _until_next_alarm(store, uptime.club_time(now))
    interval = QUICK_BEAT if until_alarm < _NEAR else uptime.next_beat_in
    return min(until_alarm, uptime.seen_at + interval - now)


def _until_next_alarm(store: Store, club_time: float) -> float:
    due = store.boards.first_due_at()
    return math.inf if due is None else due - club_time
