"""Each player's rating in each game."""

from sqlite_utils import Database

from pbem.club.rating import Rating
from pbem.store.rows import Rows


class Ratings:
    def __init__(self, db: Database, table: str = "ratings") -> None:
        self.rows = Rows(db, table, Rating)
        self._db, self._table = db, table

    def find(self, game: str, player: int) -> Rating | None:
        return self.rows.find(player, game)

    def of(self, player: int) -> list[Rating]:
        return self.rows.select("WHERE player = ? ORDER BY game", (player,))

    def best(self, game: str, limit: int, offset: int = 0) -> list[Rating]:
        return self.rows.select(
            "JOIN players ON number = player WHERE game = ? AND kind != 'erased' AND NOT banned"
            " ORDER BY rating DESC, player LIMIT ? OFFSET ?",
            (game, limit, offset),
        )

    def rank_of(self, rating: Rating) -> int:
        """Its place among the `best`."""
        above = self._db.execute(
            f"SELECT count(*) FROM {self._table} JOIN players ON number = player"
            " WHERE game = ? AND kind != 'erased' AND NOT banned AND (rating, -player) > (?, ?)",
            (rating.game, rating.rating, -rating.player),
        )
        return int(above.fetchone()[0]) + 1

    def put(self, rating: Rating) -> None:
        if self.find(rating.game, rating.player):
            self.rows.save(rating)
        else:
            self.rows.add(rating)
