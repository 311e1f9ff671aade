"""A puzzle with its proven answers, and judging a move by them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import msgspec

from pbem.rules.catalog import game_named
from pbem.rules.game import Game, Position


class Win(msgspec.Struct, omit_defaults=True):
    """What follows a winning move. Lists of moves are parted by spaces."""

    defence: str
    then: "Answers | None" = None
    """None once the win is plain."""
    finish: str = ""
    """For a plain win: one way to the end of the game."""


class Answers(msgspec.Struct, omit_defaults=True):
    """The proven verdict on each move of one position."""

    wins: dict[str, Win]
    loses: dict[str, str] = {}
    """For each refutation, the moves that it beats."""
    draws: dict[str, str] = {}
    """Likewise, where the refutation is only proven to stop the win."""


class Diagram(msgspec.Struct, omit_defaults=True, kw_only=True):
    """A position as its pieces."""

    game: str
    setup: dict[str, str | int | bool]
    first: str = ""
    second: str = ""
    links: str = ""
    """As `d1:e3 c4:e5`."""
    side: int = 0

    @property
    def rules(self) -> Game:
        return game_named(self.game)

    def position(self) -> Position:
        ends = (link.partition(":")[::2] for link in self.links.split())
        empty = self.rules.start(self.setup)
        return empty.set_up(self.first.split(), self.second.split(), side=self.side, links=[*ends])


class Puzzle(msgspec.Struct):
    """One line of a puzzle file. The side to move wins."""

    id: str
    rating: int
    """Where its rating starts."""
    diagram: Diagram
    answers: Answers


@dataclass(frozen=True)
class Attempt:
    """Where a player's moves have led."""

    state: Literal["open", "won", "lost", "unproven"]
    """`unproven`: the last move changes links in a way that has no verdict, and was not played."""
    position: Position
    answers: Answers
    """For an open attempt those of its position, and otherwise those before the last move."""
    line: tuple[str, ...] = ()
    """Both sides' moves."""
    finish: tuple[str, ...] = ()
    may_draw: bool = False
    """The refutation stops the win, but is not proven to win itself."""

    def after(self, move: str) -> "Attempt":
        """Raises IllegalMove."""
        answers, reached = self.answers, self.position.play(move)
        line = (*self.line, reached.last_move)
        if reached.outcome:
            is_won = reached.outcome.winner == self.position.to_move
            return Attempt("won" if is_won else "lost", reached, answers, line, may_draw=not is_won)
        if known := self._same_as(reached, answers.wins):
            win = answers.wins[known]
            defended, line = reached.play(win.defence), (*line, win.defence)
            if win.then:
                return Attempt("open", defended, win.then, line)
            return Attempt("won", defended, answers, line, tuple(win.finish.split()))
        for refutations in (answers.loses, answers.draws):
            for reply, moves in refutations.items():
                if self._same_as(reached, moves.split()):
                    refuted, may_draw = reached.play(reply), refutations is answers.draws
                    return Attempt("lost", refuted, answers, (*line, reply), may_draw=may_draw)
        return Attempt("unproven", self.position, answers, self.line)

    def _same_as(self, reached: Position, moves: Iterable[str]) -> str | None:
        """Two spellings may lead to one position, as a space has a name for each square."""
        new = set(reached.pieces(self.side)) - set(self.position.pieces(self.side))
        alike = (move for move in moves if move.startswith(tuple(new)))
        return next((move for move in alike if self.position.play(move) == reached), None)

    @property
    def end(self) -> Position:
        """The position after `finish`."""
        return self.played(self.finish)

    def played(self, moves: Iterable[str]) -> Position:
        return reduce(lambda position, move: position.play(move), moves, self.position)

    @property
    def side(self) -> int:
        return self.position.side_of(self.position.to_move)


def attempt_of(puzzle: Puzzle, moves: Sequence[str] = ()) -> Attempt:
    """Play the player's own moves, up to the first that ends the puzzle. Raises IllegalMove."""
    attempt = Attempt("open", puzzle.diagram.position(), puzzle.answers)
    for move in moves:
        if attempt.state == "open":
            attempt = attempt.after(move)
    return attempt


def solution_of(puzzle: Puzzle, moves: Sequence[str] = ()) -> Attempt:
    """The won attempt that keeps as many of these moves as were right."""
    attempt = attempt_of(puzzle)
    for move in moves:
        if attempt.state == "open" and (later := attempt.after(move)).state in ("open", "won"):
            attempt = later
    while attempt.state == "open":
        attempt = attempt.after(next(iter(attempt.answers.wins)))
    return attempt
