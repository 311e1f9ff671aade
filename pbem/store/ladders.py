"""The ladders, and the games that are being played on them."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from pbem.club.ladder import place_at_stake
from pbem.store.rows import Queries, as_json


class LadderGame(NamedTuple):
    board: int
    challenger: int
    defender: int


class Ladders(Queries):
    def order(self, game: str) -> list[int]:
        """The players, the best first."""
        return [each for each in self.places(game) if each > 0]

    def places(self, game: str) -> list[int]:
        """The order, with a `place_at_stake` for each game whose defender has left."""
        row = self._run("SELECT players FROM ladders WHERE game = ?", [game]).fetchone()
        return msgspec.json.decode(row[0], type=list[int]) if row else []

    def set_places(self, game: str, places: Sequence[int]) -> None:
        self._run("INSERT OR REPLACE INTO ladders VALUES (?, ?)", [game, as_json(places)])

    def games(self) -> list[str]:
        return self._column("SELECT game FROM ladders")

    def remove(self, game: str, player: int) -> bool:
        """False if they were not on it."""
        if player not in (places := self.places(game)):
            return False
        # A game that has just ended has no ladder_places until it has moved the ladder.
        defended = self._run(
            "SELECT number FROM boards WHERE on_ladder AND game = ? AND second = ?"
            " AND ladder_places = '{}' ORDER BY number",
            [game, player],
        )
        at_stake, index = [place_at_stake(board) for (board,) in defended], places.index(player)
        places[index : index + 1] = [each for each in at_stake if each not in places]
        self.set_places(game, places)
        return True

    def running(self, game: str) -> list[LadderGame]:
        rows = self._run(
            "SELECT number, first, second FROM boards"
            " WHERE on_ladder AND game = ? AND stage = 'open' ORDER BY number",
            [game],
        )
        return [LadderGame(*row) for row in rows]
