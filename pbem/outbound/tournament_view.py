"""A tournament as its followers see it."""

from dataclasses import replace
from functools import cached_property
from random import Random

from pbem.club.pairing.catalog import system_of
from pbem.club.pairing.system import Line, Table
from pbem.club.tournament import VOID, Match, Tournament
from pbem.rules.catalog import game_named
from pbem.rules.game import Setup
from pbem.store.store import Store

_LARGEST_SHOWN_WHOLE = 32
_LEADERS_SHOWN = 10
_SEASONS_SHOWN = 100


class TournamentView:
    def __init__(self, store: Store, tournament: Tournament, now: float) -> None:
        self._store, self.now, self.player = store, now, store.players.get
        self.state, self.system = tournament, system_of(tournament)
        self.game = game_named(tournament.game)
        self._handles: dict[int, str] = {}

    def handle(self, player: int) -> str:
        if player not in self._handles:
            self._handles[player] = self.player(player).handle
        return self._handles[player]

    def zone_of(self, reader: int | None) -> str:
        return self.player(reader).preferences.timezone if reader else "UTC"

    @cached_property
    def setup(self) -> Setup:
        """With the defaults filled in. Each game makes its own board."""
        return self.game.resolve(self.state.options, Random(0))

    def time_until(self, club_time: float) -> float:
        return max(0.0, club_time - self._store.meta.uptime().club_time(self.now))

    @property
    def planned_rounds(self) -> int | None:
        return self.system.planned_rounds(self.state)

    @property
    def is_in_final(self) -> bool:
        return bool(self.tables) and self.tables[-1].kind == "final"

    @cached_property
    def tables(self) -> list[Table]:
        return self.system.tables(self.state) if self.state.rounds else []

    @property
    def is_large(self) -> bool:
        return len(self.state.entrants) > _LARGEST_SHOWN_WHOLE

    def tables_for(self, reader: int | None) -> list[Table]:
        """Of a large field: the reader's own groups, the first and the final, or the leaders."""
        if not self.is_large:
            return self.tables
        if self.system.layout == "cross":
            top = self.tables[-1 if self.is_in_final else 0]
            return [each for each in self.tables if each is top or _line_of(each, reader)]
        return [
            replace(each, lines=[*each.lines[:_LEADERS_SHOWN], *_own_below_leaders(each, reader)])
            for each in self.tables
        ]

    def table_of(self, player: int) -> Table | None:
        return next((table for table in reversed(self.tables) if _line_of(table, player)), None)

    def line_of(self, player: int) -> Line | None:
        table = self.table_of(player)
        return _line_of(table, player) if table else None

    def matches_of(self, reader: int | None) -> list[Match]:
        return [match for match in self.state.current_matches() if reader in match.players]

    @cached_property
    def rounds(self) -> list[list[Match]]:
        return [[m for group in groups for m in group.matches] for groups in self.state.rounds]

    def rounds_for(self, reader: int | None) -> list[list[Match]]:
        """Of a large bracket's early rounds, only the reader's own matches."""
        return [
            [m for m in matches if 2 * len(matches) <= _LARGEST_SHOWN_WHOLE or reader in m.players]
            for matches in self.rounds
        ]

    @cached_property
    def by_round(self) -> list[dict[int, Match]]:
        """Each player's match, where a round has one for each."""
        return [{p: match for match in matches for p in match.players} for matches in self.rounds]

    @cached_property
    def kinds_of_result(self) -> set[str]:
        return {"void" if match.scores == VOID else match.how for match in self.state.matches()}

    @cached_property
    def champions(self) -> list[tuple[int, int, list[int]]]:
        """The season, number and winners of the league's finished seasons, the latest first."""
        return self._store.tournaments.champions(self.state.series, _SEASONS_SHOWN)

    @cached_property
    def next_season(self) -> Tournament | None:
        return self._store.tournaments.season(self.state.series, self.state.season + 1)


def _line_of(table: Table, player: int | None) -> Line | None:
    return next((line for line in table.lines if line.player == player), None)


def _own_below_leaders(table: Table, player: int | None) -> list[Line]:
    return [line for line in table.lines[_LEADERS_SHOWN:] if line.player == player]
