"""The review of a finished game: the engine's judgement of each position, and its mistakes."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from pbem.club.board import Board
from pbem.rules.catalog import game_named
from pbem.rules.game import Game, Position, Setup
from pbem.rules.notation import SWAP
from pbem.rules.records.mirror import mirrored_move, mirrored_setup

MOST_MISTAKES = 3
MOST_MOVES_NAMED = 5
_LEAST_LOSS = 0.12
"""A smaller fall of the chance is within the error of two estimates."""


@dataclass
class Judgement:
    """One position, for the player to move."""

    chance: float
    """To win, with a draw as a half."""
    is_proven: bool = False
    moves: dict[str, float] = field(default_factory=dict)
    """The best moves with their chances, best first."""
    winning: list[str] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)
    """Moves that are proven to win, and proven not to."""

    @property
    def best(self) -> str | None:
        liked = [move for move in self.moves if move not in self.failing]
        proven = [move for move in liked if move in self.winning] + self.winning
        return next(iter(proven or liked or self.moves), None)

    @property
    def ranked(self) -> list[tuple[str, float]]:
        """The best moves with their chances. A proof overrules an estimate."""
        estimates = {move: min(chance, self.chance) for move, chance in self.moves.items()}
        chances = estimates | dict.fromkeys(self.winning, 1.0)
        return sorted(chances.items(), key=lambda each: -each[1])[:MOST_MOVES_NAMED]


@dataclass(frozen=True)
class Mistake:
    number: int
    """As the moves are numbered in a mail, where a swap has no number."""
    index: int
    """Of the position in which it was made."""
    before: float
    after: float
    is_proven: bool


@dataclass
class Review:
    """It names no player, so it serves everyone who asks about this game."""

    id: str
    game: str
    setup: dict[str, str | int | bool]
    moves: list[str]
    is_mirrored: bool = False
    """The record that was sent has columns for rows, which its kind of swap brought about."""
    judgements: list[Judgement] = field(default_factory=list)
    """One for each position. Empty until the review is made."""

    @classmethod
    def of(cls, game: str, setup: Setup, moves: list[str], is_mirrored: bool = False) -> "Review":
        whole = repr((game, sorted(setup.items()), moves, is_mirrored)).encode()
        return cls(hashlib.sha256(whole).hexdigest()[:20], game, dict(setup), moves, is_mirrored)

    @property
    def rules(self) -> Game:
        return game_named(self.game)

    @cached_property
    def positions(self) -> list[Position]:
        """Raises IllegalMove."""
        positions = [self.rules.start(self.setup)]
        for move in self.moves:
            positions.append(positions[-1].play(move))
        return positions

    def chance(self, index: int, person: int) -> float:
        chance = self.judgements[index].chance
        return chance if self.positions[index].to_move == person else 1 - chance

    def move_number(self, index: int) -> int:
        """Of the move that is made in this position."""
        return index + 1 - (index > 1 and self.moves[1] == SWAP)

    def mistakes(self) -> list[Mistake]:
        """The worst first. Of equal ones, the later one decided the game."""
        found = []
        for index, move in enumerate(self.moves):
            before, after = self.judgements[index : index + 2]
            left = self.chance(index + 1, self.positions[index].to_move)
            if before.chance - left >= _LEAST_LOSS and not self._is_best(index, move):
                is_proven = before.is_proven and after.is_proven
                found.append(
                    Mistake(self.move_number(index), index, before.chance, left, is_proven)
                )
        found.sort(key=lambda each: (each.before - each.after, each.index), reverse=True)
        return found[:MOST_MISTAKES]

    def _is_best(self, index: int, move: str) -> bool:
        """A first move that can be swapped has no best one: it is judged by how even it is."""
        best = self.judgements[index].best
        if best is None:
            return not self.positions[index + 1].can_swap
        return self.positions[index].play(best) == self.positions[index + 1]

    def shown(self, index: int) -> Position:
        """A position as its players saw it."""
        if index == 0 or not self._is_mirrored_at(index):
            return self.positions[index]
        before, move = self.positions[index - 1], self.moves[index - 1]
        if move == SWAP:
            return self._mirrored(self.positions[index])
        return self._mirrored(before).play(mirrored_move(move))

    def shown_move(self, index: int, move: str) -> str:
        """A move in this position, as its players would have written it, or the reverse."""
        return mirrored_move(move) if self._is_mirrored_at(index) else move

    def side_name(self, index: int) -> str:
        """Of the side that is to move in this position, as its players knew it."""
        position = self.positions[index]
        return self.rules.sides[position.side_of(position.to_move) ^ self._is_mirrored_at(index)]

    def _is_mirrored_at(self, index: int) -> bool:
        return self.is_mirrored and (index > 1 or self.moves[1:2] != [SWAP])

    def _mirrored(self, position: Position) -> Position:
        first, second = (map(mirrored_move, position.pieces(side)) for side in (1, 0))
        links = [(mirrored_move(one), mirrored_move(other)) for one, other in position.links]
        empty = self.rules.start(mirrored_setup(self.setup))
        return empty.set_up(first, second, side=1 - position.side_of(position.to_move), links=links)


@dataclass
class Analysis:
    """A player's question about the position after `at` turns of a board and the `tried` moves."""

    number: int
    player: int
    board: int
    at: int
    tried: list[str]
    by_mail: bool
    judgement: Judgement | None = None

    def line(self, board: Board) -> Review:
        played = [move.text for move in board.moves[: self.at]]
        return Review.of(board.game, board.setup, played + self.tried)
