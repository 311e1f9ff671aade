"""Every shipped puzzle and lesson, replayed by the rules alone."""

from random import Random

import pytest

from pbem.config import Config
from pbem.outbound.wording import Wording
from pbem.puzzles.puzzle import attempt_of, solution_of
from pbem.puzzles.shipped import all_lessons, lessons_of, shipped_puzzles
from pbem.puzzles.twins import position_id
from pbem.rules.catalog import all_games, game_named

GAMES = ("twixt", "randomlinks", "hex", "y", "havannah")


def replay(attempt):
    """Each legal move has exactly one verdict, and each winning line ends in a won game."""
    position, answers = attempt.position, attempt.answers
    refuted = [
        (move, reply)
        for refutations in (answers.loses, answers.draws)
        for reply, moves in refutations.items()
        for move in moves.split()
    ]
    judged = [*answers.wins, *(move for move, _ in refuted)]
    assert len(judged) == len(set(judged))
    for move in set(position.legal_moves()) - set(judged):
        assert position.play(move).outcome.winner is None
    for move, reply in refuted:
        assert position.play(move).play(reply).placed == position.placed + 2
    for move in answers.wins:
        later = attempt.after(move)
        if later.state == "open":
            replay(later)
        else:
            assert later.state == "won" and later.finish
            assert later.end.outcome.winner == position.to_move


@pytest.mark.parametrize("game", GAMES)
def test_each_puzzle_replays(game):
    assert shipped_puzzles(game)
    for name, puzzle in shipped_puzzles(game).items():
        attempt = attempt_of(puzzle)
        assert name == position_id(game, puzzle.diagram.setup, attempt.position)
        assert len({move.split("-")[0].split("+")[0] for move in puzzle.answers.wins}) <= 3
        replay(attempt)
        assert solution_of(puzzle).line[0] == next(iter(puzzle.answers.wins))


def test_each_lesson_has_a_right_move_a_wrong_one_and_its_words():
    wording = Wording(Config())
    assert all(lessons_of(game.name) for game in all_games())
    for name, lesson in all_lessons().items():
        assert all(map(lesson.is_right, lesson.right))
        assert not all(map(lesson.is_right, lesson.position().legal_moves()))
        for part in ("title", "task", "hint", "moral"):
            assert wording.say("lessons.text", {"name": name, "part": part})


@pytest.mark.parametrize(
    ("game", "size", "position", "twins", "others"),
    [
        ("hex", 5, "a1 b3/c2/0", ["e5 d3/c4/0", "b3/a1 c2/1"], ["e1 d3/c2/0", "a1 b3/c2/1"]),
        ("twixt", 7, "b1 c3/a4/0", ["f1 e3/g4/0", "b7 c5/a4/0", "d1/a2 c3/1"], ["b1 c3/g4/0"]),
        ("y", 5, "a1 b1/c2/0", ["a1 a2/b3/0", "e1 d1/b2/0", "c2/a1 b1/1"], ["a1 b1/b2/0"]),
        ("havannah", 3, "a1 b1/c2/0", ["e5 d5/c4/0", "a1 a2/b3/0", "c1 d2/d3/0"], ["a1 b1/c3/0"]),
    ],
)
def test_twins_share_their_id(game, size, position, twins, others):
    setup = game_named(game).resolve({"size": size}, Random())

    def name(text):
        first, second, side = text.split("/")
        board = game_named(game).start(setup).set_up(first.split(), second.split(), side=int(side))
        return position_id(game, setup, board)

    assert {name(each) for each in twins} == {name(position)}
    assert name(position) not in {name(each) for each in others}
