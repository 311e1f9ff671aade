"""Spectators. What they watch is a board's number, or a game's name for all its boards."""

from sqlite_utils import Database

from pbem.club.board import Board


class Watchers:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, board: Board, *, after: int = 0, limit: int = -1) -> list[int]:
        """Those who want to hear of this board as it stands, by their numbers."""
        rows = self._db.execute(
            "SELECT DISTINCT player FROM watchers WHERE watched IN (?, ?) AND (every_move OR ?)"
            " AND player > ? ORDER BY player LIMIT ?",
            (str(board.number), board.game, board.is_over, after, limit),
        )
        return [player for (player,) in rows]

    def add(self, watched: int | str, player: int, *, every_move: bool) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO watchers VALUES (?, ?, ?)", (str(watched), player, every_move)
        )

    def drop(self, watched: int | str, player: int) -> bool:
        dropped = self._db.execute(
            "DELETE FROM watchers WHERE watched = ? AND player = ?", (str(watched), player)
        )
        return dropped.rowcount > 0

    def drop_for(self, player: int) -> None:
        self._db.execute("DELETE FROM watchers WHERE player = ?", (player,))
