"""Reviews and analyses, and who waits for them. One that is waited for is yet to be made."""

from pbem.club.review import Analysis, Review
from pbem.store.rows import Rows, as_json

_KEPT_OF_ONE = 200


class Reviews(Rows[Review]):
    table, kind = "reviews", Review

    def made(self, name: str) -> Review | None:
        review = self.find(name)
        return review if review and review.judgements else None

    def request(self, review: Review, player: int, board: int | None) -> None:
        if self.find(review.id) is None:
            self.add(review)
        self._run(
            "INSERT OR IGNORE INTO review_requests VALUES (?, ?, ?)", [review.id, player, board]
        )

    def running_games(self, review: Review) -> list[tuple[int, list[str]]]:
        """The number and moves of each running board of the review's game and size."""
        rows = self._run(
            "SELECT number, (SELECT group_concat(move, ' ') FROM"
            " (SELECT move FROM moves WHERE board = number ORDER BY ply)) FROM boards"
            " WHERE game = ? AND stage = 'open' AND json_extract(setup, '$.size') = ?",
            [review.game, review.setup["size"]],
        )
        return [(number, moves.split()) for number, moves in rows if moves]

    def queue(self) -> list[str]:
        """The ids of those that are to be made, the oldest first."""
        return self._column(
            "SELECT review FROM review_requests GROUP BY review ORDER BY min(rowid)"
        )

    def take_requests(self, name: str) -> list[tuple[int, int | None]]:
        """Each player who waits for it, with the board that they asked about."""
        where = "FROM review_requests WHERE review = ?"
        requests = self._run(f"SELECT player, board {where}", [name]).fetchall()
        self._run(f"DELETE {where}", [name])
        return requests


class Analyses(Rows[Analysis]):
    table, kind = "analyses", Analysis

    def add(self, analysis: Analysis) -> Analysis:
        """Each player's latest are kept for their page."""
        super().add(analysis)
        self._run(
            "DELETE FROM analyses WHERE judgement != 'null' AND number IN (SELECT number"
            " FROM analyses WHERE player = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
            [analysis.player, _KEPT_OF_ONE],
        )
        return analysis

    def same_as(self, other: Analysis) -> Analysis | None:
        return self.first(
            "WHERE player = ? AND board = ? AND at = ? AND tried = ? AND NOT by_mail",
            [other.player, other.board, other.at, as_json(other.tried)],
        )

    def waiting(self) -> list[Analysis]:
        return self.select("WHERE judgement = 'null' ORDER BY number")
