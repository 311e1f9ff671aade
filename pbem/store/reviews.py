"""Reviews, and who waits for one. A review that somebody waits for is yet to be made."""

from sqlite_utils import Database

from pbem.club.review import Review
from pbem.store.rows import Rows


class Reviews:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.rows = Rows(db, "reviews", Review)

    def made(self, name: str) -> Review | None:
        review = self.rows.find(name)
        return review if review and review.judgements else None

    def request(self, review: Review, player: int, board: int | None) -> None:
        if self.rows.find(review.id) is None:
            self.rows.add(review)
        self._db.execute(
            "INSERT OR IGNORE INTO review_requests VALUES (?, ?, ?)", (review.id, player, board)
        )

    def running_games(self, review: Review) -> list[tuple[int, list[str]]]:
        """The number and moves of each running board of the review's game and size."""
        rows = self._db.execute(
            "SELECT number, (SELECT group_concat(move, ' ') FROM"
            " (SELECT move FROM moves WHERE board = number ORDER BY ply)) FROM boards"
            " WHERE game = ? AND stage = 'open' AND json_extract(setup, '$.size') = ?",
            (review.game, review.setup["size"]),
        )
        return [(number, moves.split()) for number, moves in rows if moves]

    def queue(self) -> list[str]:
        """The ids of those that are to be made, the oldest first."""
        rows = self._db.execute(
            "SELECT review FROM review_requests GROUP BY review ORDER BY min(rowid)"
        )
        return [name for (name,) in rows]

    def take_requests(self, name: str) -> list[tuple[int, int | None]]:
        """Each player who waits for it, with the board that they asked about."""
        where = "FROM review_requests WHERE review = ?"
        requests = self._db.execute(f"SELECT player, board {where}", (name,)).fetchall()
        self._db.execute(f"DELETE {where}", (name,))
        return list(requests)
