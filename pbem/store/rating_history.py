"""Each rating as it was after each change."""

from sqlite_utils import Database

from pbem.club.rating import Rating


class RatingHistory:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, rating: Rating) -> None:
        self._db.execute(
            "INSERT INTO rating_history VALUES (?, ?, ?, ?)",
            (rating.player, rating.game, rating.rated_at, rating.rating),
        )

    def latest(self, game: str, player: int, limit: int) -> list[tuple[float, float]]:
        """Times and ratings, the oldest first."""
        rows = self._db.execute(
            "SELECT rated_at, rating FROM rating_history WHERE player = ? AND game = ?"
            " ORDER BY rowid DESC LIMIT ?",
            (player, game, limit),
        )
        return list(rows)[::-1]
