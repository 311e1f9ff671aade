"""Questions that wait for an answer. One that is settled is deleted."""

from pbem.club.question import Question
from pbem.store.rows import Rows


class Questions(Rows[Question]):
    table, kind = "questions", Question

    def settle(self, question: Question) -> None:
        self.delete(question.number)

    def latest_preview(self, player: int, board: int) -> Question | None:
        clause = "WHERE player = ? AND board = ? AND kind = 'preview' ORDER BY number DESC"
        return self.first(clause, [player, board])

    def about(self, player: int, board: int | None) -> list[Question]:
        """Those that wait for an answer about this board or about none, the latest first."""
        clause = """WHERE player = ? AND ifnull(board, ?) IS ? AND kind IN ('confirm', 'choice')
            ORDER BY board IS NULL, number DESC"""
        return self.select(clause, [player, board, board])

    def to_other_addresses(self, player: int, own_address: str) -> list[Question]:
        return self.select("WHERE player = ? AND address != ?", [player, own_address])

    def drop_for(self, player: int) -> None:
        self._run("DELETE FROM questions WHERE player = ?", [player])

    def drop_sent_to(self, player: int, address: str) -> None:
        self._run("DELETE FROM questions WHERE player = ? AND address = ?", [player, address])

    def drop_before(self, time: float) -> None:
        self._run("DELETE FROM questions WHERE asked_at < ?", [time])
