"""Positions that the computer is asked about. Each player's latest are kept for their page."""

import msgspec
from sqlite_utils import Database

from pbem.club.review import Analysis
from pbem.store.rows import Rows

_KEPT_OF_ONE = 200


class Analyses:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.rows = Rows(db, "analyses", Analysis)

    def add(self, analysis: Analysis) -> None:
        self.rows.add(analysis)
        self._db.execute(
            "DELETE FROM analyses WHERE judgement != 'null' AND number IN (SELECT number"
            " FROM analyses WHERE player = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
            (analysis.player, _KEPT_OF_ONE),
        )

    def same_as(self, other: Analysis) -> Analysis | None:
        return self.rows.first(
            "WHERE player = ? AND board = ? AND at = ? AND tried = ? AND NOT by_mail",
            (other.player, other.board, other.at, msgspec.json.encode(other.tried).decode()),
        )

    def waiting(self) -> list[Analysis]:
        return self.rows.select("WHERE judgement = 'null' ORDER BY number")
