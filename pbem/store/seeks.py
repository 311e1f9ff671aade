"""Players who wait for any opponent."""

from dataclasses import dataclass

from sqlite_utils import Database

from pbem.club.terms import Terms
from pbem.store.rows import Rows

_PUBLIC = "NOT json_extract(terms, '$.private')"
"""A private seek is in no list, and meets only another like it."""


@dataclass
class Seek:
    number: int
    player: int
    game: str
    variant: str
    """The game's options as `Game.describe` gives them."""
    terms: Terms
    wanted: int
    posted_at: float
    ratings: tuple[int, int] | None = None
    """The lowest and the highest that the opponent may have."""

    def accepts(self, rating: float) -> bool:
        return self.ratings is None or self.ratings[0] <= round(rating) <= self.ratings[1]


class Seeks:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.rows = Rows(db, "seeks", Seek)

    def oldest(self, game: str | None, limit: int) -> list[Seek]:
        return self.rows.select(
            f"WHERE game = coalesce(?, game) AND {_PUBLIC} ORDER BY posted_at LIMIT ?",
            (game, limit),
        )

    def alike(self, game: str, variant: str) -> list[Seek]:
        return self.rows.select(
            "WHERE game = ? AND variant = ? ORDER BY posted_at", (game, variant)
        )

    def live(self) -> list[Seek]:
        """The latest fifty."""
        return self.rows.select(
            f"WHERE json_extract(terms, '$.minutes') AND {_PUBLIC} ORDER BY posted_at DESC LIMIT 50"
        )

    def of(self, player: int) -> list[Seek]:
        return self.rows.select("WHERE player = ?", (player,))

    def drop(self, seek: Seek) -> None:
        self.rows.delete(seek.number)

    def drop_before(self, time: float) -> None:
        self._db.execute("DELETE FROM seeks WHERE posted_at < ?", (time,))
