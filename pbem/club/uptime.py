"""Club time, which passes only while the server is seen to be there for the players.

The daemon promises each next heartbeat. If the system clock then shows a time outside that
promise, the server was down or paused, or the clock was set. Club time stands through all
three, so they need not be told apart.
"""

from dataclasses import dataclass

from pbem.club.clock import DAY

QUICK_BEAT = 1
"""Seconds between heartbeats while a deadline is near."""
SLOW_BEAT = 30
_SLACK = 1
_SENDERS_PATIENCE = 300
"""How long a mail server waits for our answer (RFC 5321, 4.5.3.2) before it tries hours later."""


@dataclass
class Uptime:
    """All times here are by the system clock."""

    seen_at: float | None = None
    lost: float = 0
    """How far club time is behind the system clock."""
    no_forfeits_before: float = 0
    """Mail that was sent in time may be on its way until then."""
    next_beat_in: float = SLOW_BEAT
    back_at: float = 0
    """When club time last stood."""

    def gap(self, now: float) -> float:
        """The time since the last heartbeat if that broke its promise, and otherwise 0."""
        passed = 0 if self.seen_at is None else now - self.seen_at
        return 0 if -_SLACK <= passed <= self.next_beat_in + _SLACK else passed

    def club_time(self, now: float) -> float:
        return now - self.gap(now) - self.lost

    def skip_to(self, now: float, *, turned_mail_away: bool = False) -> None:
        """Leave the time since the last heartbeat out of club time."""
        if self.seen_at is not None:
            passed = now - self.seen_at
            grace = DAY if turned_mail_away or passed > _SENDERS_PATIENCE else _SENDERS_PATIENCE
            self.lost += passed
            self.no_forfeits_before = max(self.no_forfeits_before + min(0, passed), now + grace)
        self.seen_at, self.back_at, self.next_beat_in = now, now, QUICK_BEAT
