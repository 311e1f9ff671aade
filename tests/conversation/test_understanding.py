"""People's own words: what is played, what is asked about, and what the opponent sees."""

import re

import pytest

from tests.conversation.club import heard
from tests.messages import said


def invite(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org -size=5").expect("info")
    guest.expect("invite")
    return host, guest


@pytest.mark.parametrize(
    "text", ["ok my move is 3C", "column C row 3", "Row 3, column c.", "I'll play c 3"]
)
def test_an_oddly_written_move_is_asked_about_and_is_no_message(club, text):
    host, guest = club.game()
    host.reply(text).expect("confirm", said("questions.proposal.move", move="c3"))
    assert (
        said("footnotes.not_passed_on")
        not in host.reply("Yes, that one. Thanks!").expect("board").words
    )
    assert club.moves() == "c3" and heard(guest.expect("board")) == []


@pytest.mark.parametrize("answer", ["the right one", "right one", "one right"])
def test_a_direction_is_no_yes(club, answer):
    host, _ = club.game()
    host.reply("I'll play c 3").expect("confirm", said("questions.proposal.move", move="c3"))
    host.reply(answer)
    assert club.moves() == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(("c3 - your turn", []), ("3. C3", []), ("c3 please", []), ("С3", [])),
        *(("I'll go with c3", []), ("ich ziehe C3", []), ("ｃ３でお願いします", [])),
        *(("Hola, juego c3", []), ("Je joue en c3.", []), ("Gram c3", []), ("我下c3", [])),
        ("Happy new year! c3 :)", ["Happy new year!"]),
        ("I'll go with c3. How is the baby?", ["How is the baby?"]),
    ],
)
def test_a_move_that_is_said_outright_is_played_at_once(club, text, message):
    host, guest = club.game()
    host.reply(text).expect("board")
    assert (club.moves(), heard(guest.expect("board"))) == ("c3", message)


@pytest.mark.parametrize(
    "text",
    ["Why not c3?", "I was afraid of c3", "Flat B2", "Ich hatte c3 befürchtet", "c3が怖かった"],
)
def test_a_cell_that_is_only_talked_about_is_a_message(club, text):
    host, guest = club.game()
    host.reply(text).expect("info")
    assert (club.moves(), heard(guest.expect("message"))) == ("", [text])


@pytest.mark.parametrize(("answer", "moves"), [(None, "c3"), ("no", "")])
def test_at_the_deadline_a_proposed_move_is_played_unless_refused(club, answer, moves):
    host, _ = club.game()
    host.reply("maybe c3").expect("confirm", said("questions.how_to_answer.fallback", move="c3"))
    if answer:
        host.reply(answer).expect("info")
    club.wait(10.5)
    proposal = said("questions.proposal.move", move="c3")
    reminders = [mail for mail in host.unread() if mail.event == "reminder"]
    assert {proposal in mail.words for mail in reminders} == {not answer}
    assert (club.moves(), club.board().is_over) == (moves, bool(answer))


def test_at_the_deadline_a_proposed_vacation_begins_and_the_opponent_is_told(club):
    host, guest = club.game()
    host.reply("I'm going into hospital, please don't time me out").expect("confirm")
    club.wait(12)
    assert not club.board().is_over
    assert any(said("board.opponent_away", player="host") in mail.words for mail in guest.unread())


@pytest.mark.parametrize(
    ("subject", "text", "verb"),
    [
        ("Challenge guest@example.org to twixt", "", "challenge"),
        ("Hello", "Can I play hex against the computer?", "challenge"),
        ("", "Ich suche einen Gegner für Hex", "seek"),
    ],
)
def test_a_first_mail_in_own_words_gets_its_question(club, subject, text, verb):
    host = club.person("host")
    assert host.write(text, Subject=subject).expect("confirm")["X-PBeM-Asks"] == verb
    assert "error" not in [mail.event for mail in host.reply("Yes that was me").unread()]


def test_the_message_beside_a_doubt_goes_on_with_the_yes(club):
    host, guest = club.game()
    host.reply("Maybe c3. How is the baby?").expect(
        "confirm", said("questions.proposal.move", move="c3"), "the baby"
    )
    host.reply("Ok, let me think").expect("error", said("refusals.yes_or_no"))
    host.reply("yes").expect(
        "board", said("footnotes.message_passed", player="guest"), "How is the baby?"
    )
    guest.expect("board", "How is the baby?")


@pytest.mark.parametrize("answer", ["no", "d4"])
def test_a_message_that_its_question_takes_along_is_reported(club, answer):
    host, guest = club.game()
    host.reply("c3? How is the baby?").expect("confirm")
    words = host.reply(answer).unread()[0].words
    assert said("footnotes.not_passed_on") in words and "| How is the baby?" in words
    assert not any("baby" in mail.text for mail in guest.unread())


def test_a_correction_is_asked_about(club):
    host, guest = club.game()
    board = host.last
    host.reply("c3\nsorry, no. The cell to its left").expect(
        "confirm", said("questions.proposal.move", move="c3")
    )
    host.reply("c3\nNo wait, make it the one below").expect(
        "confirm", said("questions.proposal.move", move="c3")
    )
    host.reply("yes\nOops, scratch that").expect("error", said("refusals.yes_or_no"))
    host.reply("c3\n\nsorry I mean c4\nHow are you?", board).expect("confirm", '"c3" or "c4"')
    host.reply("c4").expect("board")
    assert club.moves() == "c4" and heard(guest.expect("board")) == ["How are you?"]


@pytest.mark.parametrize(
    "text",
    [
        "c3\n\nugh scrap that",
        "c3\nargh, one to the right",
        "c3\nperdón, quise decir c4",
        "c3\nich meine C4, entschuldige",
        "c3\n\nNon, attends",
        "c3\nНет, лучше правее",
        "She says I should put\nc3\nbut is that wise?",
        "resign\n\nNo wait, I see a way out",
        "c3\nOr maybe not. Let me sleep on it",
        "c3\nOder soll ich außen herum?",
        "c3\nHold on, one further to the right",
        "c3\nHow is Anna? Oh, wait",
        "c3\nErm, that is a terrible idea",
        "c3\nOn reflection that loses a peg",
        "c3\nActually, the hole above it",
        "c3\n\nEigentlich lieber eins weiter links",
        "c3\nDon’t play that yet, I must check something",
        "Yesterday I wanted\nc3\nand now I am not sure",
    ],
)
def test_second_thoughts_in_any_language_play_nothing_and_stay_private(club, text):
    host, guest = club.game()
    host.reply(text).expect("confirm")
    guest.expect_nothing()
    assert club.moves() == "" and not club.board().is_over


def test_second_thoughts_settle_no_invitation_or_offer(club):
    host, guest = invite(club)
    guest.reply("yes\n\nactually hang on, is it chess?").expect("error", said("refusals.yes_or_no"))
    guest.reply("yes").expect("board")
    host.expect("board")
    host.reply("c3").expect("board")
    host.reply("undo").unread()
    guest.unread()
    guest.reply("Take it back, then").expect("confirm", said("questions.proposal.accept"))
    guest.reply("yes\nNein, doch nicht").expect("error", said("refusals.yes_or_no"))
    assert club.moves() == "c3"


@pytest.mark.parametrize(
    "text",
    [
        "d4 was tempting\nc3",
        "c3\nd4 was tempting",
        "c3\nSorry, I can't make it on Friday",
        "c3\nHi!\nNo, we never went to Paris",
        "c3\nNot bad, eh? I can't wait. Don't forget the milk!",
        "c3\nActually, I am in town. Maybe see you there, or not.",
    ],
)
def test_talk_beside_a_move_is_no_correction(club, text):
    club.game()[0].reply(text).expect("board", said("board_events.moved.is_reader", move="c3"))


@pytest.mark.parametrize(
    "text",
    [
        *("Sure, sounds fun!", "Oh go on then!", "Happy to accept.", "👍🏽"),
        *("Ja gerne", "Hi Host,\n\nOui, avec plaisir", "Sí, gracias"),
    ],
)
def test_a_friendly_yes(club, text):
    invite(club)[1].reply(text).expect("board", said("board_events.accepted.is_reader"))


@pytest.mark.parametrize(
    "text", ["Yes that's right, thank you", "Yes it was me.", "yes thats the one", "Confirmed."]
)
def test_a_friendly_yes_plays_the_move_in_question(club, text):
    host, guest = club.game()
    host.reply("c3?").expect("confirm")
    host.reply(text).expect("board", said("board_events.moved.is_reader", move="c3"))
    assert heard(guest.expect("board")) == []


@pytest.mark.parametrize(
    ("text", "is_drawn"), [("Yes ok, a draw is fair. Good game!", True), ("How is Anna?", False)]
)
def test_a_plain_yes_in_own_words_agrees_to_a_draw(club, text, is_drawn):
    host, guest = club.game("twixt", "-size=6")
    host.reply("c3\ndraw")
    guest.unread()
    (answer,) = guest.reply(text).unread()
    assert club.board().is_over == is_drawn
    assert (said("answers.why_no_move.offer") in answer.words) != is_drawn


def test_the_words_behind_a_friendly_yes_go_on(club):
    host, guest = invite(club)
    guest.reply("Yes please! Love, Grandma")
    assert heard(host.expect("board")) == ["Love, Grandma"]


@pytest.mark.parametrize(
    "text", ["No thanks, I am too busy", "No thanks, not this time", "Nein danke.", "Non merci"]
)
def test_a_friendly_no(club, text):
    invite(club)[1].reply(text).expect("result", said("board_events.declined.is_reader"))


@pytest.mark.parametrize(
    "text",
    [
        "No\nbut I would love to learn!",
        "Yes but not this week",
        "No, I never played",
        "No idea how",
        "No.\nI have never played it. Could you teach me?",
        "Yes\nOh hang on, is that the one with dice?",
    ],
)
def test_an_unclear_answer_settles_nothing(club, text):
    invite(club)[1].reply(text)
    assert club.board().stage == "invited"


def test_what_cannot_be_undone_is_asked_about_and_takes_a_plain_yes(club):
    host, _ = club.game("twixt", "-size=6")
    host.reply("resign\nJust kidding!").expect("confirm", said("questions.proposal.resign"))
    host.reply("Looking forward to playing").expect("error", said("refusals.plain_yes"))
    assert not club.board().is_over
    host.reply("Sì, confermo").expect("result")


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("I give up", "resign"),
        ("can I take that back?", "undo"),
        ("Please dont send me any more of these emails", "stop"),
        ("we're away until the 20th", "vacation"),
        ("Thank you for your email. I am on leave.", "vacation"),
        ("I am out of the office. Please ring 020 7946 0111.", "vacation"),
        ("Ich gebe auf", "resign"),
    ],
)
def test_a_wish_becomes_a_question_with_two_buttons(club, text, verb):
    host, _ = club.game()
    host.reply("c3").expect("board")
    question = host.reply(text).expect("confirm")
    assert question["X-PBeM-Asks"] == verb
    page = question.message.get_body("html").get_content()
    assert re.findall(r"body=(\w+)", page) == ["yes", "no"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("what do I do?", '"swap"'),
        ("I not understand what is goal of game", "Take turns"),
        ("Can I see the board again?", "a b c d e"),
    ],
)
def test_what_only_shows_something_is_just_sent(club, text, shown):
    host, guest = club.game()
    assert shown in host.reply(text).unread()[0].words
    guest.expect_nothing()


def test_an_away_notice_in_any_words_keeps_its_telephone_number(club):
    host, guest = club.game()
    to = {"To": host.last["Reply-To"], "In_Reply_To": host.last["Message-ID"]}
    text = "Sono fuori fino al 3 marzo. Chiamare lo 02 5550 1234."
    assert host.write(text, **to).expect("confirm")["X-PBeM-Asks"] == "vacation"
    guest.expect_nothing()
    for own in (f"chat\n{text}", "Ring me on 555 0100"):
        host.write(own, **to).expect("info", said("answers.message_went", player="guest"))
        guest.expect("message", "555")


def test_a_no_with_another_move_is_asked_about(club):
    host, guest = club.game()
    host.reply("c3?").expect("confirm", said("questions.proposal.move", move="c3"))
    host.reply("no, d4").expect("confirm", said("questions.proposal.move", move="d4"))
    host.reply("yes").expect("board")
    assert club.moves() == "d4" and heard(guest.expect("board")) == []


def test_a_plan_that_speaks_of_the_opponent_never_reaches_them(club):
    host, guest = club.game()
    host.reply("c3\nremember: if she takes b2 I go d4").unread()
    assert club.moves() == "c3" and heard(guest.expect("board")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Game 101: b2, game 102: c3",
        "b2 on 101 and c3 on 102",
        "101 b2 102 c3",
        "101 b2\n102 c3\nHmm, no",
    ],
)
def test_unclear_moves_for_several_boards_get_one_question(club, text):
    host = club.member("host")
    host.write("hex challenge host -size=3\nhex challenge host -size=4").unread()
    host.write("list").expect("info")
    host.reply(text).expect("confirm")
    host.reply("yes")
    assert (club.moves(101), club.moves(102)) == ("b2", "c3")


@pytest.mark.parametrize("command", ["message third", "y challenge new@example.org"])
def test_the_text_of_a_command_that_waits_never_goes_to_the_opponent(club, command):
    club.member("third")
    host, guest = club.game()
    host.reply(f"{command}\nI am beating guest").expect("confirm")
    host.reply("yes")
    guest.expect_nothing()
    assert (
        sum("I am beating guest" in mail.text for mail in club.sent if "host@" not in mail["To"])
        == 1
    )
