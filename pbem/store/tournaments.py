"""Tournaments, each with all its pairings and results in one row."""

import msgspec

from pbem.club.tournament import THE_CLUB, Tournament
from pbem.store.rows import Rows


class Tournaments(Rows[Tournament]):
    table, kind = "tournaments", Tournament

    def unfinished(self) -> list[Tournament]:
        return self.select("WHERE stage IN ('entering', 'playing') ORDER BY number")

    def due(self, club_time: float) -> Tournament | None:
        return self.first("WHERE due_at <= ?", [club_time])

    def count_not_begun(self, organiser: int) -> int:
        """A league's later seasons do not count, as nobody asked for them."""
        clause = "WHERE stage = 'entering' AND organiser = ? AND season = 1"
        return len(self.select(clause, [organiser]))

    def has_championship(self, game: str) -> bool:
        return self._exists(
            "SELECT 1 FROM tournaments WHERE stage IN ('entering', 'playing')"
            " AND organiser = ? AND game = ?",
            [THE_CLUB, game],
        )

    def season(self, series: int | None, season: int) -> Tournament | None:
        return self.first("WHERE series = ? AND season = ?", [series, season])

    def latest_season(self, series: int | None) -> Tournament | None:
        return self.first("WHERE series = ? ORDER BY season DESC", [series])

    def champions(self, series: int | None, limit: int) -> list[tuple[int, int, list[int]]]:
        rows = self._run(
            "SELECT season, number, winners FROM tournaments WHERE series = ? AND stage = 'over'"
            " ORDER BY season DESC LIMIT ?",
            [series, limit],
        )
        return [(season, number, msgspec.json.decode(winners)) for season, number, winners in rows]

    def newest(self, limit: int, offset: int = 0) -> list[Tournament]:
        """Private ones too."""
        clause = "WHERE stage != 'cancelled' ORDER BY number DESC LIMIT ? OFFSET ?"
        return self.select(clause, [limit, offset])

    def public(self, limit: int, offset: int = 0) -> list[Tournament]:
        """Those that anyone may see, the newest first."""
        shown = "stage != 'cancelled' AND NOT json_extract(terms, '$.private')"
        clause = f"WHERE {shown} ORDER BY number DESC LIMIT ? OFFSET ?"
        return self.select(clause, [limit, offset])
