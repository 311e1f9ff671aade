"""What one answer to a puzzle or a lesson leads to. Mail and the site both show this."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Attempt, Puzzle, attempt_of, solution_of
from pbem.rules.game import IllegalMove, Position

HINT, SOLUTION = "hint", "solution"
"""An answer is one of these, or a move, or empty to see the position."""


@dataclass(frozen=True)
class Verdict:
    kind: Literal["shown", "hint", "solution", "illegal", "unproven", "open", "won", "lost"]
    before: Attempt
    attempt: Attempt
    reason: IllegalMove | None = None

    @property
    def played(self) -> tuple[str, ...]:
        """The answer and its defence, or the rest of the solution."""
        return self.attempt.line[len(self.before.line) :]

    @property
    def right_moves(self) -> list[str]:
        """A wrong move is not kept, so that the player may try another in its place."""
        return list((self.attempt if self.kind in ("open", "won") else self.before).line[::2])

    @property
    def ends_the_try(self) -> bool:
        return self.kind in ("won", "lost", "solution")

    @property
    def hinted_row(self) -> str:
        return _row_of(next(iter(self.before.answers.wins)))

    @property
    def hinted_cells(self) -> list[str]:
        moves = self.before.position.legal_moves() if self.kind == "hint" else []
        return [move for move in moves if _row_of(move) == self.hinted_row]


def judge_puzzle(puzzle: Puzzle, moves: Sequence[str], answer: str) -> Verdict:
    """`moves` are the player's earlier ones. Raises IllegalMove for one of those."""
    before = attempt_of(puzzle, moves)
    if before.state != "open":
        return Verdict("solution", attempt_of(puzzle), solution_of(puzzle, moves))
    if answer == SOLUTION:
        return Verdict("solution", before, solution_of(puzzle, moves))
    if answer in ("", HINT):
        return Verdict("hint" if answer else "shown", before, before)
    try:
        attempt = before.after(answer)
    except IllegalMove as reason:
        return Verdict("illegal", before, before, reason)
    return Verdict(attempt.state, before, attempt)


@dataclass(frozen=True)
class LessonVerdict:
    kind: Literal["shown", "hint", "solution", "illegal", "won", "lost"]
    position: Position
    """After the move that completes the lesson, or else as the lesson begins."""
    reason: IllegalMove | None = None

    @property
    def is_done(self) -> bool:
        return self.kind in ("won", "solution")


def judge_lesson(lesson: Lesson, answer: str) -> LessonVerdict:
    position = lesson.position()
    if answer == SOLUTION:
        return LessonVerdict("solution", position.play(lesson.right[0]))
    if answer in ("", HINT):
        return LessonVerdict("hint" if answer else "shown", position)
    try:
        is_right = lesson.is_right(answer)
    except IllegalMove as reason:
        return LessonVerdict("illegal", position, reason)
    return (
        LessonVerdict("won", position.play(answer)) if is_right else LessonVerdict("lost", position)
    )


def _row_of(move: str) -> str:
    return "".join(re.findall("[0-9]+", move)[:1])
