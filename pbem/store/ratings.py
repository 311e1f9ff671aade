"""Each player's rating in each game, and as it was after each change."""

from pbem.club.rating import Rating
from pbem.store.rows import Queries, Rows

_RANKED = "JOIN players ON number = player WHERE game = ? AND kind != 'erased' AND NOT banned"


class Ratings(Rows[Rating]):
    table, kind = "ratings", Rating

    def of(self, player: int) -> list[Rating]:
        return self.select("WHERE player = ? ORDER BY game", [player])

    def best(self, game: str, limit: int, offset: int = 0) -> list[Rating]:
        clause = f"{_RANKED} ORDER BY rating DESC, player LIMIT ? OFFSET ?"
        return self.select(clause, [game, limit, offset])

    def rank_of(self, rating: Rating) -> int:
        """Its place among the `best`."""
        above = f"SELECT count(*) FROM {self.table} {_RANKED} AND (rating, -player) > (?, ?)"
        return 1 + self._count(above, [rating.game, rating.rating, -rating.player])

    def put(self, rating: Rating) -> None:
        if self.find(rating.player, rating.game):
            self.save(rating)
        else:
            self.add(rating)


class SolverRatings(Ratings):
    table = "solver_ratings"


class RatingHistory(Queries):
    def add(self, rating: Rating) -> None:
        self._run(
            "INSERT INTO rating_history VALUES (?, ?, ?, ?)",
            [rating.player, rating.game, rating.rated_at, rating.rating],
        )

    def latest(self, game: str, player: int, limit: int) -> list[tuple[float, float]]:
        """Times and ratings, the oldest first."""
        rows = self._run(
            "SELECT rated_at, rating FROM rating_history WHERE player = ? AND game = ?"
            " ORDER BY rowid DESC LIMIT ?",
            [player, game, limit],
        )
        return list(rows)[::-1]
