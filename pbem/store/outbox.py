"""Mail that waits to be sent, in one line for each recipient, and the count of what has gone."""

from dataclasses import dataclass

from sqlite_utils import Database

from pbem.club.outgoing import Outgoing

SCHEMA = (
    # AUTOINCREMENT: a mail may be dropped while it is on its way, and no other may take its id.
    """CREATE TABLE outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        line TEXT NOT NULL,
        queued_at REAL NOT NULL,
        recipient TEXT NOT NULL,
        urgent INTEGER NOT NULL,
        player INTEGER,
        board INTEGER,
        starts_clock_at INTEGER,
        content BLOB NOT NULL
    )""",
    "CREATE INDEX outbox_by_line ON outbox (line)",
    "CREATE INDEX outbox_by_player ON outbox (player)",
    # What changes between attempts lives here, so that a mail's large row is written only once.
    """CREATE TABLE outbox_lines (
        line TEXT PRIMARY KEY,
        urgent_mails INTEGER NOT NULL,
        due_at REAL NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0,
        failing_since REAL,
        problem TEXT
    ) WITHOUT ROWID""",
    "CREATE INDEX outbox_lines_by_turn ON outbox_lines (urgent_mails > 0, due_at)",
    "CREATE TABLE outbox_sent (minute INTEGER PRIMARY KEY, mails INTEGER NOT NULL)",
)

_MINUTES_A_DAY = 24 * 60
_LOW_PRIORITY = " (low priority)"


@dataclass(frozen=True)
class Queued:
    """The first mail in a recipient's line."""

    id: int
    line: str
    mail: Outgoing
    queued_at: float
    attempts: int
    failing_since: float | None
    """When this line's run of failures began."""

    @property
    def low_priority(self) -> bool:
        return self.line.endswith(_LOW_PRIORITY)


@dataclass(frozen=True)
class Line:
    """What waits for one recipient."""

    recipient: str
    mails: int
    oldest: float
    due_at: float
    attempts: int
    problem: str | None


class Outbox:
    """Only the first mail of a line is ever offered, which keeps a recipient's mail in order."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, mail: Outgoing, now: float, *, low_priority: bool = False) -> None:
        """Mail of low priority has a line of its own, so that no board waits behind it."""
        line = mail.recipient.lower() + (_LOW_PRIORITY if low_priority else "")
        about = (mail.urgent, mail.player, mail.board, mail.starts_clock_at)
        self._db.execute(
            "INSERT INTO outbox (line, queued_at, recipient, urgent, player, board,"
            " starts_clock_at, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (line, now, mail.recipient, *about, mail.content),
        )
        self._db.execute(
            "INSERT INTO outbox_lines (line, urgent_mails, due_at, low_priority)"
            " VALUES (?, ?, ?, ?)"
            " ON CONFLICT (line) DO UPDATE SET urgent_mails = urgent_mails + excluded.urgent_mails",
            (line, mail.urgent, now, low_priority),
        )

    def drop_for(self, player: int) -> None:
        rows = self._db.execute("SELECT id FROM outbox WHERE player = ?", (player,)).fetchall()
        for (number,) in rows:
            self._delete(number)

    def due_lines(
        self, now: float, *, urgent: bool, limit: int, low_priority: bool = False
    ) -> list[str]:
        """The lines with an urgent mail, or those with none, that have been due the longest."""
        rows = self._db.execute(
            "SELECT line FROM outbox_lines WHERE low_priority = ? AND (urgent_mails > 0) = ?"
            " AND due_at <= ? ORDER BY due_at LIMIT ?",
            (low_priority, urgent, now, limit),
        )
        return [line for (line,) in rows]

    def has_backlog(self, mails: int, *, with_low_priority: bool) -> bool:
        """Whether more than so many wait for nothing but their turn."""
        found = self._db.execute(
            "SELECT 1 FROM outbox_lines CROSS JOIN outbox USING (line)"
            " WHERE low_priority <= ? AND NOT attempts LIMIT 1 OFFSET ?",
            (with_low_priority, mails),
        )
        return found.fetchone() is not None

    def first_in(self, line: str) -> Queued:
        number, queued_at, attempts, failing_since, recipient, content, urgent, *about = (
            self._db.execute(
                "SELECT id, queued_at, attempts, failing_since, recipient, content, urgent,"
                " player, board, starts_clock_at FROM outbox JOIN outbox_lines USING (line)"
                " WHERE line = ? ORDER BY id LIMIT 1",
                (line,),
            ).fetchone()
        )
        mail = Outgoing(recipient, content, bool(urgent), *about)
        return Queued(number, line, mail, queued_at, attempts, failing_since)

    def remove(self, queued: Queued, now: float, *, delivered: bool) -> bool:
        """Take a mail out and let the next in its line follow. False if it was dropped before."""
        found = self._delete(queued.id)
        self._db.execute(
            "UPDATE outbox_lines SET due_at = ?, attempts = 0, problem = NULL, failing_since = ?"
            " WHERE line = ?",
            (now, None if delivered else queued.failing_since, queued.line),
        )
        return found

    def defer(self, queued: Queued, now: float, until: float, problem: str) -> None:
        self._db.execute(
            "UPDATE outbox_lines SET due_at = ?, attempts = attempts + 1, problem = ?,"
            " failing_since = coalesce(failing_since, ?) WHERE line = ?",
            (until, problem, now, queued.line),
        )

    def make_all_due(self, now: float) -> None:
        self._db.execute("UPDATE outbox_lines SET due_at = ? WHERE due_at > ?", (now, now))

    def is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM outbox_lines LIMIT 1").fetchone() is None

    def lines(self) -> list[Line]:
        """Every line, the one that has waited longest first."""
        rows = self._db.execute(
            "SELECT line, count(*), min(queued_at) AS oldest, due_at, attempts, problem"
            " FROM outbox_lines JOIN outbox USING (line) GROUP BY line ORDER BY oldest, line"
        )
        return [Line(*row) for row in rows]

    def count_sent(self, mails: int, now: float, *, of_low_priority: int = 0) -> None:
        minute = int(now // 60)
        self._db.execute(
            "INSERT INTO outbox_sent (minute, mails, low_priority) VALUES (?1, ?2, ?3)"
            " ON CONFLICT (minute)"
            " DO UPDATE SET mails = mails + ?2, low_priority = low_priority + ?3",
            (minute, mails, of_low_priority),
        )
        self._db.execute(
            "DELETE FROM outbox_sent WHERE minute NOT BETWEEN ? AND ?",
            (minute - _MINUTES_A_DAY, minute + _MINUTES_A_DAY),
        )

    def sent_in_last_day(self, now: float, *, only_low_priority: bool = False) -> int:
        """What a wrong clock dated days ahead is left out."""
        minute = int(now // 60)
        (mails,) = self._db.execute(
            "SELECT total(iif(?, low_priority, mails)) FROM outbox_sent"
            " WHERE minute BETWEEN ? AND ?",
            (only_low_priority, minute - _MINUTES_A_DAY, minute + _MINUTES_A_DAY),
        ).fetchone()
        return int(mails)

    def _delete(self, number: int) -> bool:
        row = self._db.execute("SELECT line, urgent FROM outbox WHERE id = ?", (number,)).fetchone()
        if row is None:
            return False
        line, urgent = row
        self._db.execute("DELETE FROM outbox WHERE id = ?", (number,))
        if self._db.execute("SELECT 1 FROM outbox WHERE line = ? LIMIT 1", (line,)).fetchone():
            self._db.execute(
                "UPDATE outbox_lines SET urgent_mails = urgent_mails - ? WHERE line = ?",
                (urgent, line),
            )
        else:
            self._db.execute("DELETE FROM outbox_lines WHERE line = ?", (line,))
        return True
