"""Mail that waits to be sent, in one line for each recipient, and the count of what has gone."""

from dataclasses import dataclass, replace

from pbem.club.outgoing import Charge, Outgoing
from pbem.store.rows import Queries, as_json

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

_NEAR = "abs(minute - ?) <= 24 * 60"
_LOW_PRIORITY = " (low priority)"
_SET_ASIDE = " (rejected mail "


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
        """Whether nothing waits for it, as it is in a line beside its recipient's own."""
        return self.line != self.mail.recipient.lower()


@dataclass(frozen=True)
class Line:
    """What waits for one recipient."""

    recipient: str
    mails: int
    oldest: float
    due_at: float
    attempts: int
    problem: str | None


class Outbox(Queries):
    """Only the first mail of a line is ever offered, which keeps a recipient's mail in order."""

    def add(self, mail: Outgoing, now: float, *, low_priority: bool = False) -> int:
        """Returns its id. Mail of low priority has a line of its own, and holds up no board."""
        line = mail.recipient.lower() + (_LOW_PRIORITY if low_priority else "")
        self._join_line(line, mail.urgent, now)
        return self._insert(mail, line, now)

    def withhold(self, mail: Outgoing, now: float, charge: Charge, *, low_priority: bool) -> int:
        """Like `add`, but the mail joins its line only on `release`."""
        line = mail.recipient.lower() + (_LOW_PRIORITY if low_priority else "")
        number = self._insert(mail, "", now)
        self._run("INSERT INTO withheld_mail VALUES (?, ?, ?, ?, ?)", [number, line, *charge])
        return number

    def withheld(self) -> list[tuple[int, Charge]]:
        """Those with the largest share first."""
        rows = self._run(
            "SELECT id, payer, share, board FROM withheld_mail ORDER BY share DESC, id"
        )
        return [(number, Charge(*charge)) for number, *charge in rows]

    def count_withheld(self, payer: str | None = None, share: float | None = None) -> int:
        return self._count(
            "SELECT count(*) FROM withheld_mail"
            " WHERE payer = coalesce(?, payer) AND share = coalesce(?, share)",
            [payer, share],
        )

    def release(self, number: int, now: float) -> None:
        line, urgent = self._run(
            "SELECT withheld_mail.line, urgent FROM withheld_mail JOIN outbox USING (id)"
            " WHERE id = ?",
            [number],
        ).fetchone()
        self._run("DELETE FROM withheld_mail WHERE id = ?", [number])
        self._run("UPDATE outbox SET line = ?, queued_at = ? WHERE id = ?", [line, now, number])
        self._join_line(line, urgent, now)

    def replace_content(self, queued: Queued, content: bytes) -> None:
        self._run("UPDATE outbox SET content = ? WHERE id = ?", [content, queued.id])

    def drop_for(self, player: int) -> None:
        for number in self._column("SELECT id FROM outbox WHERE player = ?", [player]):
            self._delete(number)

    def due_lines(
        self, now: float, *, urgent: bool, limit: int, low_priority: bool = False
    ) -> list[str]:
        """The lines with an urgent mail, or those with none, that have been due the longest."""
        return self._column(
            "SELECT line FROM outbox_lines WHERE low_priority = ? AND (urgent_mails > 0) = ?"
            " AND due_at <= ? ORDER BY due_at LIMIT ?",
            [low_priority, urgent, now, limit],
        )

    def count_ready(self, *, with_low_priority: bool = True) -> int:
        """The mails that wait for nothing but their turn."""
        ready = "outbox_lines CROSS JOIN outbox USING (line) WHERE NOT attempts"
        return self._count(
            f"SELECT count(*) FROM {ready} AND low_priority <= ?", [with_low_priority]
        )

    def has_second_mail(self, lines: list[str]) -> bool:
        second = "SELECT 1 FROM outbox WHERE line = value LIMIT 1 OFFSET 1"
        return self._exists(f"SELECT 1 FROM json_each(?) WHERE ({second})", [as_json(lines)])

    def first_in(self, line: str) -> Queued:
        number, queued_at, attempts, failing_since, recipient, content, urgent, *about = self._run(
            "SELECT id, queued_at, attempts, failing_since, recipient, content, urgent,"
            " player, board, starts_clock_at FROM outbox JOIN outbox_lines USING (line)"
            " WHERE line = ? ORDER BY id LIMIT 1",
            [line],
        ).fetchone()
        mail = Outgoing(recipient, content, bool(urgent), *about)
        return Queued(number, line, mail, queued_at, attempts, failing_since)

    def remove(self, queued: Queued, now: float, *, delivered: bool) -> bool:
        """Take a mail out and let the next in its line follow. False if it was dropped before."""
        found = self._delete(queued.id)
        self._next_in(queued.line, now, None if delivered else queued.failing_since)
        return found

    def defer(
        self, queued: Queued, now: float, until: float, problem: str, *, unexplained: bool = False
    ) -> None:
        """`unexplained`: it is not known whether the relay would have taken another's mail."""
        self._run(
            "UPDATE outbox_lines SET due_at = ?, attempts = attempts + 1, problem = ?,"
            " failing_since = coalesce(failing_since, ?), unexplained = ? WHERE line = ?",
            [until, problem, now, unexplained, queued.line],
        )

    def set_aside(self, queued: Queued, now: float, until: float, problem: str) -> None:
        """Defer a mail in a line of its own, where it holds up no other."""
        if _SET_ASIDE not in queued.line:
            line = f"{queued.mail.recipient.lower()}{_SET_ASIDE}{queued.id})"
            self._run("UPDATE outbox SET line = ? WHERE id = ?", [line, queued.id])
            self._run(
                "INSERT INTO outbox_lines (line, urgent_mails, due_at, low_priority, waiting_since)"
                " VALUES (?1, 0, ?2, 1, ?2)",
                [line, now],
            )
            self._leave_line(queued.line, queued.mail.urgent)
            self._next_in(queued.line, now, failing_since=None)
            queued = replace(queued, line=line)
        self.defer(queued, now, until, problem)

    def count_unexplained(self, *, but: str) -> int:
        return self._count(
            "SELECT count(*) FROM outbox_lines WHERE unexplained AND line != ?", [but]
        )

    def retry_unexplained(self, at: float) -> None:
        """The relay has just taken a mail, so it may now take theirs too."""
        self._run(
            "UPDATE outbox_lines SET unexplained = 0, due_at = min(due_at, ?) WHERE unexplained",
            [at],
        )

    def take_wait(self, address: str, now: float, *, at_least: float) -> float:
        """How long this address's mail has stood still. A wait that is returned begins anew."""
        line = address.lower()
        wait: float | None = self._value(
            "SELECT ? - waiting_since FROM outbox_lines WHERE line = ?", [now, line]
        )
        if wait is None or wait < at_least:
            return 0
        self._run("UPDATE outbox_lines SET waiting_since = ? WHERE line = ?", [now, line])
        return wait

    def holds(self, queued: Queued) -> bool:
        return self._exists("SELECT 1 FROM outbox WHERE id = ?", [queued.id])

    def newest_id(self) -> int:
        return self._count("SELECT max(id) FROM outbox")

    def make_all_due(self, now: float) -> None:
        self._run("UPDATE outbox_lines SET due_at = ? WHERE due_at > ?", [now, now])

    def is_empty(self) -> bool:
        return not self._exists("SELECT 1 FROM outbox_lines LIMIT 1")

    def lines(self) -> list[Line]:
        """Every line, the one that has waited longest first."""
        rows = self._run(
            "SELECT line, count(*), min(queued_at) AS oldest, due_at, attempts, problem"
            " FROM outbox_lines JOIN outbox USING (line) GROUP BY line ORDER BY oldest, line"
        )
        return [Line(*row) for row in rows]

    def count_sent(self, mails: int, now: float) -> None:
        minute = int(now // 60)
        self._run(
            "INSERT INTO outbox_sent (minute, mails) VALUES (?1, ?2)"
            " ON CONFLICT (minute) DO UPDATE SET mails = mails + ?2",
            [minute, mails],
        )
        self._run(f"DELETE FROM outbox_sent WHERE NOT {_NEAR}", [minute])

    def sent_in_last_day(self, now: float) -> int:
        """What a wrong clock dated days ahead is left out."""
        return self._count(f"SELECT total(mails) FROM outbox_sent WHERE {_NEAR}", [int(now // 60)])

    def _insert(self, mail: Outgoing, line: str, now: float) -> int:
        about = (mail.urgent, mail.player, mail.board, mail.starts_clock_at)
        added = self._run(
            "INSERT INTO outbox (line, queued_at, recipient, urgent, player, board,"
            " starts_clock_at, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [line, now, mail.recipient, *about, mail.content],
        )
        return added.lastrowid or 0

    def _join_line(self, line: str, urgent: bool, now: float) -> None:
        self._run(
            "INSERT INTO outbox_lines (line, urgent_mails, due_at, low_priority, waiting_since)"
            " VALUES (?1, ?2, ?3, ?4, ?3)"
            " ON CONFLICT (line) DO UPDATE SET urgent_mails = urgent_mails + excluded.urgent_mails",
            [line, urgent, now, line.endswith(_LOW_PRIORITY)],
        )

    def _delete(self, number: int) -> bool:
        row = self._run("SELECT line, urgent FROM outbox WHERE id = ?", [number]).fetchone()
        if row is None:
            return False
        line, urgent = row
        self._run("DELETE FROM outbox WHERE id = ?", [number])
        self._leave_line(line, urgent)
        return True

    def _leave_line(self, line: str, urgent: bool) -> None:
        if self._exists("SELECT 1 FROM outbox WHERE line = ? LIMIT 1", [line]):
            self._run(
                "UPDATE outbox_lines SET urgent_mails = urgent_mails - ? WHERE line = ?",
                [urgent, line],
            )
        else:
            self._run("DELETE FROM outbox_lines WHERE line = ?", [line])

    def _next_in(self, line: str, now: float, failing_since: float | None) -> None:
        self._run(
            "UPDATE outbox_lines SET due_at = ?1, waiting_since = ?1, attempts = 0, problem = NULL,"
            " unexplained = 0, failing_since = ?2 WHERE line = ?3",
            [now, failing_since, line],
        )
