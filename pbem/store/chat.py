"""The players' messages on a board, which the site shows to those two."""

from typing import NamedTuple

from pbem.store.rows import Queries

MOST_KEPT = 200


class ChatLine(NamedTuple):
    number: int
    player: int
    text: str


class Chat(Queries):
    def add(self, board: int, player: int, text: str, *, blocked: bool) -> None:
        """A blocked message is kept for its writer alone, who could otherwise tell."""
        self._run(
            "INSERT INTO chat (board, player, text, withheld) VALUES (?, ?, ?, ?)",
            [board, player, text, blocked],
        )
        self._run(
            "DELETE FROM chat WHERE number IN (SELECT number FROM chat WHERE board = ?"
            " AND player = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
            [board, player, MOST_KEPT],
        )

    def seen_by(self, board: int, player: int, limit: int = -1) -> list[ChatLine]:
        """The latest, in the order of writing."""
        rows = self._run(
            "SELECT number, player, text FROM chat WHERE board = ? AND (player = ? OR NOT withheld)"
            " ORDER BY number DESC LIMIT ?",
            [board, player, limit],
        )
        return [ChatLine(*row) for row in rows][::-1]
