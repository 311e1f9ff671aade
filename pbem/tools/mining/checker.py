"""Proving stored puzzles and lessons again, with a solver that has not seen them."""

from collections.abc import Iterator
from typing import cast

from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Answers, Puzzle
from pbem.rules.turns import TurnPosition
from pbem.tools.mining.examiner import Examiner, NoPuzzle


def puzzle_faults(puzzle: Puzzle, examiner: Examiner) -> Iterator[str]:
    return _faults(cast(TurnPosition, puzzle.diagram.position()), puzzle.answers, examiner, "")


def _faults(
    position: TurnPosition, answers: Answers, examiner: Examiner, line: str
) -> Iterator[str]:
    prove, mover, nodes = examiner.solver.prove, position.to_move, examiner.nodes
    judged = set(answers.wins)
    for refutations in (answers.loses, answers.draws):
        for reply, moves in refutations.items():
            for move in moves.split():
                judged.add(move)
                refuted = position.play(move).play(reply)
                if not prove(refuted, 1 - mover, nodes, draw_suffices=refutations is answers.draws):
                    yield f"{line}{move} is not proven to be refuted by {reply}"
    for move in set(position.legal_moves()) - judged:
        if position.play(move).outcome is None:
            yield f"{line}{move} has no verdict"
    for move, win in answers.wins.items():
        after = position.play(move)
        if not prove(after, mover, nodes):
            yield f"{line}{move} is not proven to win"
        if win.then:
            later = f"{line}{move} {win.defence} "
            yield from _faults(after.play(win.defence), win.then, examiner, later)


def lesson_faults(lesson: Lesson, examiner: Examiner) -> Iterator[str]:
    position = cast(TurnPosition, lesson.position())
    yield from (f"{move} is not right" for move in lesson.right if not lesson.is_right(move))
    for move in examiner.moves(position) if lesson.goal == "force" else ():
        try:
            if (examiner.verdict(position, move).result == "wins") != lesson.is_right(move):
                yield f"the solver and the lesson differ on {move}"
        except NoPuzzle as fault:
            yield str(fault)
