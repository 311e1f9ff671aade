"""Sign-in links and browser sessions. Only the hash of a token is stored."""

from hashlib import sha256
from typing import Literal

from sqlite_utils import Database

TokenKind = Literal["link", "session"]
MOST_OF_A_KIND = 50


class Sessions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self, kind: TokenKind, token: str, player: int, until: float, board: int | None
    ) -> None:
        """With a `board`, the token is good for that board alone."""
        # A player's oldest tokens make room, so the table needs no sweep.
        self._db.execute(
            "DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions"
            " WHERE player = ? AND kind = ? ORDER BY until DESC LIMIT -1 OFFSET ?)",
            (player, kind, MOST_OF_A_KIND - 1),
        )
        self._db.execute(
            "INSERT INTO sessions VALUES (?, ?, ?, ?, ?)",
            (_hash(token), kind, player, until, board),
        )

    def player_of(self, kind: TokenKind, token: str, now: float, board: int | None) -> int | None:
        row = self._db.execute(
            "SELECT player FROM sessions WHERE hash = ? AND kind = ? AND until > ?"
            " AND (board IS NULL OR board = ?)",
            (_hash(token), kind, now, board),
        ).fetchone()
        return int(row[0]) if row else None

    def drop(self, token: str) -> None:
        self._db.execute("DELETE FROM sessions WHERE hash = ?", (_hash(token),))

    def drop_for(self, player: int) -> None:
        self._db.execute("DELETE FROM sessions WHERE player = ?", (player,))

    def drop_all(self) -> None:
        self._db.execute("DELETE FROM sessions")


def _hash(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()
