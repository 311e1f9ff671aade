"""Questions that wait for an answer. One that is settled is deleted."""

from sqlite_utils import Database

from pbem.club.question import Question
from pbem.store.rows import Rows


class Questions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.rows = Rows(db, "questions", Question)

    def find(self, number: int) -> Question | None:
        return self.rows.find(number) if number else None

    def add(self, question: Question) -> Question:
        return self.rows.add(question)

    def settle(self, question: Question) -> None:
        self.rows.delete(question.number)

    def latest_preview(self, player: int, board: int) -> Question | None:
        clause = "WHERE player = ? AND board = ? AND kind = 'preview' ORDER BY number DESC"
        return self.rows.first(clause, (player, board))

    def about(self, player: int, board: int | None) -> list[Question]:
        """Those that wait for an answer about this board or about none, the latest first."""
        clause = """WHERE player = ? AND ifnull(board, ?) IS ? AND kind IN ('confirm', 'choice')
            ORDER BY board IS NULL, number DESC"""
        return self.rows.select(clause, (player, board, board))

    def to_other_addresses(self, player: int, own_address: str) -> list[Question]:
        return self.rows.select("WHERE player = ? AND address != ?", (player, own_address))

    def drop_for(self, player: int) -> None:
        self._db.execute("DELETE FROM questions WHERE player = ?", (player,))

    def drop_sent_to(self, player: int, address: str) -> None:
        self._db.execute(
            "DELETE FROM questions WHERE player = ? AND address = ?", (player, address)
        )

    def drop_before(self, time: float) -> None:
        self._db.execute("DELETE FROM questions WHERE asked_at < ?", (time,))
