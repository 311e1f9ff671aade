"""Players who wait for any opponent, or for whoever opens their link."""

from dataclasses import dataclass

from pbem.club.rating import Strength
from pbem.club.terms import Terms
from pbem.store.rows import Rows

_PUBLIC = "token IS NULL AND NOT json_extract(terms, '$.private')"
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
    token: str | None = None
    """Of an invitation link. Only whoever has the link can take such a seek up."""
    seat: int = 0
    """Its player's."""
    board: int | None = None
    """The one that the link opened."""

    def accepts(self, rating: float) -> bool:
        return self.ratings is None or self.ratings[0] <= round(rating) <= self.ratings[1]


class Seeks(Rows[Seek]):
    table, kind = "seeks", Seek

    def oldest(self, game: str | None, limit: int) -> list[Seek]:
        """Those for a live game come first."""
        order = "json_extract(terms, '$.minutes') IS NULL, posted_at"
        clause = f"WHERE game = coalesce(?, game) AND {_PUBLIC} ORDER BY {order} LIMIT ?"
        return self.select(clause, [game, limit])

    def open_to(self, player: int) -> list[Seek]:
        """The oldest that this player could take up."""
        rating = "SELECT round(rating) FROM ratings WHERE player = ?1 AND game = seeks.game"
        return self.select(
            f"WHERE {_PUBLIC} AND player != ?1"
            f" AND coalesce(coalesce(({rating}), ?2) BETWEEN json_extract(seeks.ratings, '$[0]')"
            " AND json_extract(seeks.ratings, '$[1]'), true) AND NOT EXISTS (SELECT 1 FROM blocks"
            " WHERE (player, blocked) IN (VALUES (?1, seeks.player), (seeks.player, ?1)))"
            " ORDER BY posted_at LIMIT 200",
            [player, Strength().rating],
        )

    def alike(self, game: str, variant: str) -> list[Seek]:
        clause = "WHERE game = ? AND variant = ? AND token IS NULL ORDER BY posted_at"
        return self.select(clause, [game, variant])

    def of(self, player: int) -> list[Seek]:
        return self.select("WHERE player = ? AND token IS NULL", [player])

    def links_of(self, player: int) -> list[Seek]:
        """The unused ones, the newest first."""
        clause = "WHERE player = ? AND token NOT NULL AND wanted ORDER BY number DESC"
        return self.select(clause, [player])

    def by_token(self, token: str) -> Seek | None:
        return self.first("WHERE token = ?", [token.lower()])

    def drop(self, seek: Seek) -> None:
        self.delete(seek.number)

    def drop_before(self, time: float) -> None:
        self._run("DELETE FROM seeks WHERE posted_at < ?", [time])
