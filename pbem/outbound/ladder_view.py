"""A ladder as its players see it."""

from collections import Counter
from typing import Literal

from pbem.club.ladder import MOST_CHALLENGES, REACH
from pbem.rules.game import Game
from pbem.store.store import Store

_MOST_IN_A_MAIL = 40
_Shield = Literal["playing", "away", "closed", "busy", None]


class LadderView:
    reach, most_challenges = REACH, MOST_CHALLENGES

    def __init__(self, store: Store, game: Game, club_time: float) -> None:
        self.game, self.player, self._club_time = game, store.players.get, club_time
        self.order = store.ladders.order(game.name)
        self.running = store.ladders.running(game.name)
        self.challenging = Counter(each.challenger for each in self.running)
        self.defending = Counter(each.defender for each in self.running)

    def is_away(self, player: int) -> bool:
        return self.player(player).vacation.until > self._club_time

    def within_reach(self, player: int) -> list[int]:
        return self.order[: self.order.index(player)][-REACH:]

    def may_challenge(self, player: int) -> bool:
        return self.challenging[player] < MOST_CHALLENGES

    def shield(self, player: int, challenger: int) -> _Shield:
        """Why this player cannot be challenged now, if there is a reason."""
        if any({each.challenger, each.defender} == {player, challenger} for each in self.running):
            return "playing"
        if self.is_away(player):
            return "away"
        if self.game.name in self.player(player).preferences.unsubscribed_games:
            return "closed"
        return "busy" if self.defending[player] >= MOST_CHALLENGES else None

    def open_to(self, player: int) -> list[int]:
        """Those whom this player can challenge now."""
        above = self.within_reach(player) if self.may_challenge(player) else []
        return [other for other in above if not self.shield(other, player)]

    def places_for(self, reader: int | None) -> list[tuple[int, int]]:
        """Places and players: the top of the ladder, and those within the reader's reach."""
        near = [*self.within_reach(reader), reader] if reader and reader in self.order else []
        places = enumerate(self.order, 1)
        return [(place, p) for place, p in places if place <= _MOST_IN_A_MAIL or p in near]
