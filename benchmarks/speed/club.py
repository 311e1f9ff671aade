"""A club of any size, written straight into a data folder."""

import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.speed.scripts import Script
from pbem.club.board import Move
from pbem.club.player import Player
from pbem.club.rating import Rating
from pbem.club.terms import Terms
from pbem.config import Config
from pbem.features.play.moves import resign_board
from pbem.features.play.turns import open_board, start_clock
from pbem.pipeline.passwords import hash_password
from pbem.pipeline.robots import REMEMBERED_FOR
from pbem.rules.catalog import game_named
from pbem.store.store import Store
from pbem.transaction import Transaction

PASSWORD = "sesame-1962"
DOMAIN = "example.net"
_BOARDS_FOR_A_PLAYER = 5
_FEWEST_PLAYERS = 60
"""Enough to fill a page of the standings."""


@dataclass(slots=True)
class Table:
    """A board as its players know it."""

    board: int
    players: tuple[str, str]
    script: Script
    played: int
    last_mail: bytes = b""
    """The newest one to the player to move."""

    @property
    def mover(self) -> str:
        return self.players[self.played % 2]

    @property
    def waiter(self) -> str:
        return self.players[1 - self.played % 2]

    @property
    def next_move(self) -> str:
        return self.script.moves[self.played]


def handle_of(address: str) -> str:
    return address.partition("@")[0]


def found_club(
    folder: Path, games: list[tuple[Script, int]], *, keen_boards: int = 0
) -> list[Table]:
    """A running board for each script and its number of moves played, as play would leave them.

    The first `keen_boards` all have the same first player, who sits at no other.
    """
    rng = Random(0)
    with closing(Store.open(folder / "data")) as store, store.transaction():
        tx = Transaction(Config(), store, time.time(), rng)
        count = max(_FEWEST_PLAYERS, len(games) // _BOARDS_FOR_A_PLAYER)
        keen, *others = _enrol(tx, count + 1)
        tables = []
        for index, (script, played) in enumerate(games):
            first, second = rng.sample(others, 2)
            seated = (keen if index < keen_boards else first, second)
            tables.append(seat(tx, seated, script, played, Terms()))
        for _ in range(sum(played for _, played in games)):
            store.counters.is_new(rng.randbytes(16), tx.now + REMEMBERED_FOR)
    return tables


def finish(folder: Path, tables: Iterable[Table]) -> None:
    with closing(Store.open(folder / "data")) as store, store.transaction():
        tx = Transaction(Config(), store, time.time(), Random(0))
        for table in tables:
            resign_board(tx, store.boards.get(table.board), 1)


def salt_passwords(folder: Path, addresses: Iterable[str]) -> None:
    """A new club's players share one hash, which the server would need to check only once."""
    with closing(Store.open(folder / "data")) as store, store.transaction():
        for player in filter(None, map(store.players.by_address, set(addresses))):
            player.password_hash = hash_password(PASSWORD)
            store.players.save(player)


def _enrol(tx: Transaction, count: int) -> Iterable[Player]:
    hashed = hash_password(PASSWORD)
    for _ in range(count):
        number = tx.store.meta.next_number("player")
        handle = f"player{number:06}"
        player = Player(number, handle, f"{handle}@{DOMAIN}", "member", tx.now)
        player.password_hash, player.welcomed = hashed, True
        tx.store.players.add(player)
        rating = Rating("twixt", number, tx.rng.gauss(1500, 150), 80, 0.06, tx.now, 5, 5)
        tx.store.ratings.put(rating)
        yield player


def seat(
    tx: Transaction, players: tuple[Player, Player], script: Script, played: int, terms: Terms
) -> Table:
    board = open_board(tx, game_named(script.game), script.setup, terms, players)
    for ply in range(played):
        move = Move(ply % 2, script.moves[ply], script.in_full[ply], tx.now)
        tx.store.boards.add_move(board, move)
    board.revision, board.turn = played, played % 2
    start_clock(tx, board)
    tx.store.boards.forget()  # or a large club would be held in memory whole
    return Table(board.number, (players[0].address or "", players[1].address or ""), script, played)
