"""The ladders, and the games that are being played on them."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlite_utils import Database


class LadderGame(NamedTuple):
    board: int
    challenger: int
    defender: int


class Ladders:
    def __init__(self, db: Database) -> None:
        self._db = db

    def order(self, game: str) -> list[int]:
        """The players, the best first."""
        row = self._db.execute("SELECT players FROM ladders WHERE game = ?", (game,)).fetchone()
        return msgspec.json.decode(row[0], type=list[int]) if row else []

    def set_order(self, game: str, players: Sequence[int]) -> None:
        encoded = msgspec.json.encode(players).decode()
        self._db.execute("INSERT OR REPLACE INTO ladders VALUES (?, ?)", (game, encoded))

    def games(self) -> list[str]:
        return [game for (game,) in self._db.execute("SELECT game FROM ladders")]

    def remove(self, game: str, player: int) -> bool:
        """False if they were not on it."""
        order = self.order(game)
        self.set_order(game, [other for other in order if other != player])
        return player in order

    def running(self, game: str) -> list[LadderGame]:
        rows = self._db.execute(
            "SELECT number, first, second FROM boards"
            " WHERE on_ladder AND game = ? AND stage = 'open' ORDER BY number",
            (game,),
        )
        return [LadderGame(*row) for row in rows]
