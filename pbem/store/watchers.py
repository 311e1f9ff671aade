"""Spectators. What they watch is a board's number, or a game's name for all its boards."""

from pbem.club.board import Board
from pbem.store.rows import Queries


class Watchers(Queries):
    def of(self, board: Board, *, after: int = 0, limit: int = -1) -> list[int]:
        """Those who want to hear of this board as it stands, by their numbers."""
        return self._column(
            "SELECT DISTINCT player FROM watchers WHERE watched IN (?, ?) AND (every_move OR ?)"
            " AND player > ? ORDER BY player LIMIT ?",
            [str(board.number), board.game, board.is_over, after, limit],
        )

    def add(self, watched: int | str, player: int, *, every_move: bool) -> None:
        self._run(
            "INSERT OR REPLACE INTO watchers VALUES (?, ?, ?)", [str(watched), player, every_move]
        )

    def drop(self, watched: int | str, player: int) -> bool:
        dropped = self._run(
            "DELETE FROM watchers WHERE watched = ? AND player = ?", [str(watched), player]
        )
        return dropped.rowcount > 0

    def drop_for(self, player: int) -> None:
        self._run("DELETE FROM watchers WHERE player = ?", [player])
