"""The columns that measure a span of time by the system clock."""

from sqlite_utils import Database

_TIMERS = (
    ("counters", "until"),
    ("seen", "until"),
    ("questions", "asked_at"),
    ("sessions", "until"),
    ("sign_ins", "until"),
    ("seeks", "posted_at"),
    ("invitations", "sent_at"),
    ("players", "digest_at"),
    ("ratings", "rated_at"),
    ("solver_ratings", "rated_at"),
    ("engine_tasks", "due_at"),
    ("outbox", "queued_at"),
    ("outbox_lines", "due_at"),
    ("outbox_lines", "failing_since"),
    ("outbox_lines", "waiting_since"),
)


def shift_timers(db: Database, seconds: int) -> None:
    """Follow a jump of the system clock, so that nothing expires early or waits too long."""
    for table, column in _TIMERS:
        db.execute(
            f"UPDATE {table} SET {column} = {column} + ? WHERE {column} NOT NULL", (seconds,)
        )
