"""Moves, offers and messages in replies to a board."""

import pytest

from tests.conversation.club import play
from tests.messages import said


@pytest.mark.parametrize(
    "text",
    [
        "c3",
        " C3. ",
        "move c3",
        "Play C 3",
        "ｃ３",
        "\u00a0c3\u200b",
        "*c3*",
        "c3\nc3",
        "c3#1",
        "hex move 101 c3",
        "Hi,\n\nc3\n\nI thought about b2 and d4 as well.",
        "c3\n\n-- \nb2",
        "c3\n\nSent from my iPhone",
    ],
)
def test_the_one_line_that_holds_a_move_is_played(club, text):
    host, _ = club.game()
    host.reply(text).expect("board")
    assert club.moves() == "c3"


@pytest.mark.parametrize("text", ["maybe c3, good luck", "c3?", "c-3", '"c3"'])
def test_a_move_among_words_is_asked_about(club, text):
    host, guest = club.game()
    host.reply(text).expect("confirm", "c3")
    guest.expect_nothing()
    assert club.moves() == ""
    host.reply("ok").expect("board")
    assert club.moves() == "c3"
    assert (said("words.message", player="host") in guest.expect("board").words) == ("luck" in text)


@pytest.mark.parametrize("text", ["c3\nd4", "c3 or d4", "d4\n\nc3\nif a1 then a2"])
def test_two_moves_are_settled_by_one_reply(club, text):
    host, guest = club.game()
    host.reply(text).expect("confirm", '"c3"', '"d4"')
    host.reply("yes").expect("error", said("refusals.name_the_move"))
    guest.expect_nothing()
    host.reply("d4").expect("board")
    assert club.moves() == "d4"


def test_a_question_about_a_move_can_be_answered_with_another(club):
    host, _ = club.game()
    host.reply("c3 maybe").expect("confirm")
    host.reply("yes\nd4").expect("error", said("refusals.yes_and_move"))
    host.reply("d4").expect("board")
    assert club.moves() == "d4"


def test_the_subject_of_a_reply_is_no_command(club):
    host, _ = club.game()
    host.reply("", Subject="Re: resign").expect("info", said("answers.why_no_move.else"))
    host.reply("", Subject="c3").expect("confirm", said("questions.proposal.move", move="c3"))
    assert club.moves() == "" and not club.board().is_over


def test_a_refused_move_changes_nothing_and_passes_nothing_on(club):
    host, guest = club.game("twixt", "-size=9")
    error = host.reply("a5\nMy plan is secret").expect("error", "a5 is in Black's border column")
    assert "R = Red" in error.text and error["X-PBeM-Turn"] == "yours"
    guest.reply("d4").expect("error", said("refusals.not_your_turn.else"))
    host.reply("resgin").expect("error", said("words.did_you_mean", near="resign"))
    host.reply("d4").expect("board")
    assert "secret" not in guest.expect("board").text


def test_a_reply_with_no_move_is_passed_on_and_answered(club):
    host, guest = club.game()
    host.reply("Back on Monday.").expect(
        "info", said("answers.message_went"), said("answers.nothing_played")
    )
    guest.expect("message", said("words.message", player="host"), "| Back on Monday.")
    guest.reply("ok").expect("info")
    host.expect("message", "| ok")
    host.reply("c3").expect("board")


@pytest.mark.parametrize(
    "chat",
    [
        "Hex games are fun",
        "hex tournament starts soon, I hear",
        "All games at once are too much for me",
        "Stop doing that!",
        "No idea what to do here.",
        "a . . . . 4",
        "Block that!",
        "Y not",
        "Star player",
        "Stay clear",
        "Add me on me@example.org",
        "If only I had seen b2 before d4",
    ],
)
def test_talk_that_begins_like_a_command_is_a_message(club, chat):
    host, guest = club.game()
    host.reply(f"c3\n{chat}").expect("board")
    guest.expect("board", chat)


@pytest.mark.parametrize(
    "chat", ["See you", "Drat!", "Smart", "Lost", "Blocked again", "Move on", "Never give up"]
)
def test_short_talk_is_not_taken_for_a_typo(club, chat):
    host, guest = club.game()
    host.reply(chat).expect("info", said("answers.message_went"))
    guest.expect("message", chat)


def test_a_typo_in_a_reply_is_named(club):
    host, guest = club.game()
    for typo, meant in (("swpa", "swap"), ("remach", "rematch"), ("vacaton 7", "vacation")):
        error = host.reply(typo).expect("error", said("words.did_you_mean", near=meant))
        assert said("footnotes.not_passed_on") not in error.words
    host.reply("vacation 2 or 3").expect("error", '"vacation 7"')
    guest.expect_nothing()


def test_an_error_beside_a_move_does_not_deny_the_move(club):
    host, _ = club.game()
    host.reply("c3\nhex mvoe 101\nHello").read(
        "board", said("board_events.moved.is_reader", move="c3"), said("footnotes.not_passed_on")
    )
    host.expect("error", said("answers.error.among_others"))


def test_a_resignation_among_words_is_asked_about(club):
    host, _ = club.game()
    question = host.reply("Good game, well played, I resign").expect("confirm", "Resign this game?")
    assert "Your message goes on" in question.text


def test_a_move_among_words_is_asked_about_beside_a_setting(club):
    host, guest = club.game()
    host.proven = True
    host.reply("vacation 7\nc3?").read("info", said("account.change.away_until"))
    host.expect("confirm", said("questions.proposal.move", move="c3"))
    guest.expect("info", said("board.opponent_away"))


def test_a_cell_alone_below_chat_is_not_played_unasked(club):
    host, _ = club.game()
    host.reply("chat\nI am thinking of\nc3")
    assert host.unread()[-1].event == "confirm" and club.moves() == ""
    host.reply("b2\nchat\nd4 comes next").expect(
        "board", said("board_events.moved.is_reader", move="b2")
    )


@pytest.mark.parametrize("opening", ["chat", "message host"])
@pytest.mark.parametrize("line", ["ok", "undo", "list", "resign", "stop", "if b2 than d4"])
def test_all_below_chat_or_message_is_text(club, opening, line):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5")
    host.reply("draw").expect("board")
    guest.proven = True
    guest.reply(f"{opening}\n{line}\nlet me think", guest.expect("board")).expect("info")
    host.expect("message", f"| {line} | let me think")
    assert club.board().offer.kind == "draw"


def test_chat_may_name_cells(club):
    host, guest = club.game()
    host.reply("chat\nc3 is what I would play").expect("info")
    guest.expect("message", "c3 is what I would play")
    assert club.moves() == ""


def test_a_message_loses_keys_and_commands_and_stays_text(club):
    host, guest = club.game()
    key = host.last.key
    host.reply(f"c3\nlist\nSee <b>this</b> & that\nfrom games+{key}@example.org")
    mail = guest.expect("board", "See <b>this</b> &")
    assert key.encode() not in mail.raw and "| list" not in mail.text
    assert "See &lt;b&gt;this&lt;/b&gt; &amp;" in mail.message.get_body(("html",)).get_content()


def test_a_draw_is_offered_refused_ended_by_a_move_and_agreed(club):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5")
    host.reply("draw").expect("board", said("board_events.offered.is_reader.draw"))
    host.reply("draw").expect("error", said("refusals.already_asked"))
    guest.expect("board", said("position.offer.draw", player="host"))
    guest.reply("no").expect("board")
    host.expect("board", said("board_events.rejected.draw"))

    host.reply("draw").expect("board")
    offer = guest.expect("board")
    play(players, "c6")
    guest.reply("yes", offer).expect("error", said("refusals.stale"))
    guest.reply("accept").expect("error", said("refusals.no_offer.else"))

    guest.reply("e7\ndraw").expect("board")
    host.expect(
        "board",
        said("board_events.moved", player="guest", move="e7"),
        said("position.offer.draw", player="guest"),
    )
    host.reply("sure")
    assert [
        each.expect("result", said("board.opening.is_drawn"))["X-PBeM-Result"] for each in players
    ] == ["draw"] * 2


@pytest.mark.parametrize("game", ["randomlinks", "hex", "y"])
def test_some_games_cannot_be_drawn(club, game):
    host, _ = club.game(game)
    host.reply("draw").expect("error", said("refusals.no_draws"))


def test_undo_returns_to_before_the_askers_last_move(club):
    players = host, guest = club.game()
    host.reply("undo").expect("error", said("refusals.nothing_to_undo"))
    play(players, "c3 b2 d4")
    before = guest.last
    play(players, "a1")
    host.reply("undo").expect("board")
    guest.expect("board", said("position.offer.else"))
    guest.reply("yes").expect("board", said("board_events.undone", moves='"d4" and "a1"'))
    assert host.expect("board")["X-PBeM-Moves"] == "2"
    play(players, "d4")
    guest.reply("e5", before).expect("error", said("refusals.stale"))
    assert club.moves() == "c3 b2 d4"


def test_a_yes_answers_only_the_offer_in_the_mail_replied_to(club):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5")
    plain = guest.last
    host.reply("undo").expect("board")
    undo = guest.expect("board")
    host.reply("draw").expect("board")
    guest.expect("board")
    guest.reply("yes", undo).expect("error", said("refusals.other_offer"))
    guest.reply("yes", plain).expect("info")
    assert club.moves() == "d4 f5" and not club.board().is_over


def test_an_ok_to_a_preview_accepts_no_offer(club):
    players = host, guest = club.game("twixt", "-size=9")
    play(players, "d4 f5 c6")
    host.reply("draw")
    guest.expect("board", said("position.offer.draw"))
    guest.reply("preview e7 b2").expect("info")
    guest.reply("ok").expect("info", said("position.offer.draw"))
    assert not club.board().is_over


def test_a_preview_plays_nothing_until_its_yes(club):
    host, guest = club.game()
    host.reply("preview c3 d4").expect("info", '"c3" and "d4"', "[O]")
    host.reply("preview c3").expect("info", "[X]")
    guest.expect_nothing()
    host.reply("yes").expect("board")
    assert club.moves() == "c3"


def test_show_gives_the_board_now_or_earlier(club):
    players = host, _ = club.game()
    play(players, "c3 swap b2 d4")
    host.reply("show").expect("board", "1.c3 (swap) 2.b2 3.d4")
    host.reply("hex show 101#9").expect("error", said("refusals.no_such_move", count=3))
    assert (
        "[O]"
        in host.reply("hex show 101#2").expect("info", said("previews.earlier", number=2)).text
    )
    host.reply("a1").expect("confirm")


def test_a_blocked_link_comes_with_the_long_move_that_mends_it(club):
    players = host, guest = club.game("twixt", "-size=12")
    play(players, "d5 k2 e7 k4 d6 k6 f5")
    assert '"f5-d5e7"' in host.last.words and '"-d5e7+d6f5"' in host.last.words
    assert "d5e7" not in guest.last.text
    play(players, "k8 h9-d5e7+d6f5")
    assert ("d6", "f5") in club.board().position.links


def test_echo_off_drops_the_mail_for_ones_own_move(club):
    host, guest = club.game("hex", "-size=2")
    host.reply("echo off").expect("confirm")
    host.reply("yes").expect("info", said("account.settings", echo="off"))
    host.reply("a1", host.inbox[2]).expect_nothing()
    guest.expect("board")
    guest.reply("b1")
    host.expect("board")
    host.reply("a2").expect("result")


def test_a_finished_board_takes_no_move_but_a_message_and_a_rematch(club):
    players = host, guest = club.game("randomlinks", "-size=7")
    host.reply("rematch").expect("error", said("refusals.rematch_too_early"))
    play(players, "d4 a1 resign")
    result = guest.last
    guest.reply("b2").expect("error", said("refusals.game_over.else"))
    guest.reply("Well played").expect("info")
    host.expect("message", "Well played")
    host.reply("rematch").expect("board")
    assert guest.expect("board")["Subject"] == "Random Links Board 102: guest vs host"
    assert club.board(102).setup == club.board(101).setup
    guest.reply("rematch", result).expect("error", said("refusals.rematch_is_open"))


def test_no_message_is_promised_where_the_computer_is_the_opponent(club):
    host = club.member("host")
    host.write("hex challenge computer").expect("board")
    question = host.reply("Good game, well played, I resign").expect("confirm", "Resign this")
    assert "Your message goes on" not in question.text
