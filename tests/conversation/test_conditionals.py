"""Conditional moves."""

import re

import pytest

from tests.conversation.club import play
from tests.messages import said


def test_a_move_and_its_conditional_answer_make_one_mail(club):
    host, guest = club.game()
    host.reply("c3\nif b2 then d4 if a1 then e5\nif b3 then c2")
    host.expect(
        "board",
        said("position.plans.first", theirs="b2", own="d4"),
        said("position.plans.else", theirs="a1", own="e5"),
    )
    assert not re.search("d4|e5|conditional", guest.expect("board").text)
    guest.reply("b2").expect(
        "board",
        said("board.opening.your_turn"),
        said("board_events.moved.is_reader", move="b2"),
        said("board_events.moved", player="host", move="d4"),
    )
    assert "e5" not in guest.last.text
    assert (
        "c2"
        not in host.expect(
            "board", said("board.opening.is_over"), said("position.plans.first", theirs="a1")
        ).text
    )
    guest.reply("a2")
    assert said("position.plans") not in host.expect("board", said("board.opening.your_turn")).words
    assert club.moves() == "c3 b2 d4 a2"


def test_two_players_lines_run_on_to_the_win(club):
    host, guest = club.game("hex", "-size=3")
    host.reply("a1, if c1 then a2 if c2 then a3")
    guest.reply("c1\nif a2 then c2", guest.expect("board")).expect(
        "result", said("board.opening.else")
    )
    assert club.moves() == "a1 c1 a2 c2 a3"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("if c3 then d4", "c3 is already taken"),
        ("if b2 then b2", "b2 is already taken"),
        ("if b2 then d4 if z9 then a1", "z9 is off the board"),
        ("if b2 then d4 if a1", said("refusals.plan_lacks_reply", move="a1")),
        ("if b2 then d4\nif b2 then e5", said("refusals.plans_disagree", move="b2")),
    ],
)
def test_lines_are_checked_when_given_and_stay_secret(club, lines, cause):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply(f"{lines}\nSee you").expect("error", cause)
    guest.expect_nothing()
    assert club.board().conditional_moves == [[], []]


def test_lines_begin_with_the_opponents_move(club):
    club.game()[0].reply("if b2 then d4").expect("error", said("refusals.plan_on_own_turn.else"))


def test_lines_are_listed_replaced_and_cleared(club):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply("if b2 then d4\nif a1 then a2").expect("info")
    host.reply("if b2 then e5").expect("info")
    assert '"d4"' not in host.reply("conditionals").expect("info", '"e5"', '"a2"').words
    host.reply("clear").expect("info", said("conditional_moves.plans.else"))
    guest.expect_nothing()
    play(players, "b2")
    assert club.moves() == "c3 b2"


def test_an_undo_clears_them(club):
    players = host, guest = club.game()
    play(players, "c3 b2 d4")
    host.reply("if a1 then a2\nundo")
    guest.reply("yes", guest.expect("board"))
    host.unread(), guest.unread()
    play(players, "d4 a1")
    assert club.moves() == "c3 b2 d4 a1"


def test_only_the_exact_position_counts(club):
    players = host, _ = club.game("twixt", "-size=9")
    play(players, "c3 d5 g3")
    host.reply("if f6 then g7").expect("info")
    play(players, "f6-d5f6")
    assert len(club.board().moves) == 4


def test_any_square_of_a_foreseen_space_counts(club):
    host, guest = club.game("randomlinks", "-size=7 -seed=1")
    wide, first, answer = sorted(club.board().position.spaces, key=len, reverse=True)[:3]
    host.reply(f"{first[0]}\nif {wide[0]} then {answer[0]}")
    guest.reply(wide[-1], guest.expect("board")).expect(
        "board", said("board_events.moved", player="host", move=answer[0])
    )


def test_a_queued_move_that_has_become_illegal_is_reported(club):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply("queue d4").expect("info", said("position.plans.*", own="d4"))
    guest.reply("d4")
    host.read("board", said("board.opening.your_turn"))
    host.expect("error", "d4 is already taken")


@pytest.mark.parametrize(
    "line",
    [
        *("if b2 than d4", "- if b2 then d4", "If b2 I play d4", "if b2->d4"),
        *("if b2 then maybe d4", "wenn b2 dann d4", "and if you answer b2 then I play d4"),
    ],
)
def test_a_line_in_other_words_is_stored_at_the_latest_after_a_yes(club, line):
    host, guest = club.game()
    host.reply(f"c3\n{line}").read("board")
    assert "d4" not in guest.expect("board").text
    if host.unread():
        assert host.last["X-PBeM-Asks"] == "if"
        host.reply("yes")
    guest.reply("b2")
    assert club.moves() == "c3 b2 d4"


def test_a_botched_line_stays_secret(club):
    host, guest = club.game()
    host.reply("c3\nqueue b2 d4").read("board")
    host.expect("error", said("words.example"))
    assert "d4" not in guest.expect("board").text


def test_lines_that_replace_others_count_once_against_the_limit(club, monkeypatch):
    monkeypatch.setattr("pbem.features.play.conditional_moves.MOST_PLANNED_MOVES", 4)
    host, _ = club.game()
    host.reply("c3\nif b2 then d4\nif a1 then a2").expect("board")
    host.reply("if b2 then e5").expect("info", said("position.plans", own="e5"))
    host.reply("if b3 then e5").expect("error", said("refusals.too_many_plans", limit=4))


def test_a_draw_below_a_move_is_offered_although_a_conditional_move_answers(club):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5")
    guest.reply("if c6 then f7").expect("info")
    host.reply("c6\ndraw\nLooks level").expect("board", said("board_events.offered.is_reader.draw"))
    guest.expect("board", said("position.offer.draw", player="host"), "Looks level")
    assert club.moves() == "d4 f5 c6 f7"


def test_no_second_move_is_played_on_a_conditional_move_that_was_not_seen(club):
    host, guest = club.game()
    guest.reply("if c3 then b2").expect("info")
    host.reply("c3#1\nd4#3").read("board")
    host.expect("error", said("refusals.answered_meanwhile"))
    assert club.moves() == "c3 b2"


def test_with_echo_off_the_newest_mail_still_takes_lines_after_ones_own_move(club):
    host, guest = club.game()
    board, host.proven = host.last, True
    host.write("echo off").expect("info")
    host.reply("c3", board).expect_nothing()
    host.reply("if b2 then d4", board).expect("info", said("position.plans", own="d4"))
    host.reply("a1", board).expect("error", said("refusals.not_your_turn.else"))
    guest.reply("b2", guest.expect("board"))
    host.unread()
    host.reply("if a1 then a2", board).expect("error", said("refusals.stale"))
    assert club.moves() == "c3 b2 d4"
