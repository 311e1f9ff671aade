"""What is remembered only for a while: messages seen, and the counts behind the limits."""

from pbem.store.rows import Queries


class Counters(Queries):
    """Each row counts one of a `kind` of thing for a `subject`, until its time is up."""

    def count(self, kind: str, subject: str, now: float) -> int:
        return self._count(
            "SELECT count(*) FROM counters WHERE kind = ? AND subject = ? AND until > ?",
            [kind, subject, now],
        )

    def subjects(self, kind: str, now: float) -> list[str]:
        return self._column(
            "SELECT subject FROM counters WHERE kind = ? AND until > ? ORDER BY until", [kind, now]
        )

    def add(self, kind: str, subject: str, until: float) -> None:
        """Count one, until this time."""
        self._run("INSERT INTO counters VALUES (?, ?, ?)", [kind, subject, until])

    def take_back(self, kind: str, subject: str) -> None:
        self._run(
            "DELETE FROM counters WHERE rowid ="
            " (SELECT max(rowid) FROM counters WHERE kind = ? AND subject = ?)",
            [kind, subject],
        )

    def clear(self, kind: str, subject: str) -> None:
        self._run("DELETE FROM counters WHERE kind = ? AND subject = ?", [kind, subject])

    def clear_beginning(self, kind: str, start: str) -> None:
        """Clear every subject that begins like this."""
        self._run(
            "DELETE FROM counters WHERE kind = ?1 AND subject BETWEEN ?2 AND ?2 || '~'",
            [kind, start],
        )

    def is_new(self, fingerprint: bytes, until: float) -> bool:
        """Whether this is the first sight of a message, which is then remembered."""
        added = self._run("INSERT OR IGNORE INTO seen VALUES (?, ?)", [fingerprint, int(until)])
        return added.rowcount == 1

    def has_seen(self, fingerprint: bytes) -> bool:
        return self._exists("SELECT 1 FROM seen WHERE fingerprint = ?", [fingerprint])

    def drop_expired(self, now: float) -> None:
        self._run("DELETE FROM counters WHERE until <= ?", [now])
        self._run("DELETE FROM seen WHERE until <= ?", [now])
