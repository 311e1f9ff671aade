"""Each player's latest mail in and out, by which the operator can tell what became of it."""

from typing import Literal, NamedTuple

from pbem.store.rows import Queries

Outcome = Literal["received", "sent", "delayed", "refused", "given up", "bounced"]

KEPT_FOR_EACH = 30


class LogEntry(NamedTuple):
    at: float
    outcome: Outcome
    address: str
    board: int | None
    detail: str


class MailLog(Queries):
    def add(self, player: int, entry: LogEntry) -> None:
        """Nothing is kept of an erased player, even if their mail is still on its way."""
        number = 1 + self._count("SELECT max(number) FROM mail_log WHERE player = ?", [player])
        self._run(
            "INSERT INTO mail_log SELECT number, ?, ?, ?, ?, ?, ? FROM players"
            " WHERE number = ? AND kind != 'erased'",
            [number, *entry, player],
        )
        self._run(
            "DELETE FROM mail_log WHERE player = ? AND number <= ?",
            [player, number - KEPT_FOR_EACH],
        )

    def last_failed(self, player: int) -> bool:
        """Whether the latest mail to them did not arrive."""
        outcomes = [entry.outcome for entry in self.of(player) if entry.outcome != "received"]
        return bool(outcomes) and outcomes[-1] != "sent"

    def of(self, player: int) -> list[LogEntry]:
        """The oldest first."""
        rows = self._run(
            "SELECT at, outcome, address, board, detail FROM mail_log WHERE player = ?"
            " ORDER BY number",
            [player],
        )
        return list(map(LogEntry._make, rows))
