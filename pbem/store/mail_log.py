"""Each player's latest mail in and out, by which the operator can tell what became of it."""

from typing import Literal, NamedTuple

from sqlite_utils import Database

Outcome = Literal["received", "sent", "delayed", "refused", "given up", "bounced"]

KEPT_FOR_EACH = 30


class LogEntry(NamedTuple):
    at: float
    outcome: Outcome
    address: str
    board: int | None
    detail: str


class MailLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, player: int, entry: LogEntry) -> None:
        """Nothing is kept of an erased player, even if their mail is still on its way."""
        (number,) = self._db.execute(
            "SELECT coalesce(max(number), 0) + 1 FROM mail_log WHERE player = ?", (player,)
        ).fetchone()
        self._db.execute(
            "INSERT INTO mail_log SELECT number, ?, ?, ?, ?, ?, ? FROM players"
            " WHERE number = ? AND kind != 'erased'",
            (number, *entry, player),
        )
        self._db.execute(
            "DELETE FROM mail_log WHERE player = ? AND number <= ?",
            (player, number - KEPT_FOR_EACH),
        )

    def last_failed(self, player: int) -> bool:
        """Whether the latest mail to them did not arrive."""
        outcomes = [entry.outcome for entry in self.of(player) if entry.outcome != "received"]
        return bool(outcomes) and outcomes[-1] != "sent"

    def of(self, player: int) -> list[LogEntry]:
        """The oldest first."""
        rows = self._db.execute(
            "SELECT at, outcome, address, board, detail FROM mail_log WHERE player = ?"
            " ORDER BY number",
            (player,),
        )
        return list(map(LogEntry._make, rows))
