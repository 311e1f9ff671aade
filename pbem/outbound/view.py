"""A board as one reader is to see it."""

from functools import cached_property
from typing import NamedTuple

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.outbound.last_result import LastResultCache
from pbem.outbound.open_seeks import seeks_in
from pbem.rules.game import Position
from pbem.store.seeks import Seek
from pbem.store.store import Store

RECENT_MOVES = 24

_diagram_of = LastResultCache(lambda position: position.diagram())


class Seat(NamedTuple):
    number: int
    player: Player
    handle: str
    side: str


class BoardView:
    """What the templates may show of a board to a player, a spectator or anyone (None)."""

    def __init__(
        self,
        store: Store,
        board: Board,
        reader: Player | None,
        now: float,
        *,
        position: Position | None = None,
        all_moves: bool = False,
    ) -> None:
        self._store, self._now, self._other_position = store, now, position
        self.board = board
        self.game = board.rules
        self.seat = board.seat_of(reader.number) if reader else None
        self.timezone = reader.preferences.timezone if reader else "UTC"
        self.players = [store.players.get(number) for number in board.players]
        self.is_current = position is None
        self.your_turn = board.stage == "open" and self.seat == board.turn
        self.is_invited = board.stage == "invited" and self.seat == 1 - board.challenger
        self.result = board.result_for(self.seat)
        self.hidden_moves = 0 if all_moves else max(0, len(board.moves) - RECENT_MOVES)

    @property
    def position(self) -> Position:
        return self._other_position or self.board.position

    @cached_property
    def seats(self) -> list[Seat]:
        sides = map(self.position.side_of, (0, 1))
        return [
            Seat(index, player, player.handle, self.game.sides[side])
            for index, (player, side) in enumerate(zip(self.players, sides, strict=True))
        ]

    def is_reader(self, seat: int) -> bool:
        """Whoever plays both sides is told of each by its colour."""
        return seat == self.seat and not self.board.is_solo

    @property
    def diagram(self) -> str:
        return _diagram_of(self.position)

    @property
    def is_worth_showing(self) -> bool:
        """An empty board is shown only to those who may yet play on it, or watch it."""
        board = self.board
        return bool(board.moves) or board.stage == "open" or self.is_invited

    @property
    def picture_name(self) -> str:
        return f"board-{self.board.number}"

    @property
    def numbered_moves(self) -> list[str]:
        """As `12.f6`: with a space, the end of a wrapped line could read as a move."""
        board, hidden = self.board, self.hidden_moves
        swapped = board.was_swapped
        return [
            "(swap)" if text == "swap" else f"{index + (not swapped or index == 0)}.{text}"
            for index, (_, text, _, _) in enumerate(board.moves[hidden:], hidden)
        ]

    @property
    def open_seeks(self) -> list[tuple[str, Seek]]:
        return seeks_in(self._store, [self.game.name], self.board.players[self.seat or 0])

    @property
    def has_nobody_to_write_to(self) -> bool:
        return self.board.is_solo or any(player.is_computer for player in self.players)

    @property
    def has_moved(self) -> bool:
        return self.seat is not None and len(self.board.moves) > self.seat

    @cached_property
    def _club_time(self) -> float:
        return self._store.meta.uptime().club_time(self._now)

    def time_left(self, seat: int) -> float | None:
        clock = self.board.clock
        if clock is None or self.players[seat].is_computer:
            return None
        return clock.left(seat, self._club_time) if seat == self.board.turn else clock.banks[seat]

    @property
    def deadline(self) -> float | None:
        """For the player to move, in real time. An outage or a slow relay only puts it off."""
        left = self.time_left(self.board.turn)
        if left is None or self.board.stage != "open" or not self.board.is_timed:
            return None
        away = self.players[self.board.turn].vacation.until - self._club_time
        return self._now + (0 if self.board.terms.is_live else max(0.0, away)) + left
