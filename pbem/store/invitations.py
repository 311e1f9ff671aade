"""Who has invited whom, as far as the limits need to know."""

from pbem.addresses import counted
from pbem.store.rows import Queries


class Invitations(Queries):
    """`occasion` is `board 101` or `tournament 1`."""

    def add(self, occasion: str, inviter: str, invitee: str, stranger: bool, now: float) -> None:
        self._run(
            "INSERT INTO invitations VALUES (?, ?, ?, ?, 0, ?)",
            [occasion, counted(inviter), counted(invitee), stranger, now],
        )

    def mark_answered(self, occasion: str, invitee: str) -> None:
        self._run(
            "UPDATE invitations SET answered = 1 WHERE invitee = ? AND occasion = ?",
            [counted(invitee), occasion],
        )

    def unanswered_from(self, inviter: str, since: float) -> int:
        return self._count(
            "SELECT count(*) FROM invitations WHERE inviter = ? AND NOT answered AND sent_at > ?",
            [counted(inviter), since],
        )

    def inviters_of_stranger(self, invitee: str) -> list[str]:
        return self._column(
            "SELECT inviter FROM invitations WHERE invitee = ? AND stranger", [counted(invitee)]
        )

    def drop_before(self, time: float) -> None:
        self._run("DELETE FROM invitations WHERE sent_at < ?", [time])
