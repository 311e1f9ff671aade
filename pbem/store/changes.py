"""The boards that changed last, from which the site knows whom to tell."""

from sqlite_utils import Database

_KEPT = 1000


class Changes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, board: int) -> None:
        number = self._db.execute("INSERT INTO changes (board) VALUES (?)", (board,)).lastrowid or 0
        if number % _KEPT == 0:
            self._db.execute("DELETE FROM changes WHERE number <= ?", (number - _KEPT,))

    def after(self, number: int) -> tuple[int, set[int] | None]:
        """The latest change's number, and the boards; None if some changes are no longer kept."""
        rows = self._db.execute(
            "SELECT number, board FROM changes WHERE number > ? ORDER BY number", (number,)
        ).fetchall()
        if rows and rows[0][0] != number + 1:
            return rows[-1][0], None
        return rows[-1][0] if rows else number, {board for _, board in rows}
