"""A tournament as its followers see it."""

from functools import cached_property

from pbem.club.tournament import Group, Line, Tournament, cross_table
from pbem.rules.catalog import game_named
from pbem.store.store import Store


def table_of(store: Store, tournament: Tournament, group: Group) -> list[Line]:
    """To withdraw from the final costs nobody the place in their group that took them there."""
    last = tournament.groups[-1]
    went_on = last.players if last.is_final and not group.is_final else ()
    withdrawn = [player for player in tournament.withdrawn if player not in went_on]
    return cross_table(group, map(store.boards.get, group.boards), withdrawn)


class TournamentView:
    def __init__(self, store: Store, tournament: Tournament, now: float) -> None:
        self._store, self._now = store, now
        self.state = tournament
        self.game = game_named(tournament.game)

    def handle(self, player: int) -> str:
        return self._store.players.get(player).handle

    @property
    def variant(self) -> str:
        options = self.state.options.items()
        words = (name if value is True else f"{name}={value}" for name, value in options)
        return " ".join(words) or "the usual board"

    @property
    def time_to_start(self) -> float:
        return max(0.0, self.state.starts_at - self._store.meta.uptime().club_time(self._now))

    @cached_property
    def tables(self) -> list[tuple[Group, list[Line]]]:
        return [(group, table_of(self._store, self.state, group)) for group in self.state.groups]
