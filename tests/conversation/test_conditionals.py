"""Conditional moves."""

import re

import pytest

from tests.conversation.club import play


def test_a_move_and_its_conditional_answer_make_one_mail(club):
    host, guest = club.game()
    host.reply("c3\nif b2 then d4 if a1 then e5\nif b3 then c2")
    host.expect("board", 'After "b2" you answer "d4", then after "a1" you answer "e5".')
    assert not re.search("d4|e5|conditional", guest.expect("board").text)
    guest.reply("b2").expect("board", "Your move", "you played b2, and host played d4")
    assert "e5" not in guest.last.text
    assert "c2" not in host.expect("board", "Waiting", 'After "a1"').text
    guest.reply("a2")
    assert "conditional" not in host.expect("board", "Your move").text
    assert club.moves() == "c3 b2 d4 a2"


def test_two_players_lines_run_on_to_the_win(club):
    host, guest = club.game("hex", "-size=3")
    host.reply("a1, if c1 then a2 if c2 then a3")
    guest.reply("c1\nif a2 then c2", guest.expect("board")).expect("result", "You lost")
    assert club.moves() == "a1 c1 a2 c2 a3"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("if c3 then d4", "c3 is already taken"),
        ("if b2 then b2", "b2 is already taken"),
        ("if b2 then d4 if z9 then a1", "z9 is off the board"),
        ("if b2 then d4 if a1", 'no answer to "a1"'),
        ("if b2 then d4\nif b2 then e5", "two different answers"),
        ("if b2 then maybe d4", "if c3 then d5"),
    ],
)
def test_lines_are_checked_when_given_and_stay_secret(club, lines, cause):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply(f"{lines}\nSee you").expect("error", cause)
    guest.expect_nothing()
    assert club.board().conditional_moves == [[], []]


def test_lines_begin_with_the_opponents_move(club):
    club.game()[0].reply("if b2 then d4").expect("error", "It is your turn")


def test_lines_are_listed_replaced_and_cleared(club):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply("if b2 then d4\nif a1 then a2").expect("info")
    host.reply("if b2 then e5").expect("info")
    assert '"d4"' not in host.reply("conditionals").expect("info", '"e5"', '"a2"').words
    host.reply("clear").expect("info", "no conditional moves")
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
    guest.reply(wide[-1], guest.expect("board")).expect("board", f"host played {answer[0]}")


def test_a_queued_move_that_has_become_illegal_is_reported(club):
    players = host, guest = club.game()
    play(players, "c3")
    host.reply("queue d4").expect("info", "any move")
    guest.reply("d4")
    host.read("board", "Your move")
    host.expect("error", "d4 is already taken")


@pytest.mark.parametrize(
    "line", ["if b2 than d4", "- if b2 then d4", "If b2 I play d4", "if b2->d4", "queue b2 d4"]
)
def test_a_botched_line_stays_secret(club, line):
    host, guest = club.game()
    host.reply(f"c3\n{line}").read("board")
    host.expect("error", "It is written like")
    assert "d4" not in guest.expect("board").text


def test_lines_that_replace_others_count_once_against_the_limit(club, monkeypatch):
    monkeypatch.setattr("pbem.features.play.conditional_moves.MOST_PLANNED_MOVES", 4)
    host, _ = club.game()
    host.reply("c3\nif b2 then d4\nif a1 then a2").expect("board")
    host.reply("if b2 then e5").expect("info", 'you answer "e5"')
    host.reply("if b3 then e5").expect("error", "at most 4")


def test_a_draw_below_a_move_is_offered_although_a_conditional_move_answers(club):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5")
    guest.reply("if c6 then f7").expect("info")
    host.reply("c6\ndraw\nLooks level").expect("board", "you offered a draw")
    guest.expect("board", "host offers a draw", "Looks level")
    assert club.moves() == "d4 f5 c6 f7"


def test_no_second_move_is_played_on_a_conditional_move_that_was_not_seen(club):
    host, guest = club.game()
    guest.reply("if c3 then b2").expect("info")
    host.reply("c3#1\nd4#3").read("board")
    host.expect("error", "a conditional move that you have not seen")
    assert club.moves() == "c3 b2"


def test_with_echo_off_the_newest_mail_still_takes_lines_after_ones_own_move(club):
    host, guest = club.game()
    board, host.proven = host.last, True
    host.write("echo off").expect("info")
    host.reply("c3", board).expect_nothing()
    host.reply("if b2 then d4", board).expect("info", 'you answer "d4"')
    host.reply("a1", board).expect("error", "not your turn")
    guest.reply("b2", guest.expect("board"))
    host.unread()
    host.reply("if a1 then a2", board).expect("error", "older mail")
    assert club.moves() == "c3 b2 d4"
