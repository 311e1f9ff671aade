"""Who has invited whom, as far as the limits need to know."""

from sqlite_utils import Database

from pbem.addresses import counted


class Invitations:
    """`occasion` is `board 101` or `tournament 1`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, occasion: str, inviter: str, invitee: str, stranger: bool, now: float) -> None:
        self._db.execute(
            "INSERT INTO invitations VALUES (?, ?, ?, ?, 0, ?)",
            (occasion, counted(inviter), counted(invitee), stranger, now),
        )

    def mark_answered(self, occasion: str, invitee: str) -> None:
        self._db.execute(
            "UPDATE invitations SET answered = 1 WHERE invitee = ? AND occasion = ?",
            (counted(invitee), occasion),
        )

    def unanswered_from(self, inviter: str, since: float) -> int:
        found = self._db.execute(
            "SELECT count(*) FROM invitations WHERE inviter = ? AND NOT answered AND sent_at > ?",
            (counted(inviter), since),
        )
        return int(found.fetchone()[0])

    def inviters_of_stranger(self, invitee: str) -> list[str]:
        rows = self._db.execute(
            "SELECT inviter FROM invitations WHERE invitee = ? AND stranger", (counted(invitee),)
        )
        return [inviter for (inviter,) in rows]

    def drop_before(self, time: float) -> None:
        self._db.execute("DELETE FROM invitations WHERE sent_at < ?", (time,))
