"""People's own words: what is played, what is asked about, and what the opponent sees."""

from datetime import date

import pytest

from pbem.config import Limits
from pbem.features.clocks.dates import read_dates
from pbem.features.operator.admin import erase
from tests.conversation.club import play

CARD = "Pat Example\nFlat B4, 12 High Street\nTel 555 0100"


def heard(mail):
    return [line[2:] for line in mail.text.split("\n") if line.startswith("| ")]


def invite(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org -size=5").expect("info")
    guest.expect("invite")
    return host, guest


@pytest.mark.parametrize(
    "text", ["ok my move is 3C", "column C row 3", "Row 3, column c.", "С3", "I'll play c 3"]
)
def test_an_oddly_written_move_is_asked_about_and_is_no_message(club, text):
    host, guest = club.game()
    host.reply(text).expect("confirm", "Play c3?")
    assert "not passed on" not in host.reply("Yes, that one. Thanks!").expect("board").words
    assert club.moves() == "c3" and heard(guest.expect("board")) == []


@pytest.mark.parametrize("answer", ["yes thats the one", "Confirmed."])
def test_a_yes_in_other_words_plays_the_move(club, answer):
    host, guest = club.game()
    host.reply("I'll play c 3").expect("confirm", "Play c3?")
    host.reply(answer).expect("board")
    assert club.moves() == "c3" and heard(guest.expect("board")) == []


@pytest.mark.parametrize("answer", ["the right one", "right one", "one right"])
def test_a_direction_is_no_yes(club, answer):
    host, _ = club.game()
    host.reply("I'll play c 3").expect("confirm", "Play c3?")
    host.reply(answer)
    assert club.moves() == ""


def test_the_message_beside_a_doubt_goes_on_with_the_yes(club):
    host, guest = club.game()
    host.reply("I'll go with c3. How is the baby?").expect("confirm", "Play c3?", "the baby")
    host.reply("Ok, let me think").expect("error", "yes or no")
    host.reply("yes").expect("board", "went to guest", "How is the baby?")
    guest.expect("board", "How is the baby?")


@pytest.mark.parametrize("answer", ["no", "d4"])
def test_a_message_that_its_question_takes_along_is_reported(club, answer):
    host, guest = club.game()
    host.reply("c3 and how is the baby?").expect("confirm")
    assert "not passed on: | c3 and how is the baby?" in host.reply(answer).unread()[0].words
    assert not any("baby" in mail.text for mail in guest.unread())


def test_a_correction_is_asked_about(club):
    host, guest = club.game()
    board = host.last
    host.reply("c3\nsorry, no. The cell to its left").expect("confirm", "Play c3?")
    host.reply("c3\nNo wait, make it the one below").expect("confirm", "Play c3?")
    host.reply("yes\nOops, scratch that").expect("error", "yes or no")
    host.reply("c3\n\nsorry I mean c4\nHow are you?", board).expect("confirm", '"c3" or "c4"')
    host.reply("the second one").expect("confirm", "Play c4?")
    host.reply("👍").expect("board")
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
    guest.reply("yes\n\nactually hang on, is it chess?").expect("error", "yes or no")
    guest.reply("yes").expect("board")
    host.expect("board")
    host.reply("c3").expect("board")
    host.reply("undo").unread()
    guest.unread()
    guest.reply("Take it back, then").expect("info", "To let your opponent", '"yes"')
    guest.reply("yes\nNein, doch nicht").expect("error", "yes or no")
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
    club.game()[0].reply(text).expect("board", "you played c3")


@pytest.mark.parametrize(
    "text",
    [
        *("Sure, sounds fun!", "Oh go on then!", "Happy to accept.", "👍🏽"),
        *("Ja gerne", "Hi Host,\n\nOui, avec plaisir", "Sí, gracias"),
    ],
)
def test_a_friendly_yes(club, text):
    invite(club)[1].reply(text).expect("board", "you accepted")


@pytest.mark.parametrize("text", ["Yes that's right, thank you", "Yes it was me."])
def test_a_friendly_yes_plays_the_move_in_question(club, text):
    host, guest = club.game()
    host.reply("c3?").expect("confirm")
    host.reply(text).expect("board", "you played c3")
    assert heard(guest.expect("board")) == []


def test_talk_beside_an_offer_hears_that_the_offer_is_still_open(club):
    host, guest = club.game("twixt", "-size=6")
    host.reply("c3\ndraw")
    guest.unread()
    guest.reply("Yes ok, a draw is fair. Good game!").expect("info", "still wait for your answer")
    assert not club.board().is_over


def test_a_question_with_the_words_i_meant_is_no_wish_to_undo(club):
    club.game()[0].reply("Which sides am I meant to join?").expect("info", "went to guest")


def test_the_words_behind_a_friendly_yes_go_on(club):
    host, guest = invite(club)
    guest.reply("Yes please! Love, Grandma")
    assert heard(host.expect("board")) == ["Love, Grandma"]


@pytest.mark.parametrize(
    "text", ["No thanks, I am too busy", "No thanks, not this time", "Nein danke.", "Non merci"]
)
def test_a_friendly_no(club, text):
    invite(club)[1].reply(text).expect("result", "you declined")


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


def test_what_cannot_be_undone_takes_a_plain_yes(club):
    host, guest = club.game("twixt", "-size=6")
    host.reply("I give up").expect("confirm")
    host.reply("Sure, why not").expect("error", "cannot be undone")
    host.reply("c3\ndraw")
    guest.unread()
    guest.reply("Sounds good!").expect("error", "cannot be undone")
    assert not club.board().is_over


@pytest.mark.parametrize(
    ("text", "advice", "is_passed"),
    [
        ("what do I do?", "You need do nothing", False),
        ("oops I meant c4", '"undo"', False),
        ("can I take that back?", '"undo"', False),
        ("please stop emailing me", '"stop"', False),
        ("Please dont send me any more of these emails", '"stop"', False),
        ("I not understand what is goal of game", '"rules"', False),
        ("we're away until the 10th", '"vacation 7"', True),
        ("Thank you for your email. I am on leave.", '"vacation 7"', False),
        ("I am out of the office. Please ring 020 7946 0111.", '"vacation 7"', False),
    ],
)
def test_the_answer_to_a_wish_opens_with_what_to_write(club, text, advice, is_passed):
    host, guest = club.game()
    host.reply("c3").expect("board")
    guest.unread()
    answer = host.reply(text).expect("info", text)
    assert advice in " ".join(answer.text.split("\n\n")[0].split())
    assert [heard(mail) for mail in guest.unread()] == [[text]] * is_passed


def test_an_away_notice_in_any_words_keeps_its_telephone_number(club):
    host, guest = club.game()
    to = {"To": host.last["Reply-To"], "In_Reply_To": host.last["Message-ID"]}
    text = "Sono fuori fino al 3 marzo. Chiamare lo 02 5550 1234."
    host.write(text, **to).expect("info", "away notice", '"chat"', text)
    guest.expect_nothing()
    for own in (f"chat\n{text}", "Ring me on 555 0100"):
        host.write(own, **to).expect("info", "went to guest")
        guest.expect("message", "555")


def test_a_no_with_another_move_is_asked_about(club):
    host, guest = club.game()
    host.reply("c3 please").expect("confirm", "Play c3?")
    host.reply("no, d4").expect("confirm", "Play d4?")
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


def test_a_move_sent_twice(club):
    host, _ = club.game()
    board = host.last
    host.reply("c3").expect("board")
    host.reply("C3", board).expect("error", "already played c3")
    host.reply("c3").expect("error", "already played c3")


def test_a_signature_is_held_back_until_it_is_known_and_then_left_out(club):
    host, guest = club.game()
    board = host.last
    host.reply("echo off").expect("info")
    for moves, is_told in (("a1 a2", True), ("b1 b2", True), ("c1 c2", False)):
        own, other = moves.split()
        answers = host.reply(f"{own}\nThinking of {own[0]}.\n\n{CARD}", board).unread()
        assert [("not passed on" in each.words) for each in answers] == [True] * is_told
        assert heard(guest.expect("board")) == [f"Thinking of {own[0]}."]
        guest.reply(other).expect("board")
        board = host.expect("board")
    assert not any(
        "High Street" in row[0] for row in club.store.db.execute("SELECT kind FROM counters")
    )


def test_closing_lines_are_known_the_second_time_and_a_greeting_never_is(club):
    host, guest = club.game()
    for text, second_time in (
        ("Pat Example\nThe Old Mill", []),
        ("Merry Christmas!\nSee you soon", ["Merry Christmas!", "See you soon"]),
    ):
        host.reply(f"One.\n{text}").expect("info")
        assert heard(guest.expect("message")) == ["One.", *text.split("\n")]
        host.reply(f"Two.\n{text}").expect("info", *text.split("\n"))
        assert heard(guest.expect("message")) == ["Two.", *second_time]


def test_links_stay_whole(club):
    host, guest = club.game()
    links = ["https://example.org/abc?t=42", "https://example.org/" + "a-long-way/" * 9]
    host.reply("\n".join(["c3", *links]))
    assert heard(guest.expect("board")) == links


def test_a_command_behind_a_refused_one_is_reported(club):
    host, _ = club.game("twixt", "-size=6")
    host.reply("z99\ndraw").expect("error", '"draw" was not carried out')


def test_a_chat_line_gets_no_board_back(club):
    host, _ = club.game()
    answer = host.reply("Was muss ich tun?").expect(
        "info", "| Was muss", 'such as "', '"show"', '"vacation 7"', '"help"'
    )
    assert "a b c d e" not in answer.text
    host.reply("c3").expect("board")


def test_messages_between_players(club):
    writer, *readers = map(club.member, ("writer", "m1", "m2", "m3"))
    writer.write("message m1 m2 m3\nDinner on Friday").expect("info", "m1, m2, m3")
    for reader in readers:
        reader.expect("message", "Dinner on Friday")
    readers[0].proven = False
    readers[0].reply("Gladly").expect("info", "to writer is on its way")
    writer.expect("message", "m1 writes: | Gladly")
    readers[1].reply("Yes!\nAt eight?").expect("info", "to writer is on its way")
    writer.expect("message", "m2 writes: | Yes! | At eight?")
    writer.write("message nosuch\nHello").expect("error", '"nosuch"')
    writer.write("message m1 nosuch m3\nHello").expect("error")
    readers[0].expect_nothing()


def test_no_message_is_said_to_have_gone_to_an_erased_player(club):
    host, _ = club.game()
    club.runner.perform(lambda tx: erase(tx, "guest"))
    club.flush()
    host.unread()
    assert "went to" not in host.reply("Are you there?").expect("info", "not passed on").words


@pytest.mark.parametrize(
    "header",
    [{"X_Auto_Response_Suppress": "DR, OOF, AutoReply"}, {"X_MS_Exchange_Inbox_Rules_Loop": "x"}],
)
def test_a_header_that_employers_stamp_on_all_mail(club, header):
    host, guest = club.game()
    to = {"To": host.last["Reply-To"], "In_Reply_To": host.last["Message-ID"]}
    host.write("Back on Monday.", **to, **header).expect_nothing()
    host.reply("c3\nHello", **header).expect("board")
    assert heard(guest.expect("board")) == ["Hello"]


@pytest.mark.parametrize("line", ["Help", "Settings", "A2"])
def test_an_auto_responder_with_a_command_in_its_text_is_left_alone(open_club, line):
    club = open_club(operator="operator@example.org")
    host, _ = club.game()
    for ticket in range(13):
        host.reply(f"We have your request, ticket {ticket}x.\n{line}")
        if not host.unread():
            break
    assert ticket < 12 and "our last answer" in host.last.words
    assert "host@example.org" in club.inboxes["operator@example.org"][0].words
    host.reply("list").expect("info")


def test_a_confirmed_command_gives_its_answer_back(open_club):
    host = open_club(limits=Limits(unproven_answers_per_address_per_day=2)).person("host")
    for number in range(4):
        host.write(f"hex challenge guest{number}@example.org").expect("confirm")
        host.reply("yes").expect("info")


def test_several_settings_get_one_answer(club):
    host, _ = club.game()
    host.reply("echo off\nformat text\ntimezone Paris").expect("info", "text only", "Europe/Paris")


def test_moves_on_boards_that_a_list_did_not_picture_get_one_question(club):
    host = club.member("host")
    for _ in range(15):
        host.write("hex challenge host -size=3", Subject=f"No. {len(club.sent)}")
    host.proven = False
    host.unread()
    host.write("list").expect("info")
    mails = host.reply("\n".join(f"{number} b2" for number in range(101, 116))).unread()
    (question,) = (mail for mail in mails if mail.event == "confirm")
    host.reply("yes", question)
    assert [club.moves(number) for number in range(101, 116)] == ["b2"] * 15


def test_too_many_lines_are_named(club):
    host, _ = club.game()
    host.reply("\n".join(f"show {number}" for number in range(5000))).expect("error", "3,000")


def test_rules_come_with_a_picture_and_are_told_unasked_only_once(club):
    host, guest = club.game("twixt", "-size=6")
    for person in (host, guest):
        assert sum("knight's move" in mail.words for mail in person.inbox) == 1
    assert "Hensel" not in host.reply("rules").expect("info", "knight's move").words
    host.reply("c2").expect("board")
    mail = guest.unread() and guest.write("hex rules").expect("info", "Black has won")
    assert any(part.get_content_type() == "image/png" for part in mail.message.walk())


def test_a_blocked_link_is_explained(club):
    host, _ = players = club.game("twixt", "-size=8")
    play(players, "c3 b4 g7 d3")
    host.reply("d5").expect("board", 'did not get the link "c3d5"', "b4")


def test_a_list_has_one_legend(club):
    host = club.member("host")
    host.write("hex challenge host -size=3\nhex challenge host -size=4").unread()
    assert host.write("list").expect("info").text.count("X = Black") == 1


def test_a_vacation_by_date_stops_the_clock_on_its_days(club):
    host, guest = players = club.game()
    play(players, "c3 d2")
    board = host.last
    host.reply("vacation 3/4 - 9/4").expect("error", "day or the month")
    host.reply("vacation 1 Feb - 31 Mar").expect("error", "only 30")
    host.reply("vacation 20 Jan - 29 Jan").expect("info", "booked", "Wed 20 Jan 2027, 00:00")
    club.wait(20)
    assert club.store.players.by_handle("host").vacation.days_used == 10
    host.unread()
    host.reply("b4", board).expect("board")
    guest.unread()
    guest.reply("vacation 2027-03-01 to 2027-03-02").expect("info", "booked")
    assert "booked" not in guest.reply("vacation off").expect("info").words


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("10 jan - 24 jan", "2027-01-10", "2027-01-24"),
        ("10-24 jan", "2027-01-10", "2027-01-24"),
        ("from jan 10th to 24th", "2027-01-10", "2027-01-24"),
        ("2027-01-10 - 2027-02-01", "2027-01-10", "2027-02-01"),
        ("28 december until 3 january", "2026-12-28", "2027-01-03"),
        ("13.1. - 24.1.2027", "2027-01-13", "2027-01-24"),
        ("until 2 jan", "2026-12-25", "2027-01-02"),
        ("2027-01-10", "2027-01-10", "2027-01-10"),
        ("sun 10 jan 2027 - monday, february 1st", "2027-01-10", "2027-02-01"),
        ("2027/01/10 - 2027.02.01", "2027-01-10", "2027-02-01"),
        ("10-jan-2027 to 24-01-2027", "2027-01-10", "2027-01-24"),
        ("10-jan - 24-jan", "2027-01-10", "2027-01-24"),
    ],
)
def test_dates_as_people_write_them(text, first, last):
    assert tuple(map(str, read_dates(text, date(2026, 12, 25)))) == (first, last)


def test_the_html_keeps_a_cells_letter_case_and_fits_a_terminal(club):
    host, _ = club.game("twixt", "")
    html = host.reply("L12").expect("board").message.get_body(("html",)).get_content()
    assert ">l12</code>" in html and "L12" not in html
    diagram = html.partition("<pre")[2].partition("</pre>")[0].splitlines()[1:]
    assert max(map(len, diagram)) == 74
