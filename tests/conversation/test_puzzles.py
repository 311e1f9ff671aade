"""Puzzles and lessons by mail."""

import re

import pytest

from pbem.config import Relay
from pbem.features.operator.admin import forget
from pbem.features.puzzles import assignments
from pbem.puzzles.puzzle import attempt_of, solution_of
from pbem.puzzles.shipped import all_lessons, lessons_of, shipped_puzzles
from tests.messages import said


def puzzle_of(mail):
    return shipped_puzzles(mail["X-PBeM-Game"])[mail["X-PBeM-Puzzle"]]


def wrong_move(puzzle):
    reply, moves = next(iter((puzzle.answers.loses or puzzle.answers.draws).items()))
    return moves.split()[0], reply


@pytest.fixture
def given(club, monkeypatch):
    """A member whose mail is not proven, and who has read the first puzzle that fits a test."""

    def give(game="hex", fits=lambda puzzle: True):
        puzzle = next(filter(fits, shipped_puzzles(game).values()))
        with monkeypatch.context() as patch:
            patch.setattr(assignments, "fitting_puzzles", lambda *_: [puzzle.id])
            ann = club.person("ann")
            ann.write(f"{game} puzzle").expect("confirm")
            ann.reply("yes").expect("puzzle", said("puzzles.verdict_on.shown"))
        return ann, puzzle

    return give


def has_two_steps(puzzle):
    return len(solution_of(puzzle).line) == 4


@pytest.mark.parametrize("game", ["twixt", "randomlinks", "hex", "y"])
def test_a_puzzle_is_defended_until_it_is_won(club, given, game):
    ann, puzzle = given(game, has_two_steps)
    first, defence, second, _ = solution_of(puzzle).line
    assert puzzle.diagram.position().diagram() in ann.last.text and b"image/png" in ann.last.raw
    assert not ann.reply(first.upper()).expect("puzzle", f'"{defence}"')["X-PBeM-Result"]
    club.restart()
    assert (
        ann.reply(second).expect("puzzle", said("puzzles.rated", before=1200))["X-PBeM-Result"]
        == "won"
    )
    assert club.store.solver_ratings.find(1, game).rating > 1200
    assert club.store.puzzles.strength(puzzle).rating < puzzle.rating
    assert club.store.ratings.of(1) == []


def test_any_winning_move_is_right_by_any_of_its_names(given):
    def second_space(puzzle):
        spaces = {names[0]: names for names in puzzle.diagram.position().spaces}
        return next((spaces[move] for move in list(puzzle.answers.wins)[1:]), ())

    ann, puzzle = given("randomlinks", lambda puzzle: len(second_space(puzzle)) > 1)
    assert ann.reply(second_space(puzzle)[-1]).expect("puzzle")["X-PBeM-Result"] != "lost"


def test_a_wrong_move_is_refuted_and_only_the_first_try_counts(club, given):
    ann, puzzle = given(fits=lambda puzzle: len(solution_of(puzzle).line) == 2)
    move, reply = wrong_move(puzzle)
    lost = ann.reply(move).expect(
        "puzzle",
        said("puzzles.verdict_on", move=move, reply=reply),
        said("puzzles.rated", before=1200),
    )
    rating = club.store.solver_ratings.find(1, "hex").rating
    assert lost["X-PBeM-Result"] == "lost" and rating < 1200
    right = solution_of(puzzle).line[0]
    ann.reply("Solution").expect("puzzle", said("puzzles.verdict_on.solution", move=right))
    assert (
        ann.reply(right).expect(
            "puzzle", said("puzzles.verdict_on.won"), said("puzzles.rated.else")
        )["X-PBeM-Result"]
        == "lost"
    )
    assert club.store.solver_ratings.find(1, "hex").rating == rating
    assert puzzle_of(ann.reply("next").expect("puzzle")) != puzzle


def test_a_hint_points_to_the_row_and_the_win_is_then_not_rated(club, given):
    ann, puzzle = given(fits=lambda puzzle: len(solution_of(puzzle).line) == 2)
    right = solution_of(puzzle).line[0]
    ann.reply("Hint").expect("puzzle", said("puzzles.verdict_on.hint", row=right[1:]))
    club.restart()
    ann.reply(right).expect("puzzle", said("puzzles.verdict_on.won"), said("puzzles.rated.else"))
    assert club.store.solver_ratings.of(1) == []


def test_giving_up_in_mid_puzzle_shows_the_move_that_was_missed(given):
    ann, puzzle = given(fits=has_two_steps)
    first, _, second, _ = solution_of(puzzle).line
    ann.reply(first).expect("puzzle")
    mail = ann.reply("solution").expect("puzzle", said("puzzles.verdict_on.solution", move=second))
    assert attempt_of(puzzle, [first]).position.diagram() in mail.text


def test_what_is_no_clear_answer_costs_nothing_and_can_be_answered(club, given):
    ann, puzzle = given(fits=has_two_steps)
    shown, (first, _, second, _) = ann.last, solution_of(puzzle).line
    ann.reply("z20").expect("error", "z20", said("puzzles.illegal"))
    ann.reply("Hm, this is hard").expect("info", said("puzzles.no_move"))
    ann.reply("rules").expect("info", "Black starts", '"hex learn"')
    ann.reply("help").expect("info", "Every move that wins is right")
    ann.reply(f"{first}\n{wrong_move(puzzle)[0]}").expect("error", said("refusals.name_the_move"))
    ann.reply(f"{wrong_move(puzzle)[0]}?").expect("confirm", said("puzzles.question"))
    ann.reply(first).expect("puzzle", said("puzzles.verdict_on.open"))
    ann.reply(second, to=shown).expect("error", said("puzzles.answered.is_stale"))
    assert ann.reply(second).expect("puzzle")["X-PBeM-Result"] == "won"


def test_a_puzzles_move_reaches_no_board_and_its_words_are_talk_there(club):
    host, guest = club.game()
    board = host.last
    host.reply("hex puzzle").expect("puzzle")
    host.reply("solution").expect("puzzle")
    host.reply(wrong_move(puzzle_of(host.last))[0]).expect("puzzle")
    assert club.moves() == ""
    host.reply("next", to=board).unread()
    guest.expect("message", "next")


@pytest.mark.parametrize("word", ["Undo", "show", "try again"])
def test_a_boards_words_in_reply_to_a_puzzle_are_about_the_puzzle(club, word):
    host, _ = club.game()
    host.reply("hex learn").expect("puzzle")
    host.reply(word).expect("puzzle", said("lessons.place", number=1))
    puzzle = puzzle_of(host.reply("hex puzzle").expect("puzzle"))
    host.reply(wrong_move(puzzle)[0]).expect("puzzle", said("puzzles.answered.lost"))
    again = host.reply(word).expect("puzzle", said("puzzles.verdict_on.shown"))
    assert puzzle.diagram.position().diagram() in again.text
    right = host.reply(solution_of(puzzle).line[0]).expect("puzzle")
    assert said("puzzles.answered.lost") not in right.words


def test_a_forwarded_puzzle_is_not_the_friends_to_answer(club, given):
    ann, puzzle = given()
    friend = club.member("friend")
    friend.reply(wrong_move(puzzle)[0], to=ann.last).expect(
        "error", said("refusals.not_your_puzzle")
    )
    assert club.store.solver_ratings.of(1) == []


def test_a_long_move_without_a_verdict_is_not_guessed_at(given):
    def own_links(puzzle):
        position = puzzle.diagram.position()
        return [a + b for a, b in position.links if a in position.pieces(puzzle.diagram.side)]

    ann, puzzle = given("twixt", lambda each: own_links(each) and "-" not in str(each.answers))
    move = f"{solution_of(puzzle).line[0]}-{own_links(puzzle)[0]}"
    assert attempt_of(puzzle, [move]).state == "unproven"
    ann.reply(move).expect("error", said("puzzles.verdict_on.unproven"))


def test_puzzles_follow_the_rating_and_never_repeat(club):
    ann = club.member("ann")
    player = club.store.players.get(1)

    def solve_all(tx):
        ratings = []
        while found := assignments.next_puzzle(tx, player, "y"):
            ratings.append(found[1].rating)
            assignments.count_result(tx, *found, won=True)
        return ratings

    ratings = club.runner.perform(solve_all)
    assert sorted(ratings) == sorted(each.rating for each in shipped_puzzles("y").values())
    assert ratings[0] < 1300 < min(ratings[8:12])
    ann.write("y puzzle").expect("error", said("refusals.no_puzzles_left.has_any", game="Y"))
    ann.write("star puzzle").expect("error", said("refusals.no_puzzles_left.else", game="Star"))


def test_the_daily_puzzle_goes_on_while_it_is_answered(club):
    ann = club.member("ann")
    ann.write("hex puzzles on").read("info", said("puzzles.daily_on"))
    club.wait(5)
    mails = ann.unread()
    assert [mail.event for mail in mails] == ["puzzle"] * 6
    ann.reply("solution").expect("puzzle")
    club.wait(12)
    *later, last = ann.unread()
    assert len(later) == 7 and said("puzzles.daily_ended.ignored") in last.words
    assert len({mail["X-PBeM-Puzzle"] for mail in mails + later}) == 13


def test_the_daily_puzzle_leaves_the_quota_to_the_boards(open_club):
    club = open_club(relay=Relay(daily_quota=12))
    host, guest = club.game()
    board = host.last
    club.wait(1.25)
    for number in range(9):
        club.person(f"other{number}", proven=True).write("help")
    host.reply("hex puzzles on")
    club.wait(0.25)
    assert "puzzle" not in [mail.event for mail in host.unread()]
    host.reply("c3", board).unread()
    guest.expect("board")
    club.wait(1.25)
    assert "puzzle" in [mail.event for mail in host.unread()]


@pytest.mark.parametrize("way", ["hex puzzles off", "unsubscribe", "header", "stop", "erase"])
def test_the_daily_puzzle_can_be_ended(club, way):
    ann = club.member("ann")
    ann.write("hex puzzles on")
    club.wait(0.25)
    daily = ann.unread()[-1]
    if way == "header":
        ann.write("", To=re.search("mailto:([^?]+)", daily["List-Unsubscribe"])[1])
    elif way == "erase":
        club.runner.perform(lambda tx: forget(tx, tx.store.players.get(1)))
        assert club.store.assignments.given_to(1, "hex") == set()
    else:
        ann.reply(way).expect("info")
    club.wait(2)
    ann.expect_nothing()
    assert club.store.daily_puzzles.find(1, "hex") is None


@pytest.mark.parametrize("game", ["twixt", "randomlinks", "hex", "y", "havannah", "star"])
def test_the_lessons_take_one_reply_each_and_end_in_a_game(club, game):
    ann = club.member("ann")
    ann.write(f"{game} learn").expect("puzzle", said("lessons.place", number=1))
    for lesson in lessons_of(game):
        assert ann.last["X-PBeM-Puzzle"] == lesson.id
        assert (
            ann.reply(lesson.right[0]).expect("puzzle", said("lessons.verdict_on.won"))[
                "X-PBeM-Result"
            ]
            == "won"
        )
    pytest.importorskip("numba")
    ann.reply("yes").expect("board", "computer1", said("terms.rating.else"))
    assert club.store.solver_ratings.of(1) == []
    ann.write(f"{game} learn").expect("puzzle", said("lessons.place", number=1))


def test_a_lesson_gives_a_hint_and_is_taken_up_where_it_was_left(club):
    ann = club.member("ann")
    ann.write("twixt learn").expect("puzzle")
    assert (
        ann.reply("d3").expect("puzzle", said("lessons.verdict_on.lost"))["X-PBeM-Result"] == "lost"
    )
    assert not ann.reply("hint").expect("puzzle", "count two holes down")["X-PBeM-Result"]
    ann.reply("a3").expect("error", "border", said("lessons.place", number=1))
    ann.reply("solution").expect(
        "puzzle", all_lessons()["twixt-link"].right[0], said("lessons.place", number=2)
    )
    ann.write("twixt learn").expect("puzzle", said("lessons.place", number=2))
