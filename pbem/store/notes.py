"""What players have written down about a board, for themselves alone."""

from typing import NamedTuple

from pbem.store.rows import Queries


class Note(NamedTuple):
    written_at: float
    move_number: int
    """The number of the move that was next."""
    text: str


class Notes(Queries):
    def of(self, player: int, board: int) -> list[Note]:
        """The oldest first."""
        rows = self._run(
            "SELECT written_at, move_number, text FROM notes"
            " WHERE player = ? AND board = ? ORDER BY rowid",
            [player, board],
        )
        return [Note(*row) for row in rows]

    def add(self, player: int, board: int, note: Note) -> None:
        self._run("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", [player, board, *note])

    def clear(self, player: int, board: int) -> None:
        self._run("DELETE FROM notes WHERE player = ? AND board = ?", [player, board])
