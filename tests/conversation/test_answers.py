"""What the sender of a mail is told: once, truly and briefly."""

from datetime import date

import pytest

from pbem.config import Limits
from pbem.features.operator.admin import erase
from pbem.reading.dates import read_dates
from pbem.reading.vocabulary import vocabulary_of
from tests.conversation.club import heard, play
from tests.messages import said

CARD = "Pat Example\nFlat B4, 12 High Street\nTel 555 0100"


def test_a_move_sent_twice(club):
    host, _ = club.game()
    board = host.last
    host.reply("c3").expect("board")
    host.reply("C3", board).expect("error", said("refusals.already_played", move="c3"))
    host.reply("c3").expect("error", said("refusals.already_played", move="c3"))


def test_a_signature_is_held_back_until_it_is_known_and_then_left_out(club):
    host, guest = club.game()
    board = host.last
    host.reply("echo off").expect("confirm")
    host.reply("yes").expect("info")
    for moves, is_told in (("a1 a2", True), ("b1 b2", True), ("c1 c2", False)):
        own, other = moves.split()
        answers = host.reply(f"{own}\nThinking of {own[0]}.\n\n{CARD}", board).unread()
        assert any("| Pat Example" in each.text for each in answers) == is_told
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
    host.reply("z99\ndraw").expect("error", said("footnotes.held_back", commands='"draw"'))


def test_a_chat_line_gets_no_board_back(club):
    host, _ = club.game()
    answer = host.reply("Schönes Wetter heute").expect("info", "| Schönes Wetter")
    assert "a b c d e" not in answer.text
    host.reply("c3").expect("board")


def test_messages_between_players(club):
    writer, *readers = map(club.member, ("writer", "m1", "m2", "m3"))
    writer.write("message m1 m2 m3\nDinner on Friday").expect(
        "info", said("messages.message_sent", players="m1, m2 and m3")
    )
    for reader in readers:
        reader.expect("message", "Dinner on Friday")
    readers[0].reply("Gladly").expect(
        "info", said("messages.message_sent.reached", players="writer")
    )
    writer.expect("message", said("words.message", player="m1"), "| Gladly")
    readers[1].reply("Yes!\nAt eight?").expect(
        "info", said("messages.message_sent.reached", players="writer")
    )
    writer.expect("message", said("words.message", player="m2"), "| Yes! | At eight?")
    writer.write("message nosuch\nHello").expect("error", '"nosuch"')
    writer.write("message m1 nosuch m3\nHello").expect("error")
    readers[0].expect_nothing()


def test_no_message_is_said_to_have_gone_to_an_erased_player(club):
    host, _ = club.game()
    club.runner.perform(lambda tx: erase(tx, "guest"))
    club.flush()
    host.unread()
    assert (
        said("answers.message_went")
        not in host.reply("Are you there?").expect("info", said("footnotes.not_passed_on")).words
    )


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
    assert ticket < 12 and said("footnotes.last_repeat") in host.last.words
    assert "host@example.org" in club.inboxes["operator@example.org"][0].words
    host.reply("list").expect("info")


def test_a_confirmed_command_gives_its_answer_back(open_club):
    host = open_club(limits=Limits(unproven_answers_per_address_per_day=2)).person("host")
    for number in range(4):
        host.write(f"hex challenge guest{number}@example.org").expect("confirm")
        host.reply("yes").expect("info")


def test_several_settings_get_one_answer(club):
    host, _ = club.game()
    host.reply("reminders off\nformat text\ntimezone Paris").expect(
        "info", said("account.settings", pictures="off"), "Europe/Paris"
    )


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
    mail = guest.unread() and guest.write("hex rules").expect("info", "here has won")
    assert any(part.get_content_type() == "image/png" for part in mail.message.walk())


def test_a_blocked_link_is_explained(club):
    host, _ = players = club.game("twixt", "-size=8")
    play(players, "c3 b4 g7 d3")
    host.reply("d5").expect("board", said("footnotes.blocked", link="c3d5"), "b4")


def test_a_list_has_one_legend(club):
    host = club.member("host")
    host.write("hex challenge host -size=3\nhex challenge host -size=4").unread()
    assert host.write("list").expect("info").text.count("X = Black") == 1


def test_a_vacation_by_date_stops_the_clock_on_its_days(club):
    host, guest = players = club.game()
    play(players, "c3 d2")
    board = host.last
    host.reply("vacation 3/4 - 9/4").expect("error", said("refusals.ambiguous_date"))
    host.reply("vacation 1 Feb - 31 Mar").expect(
        "error", said("refusals.too_few_vacation_days", count=30)
    )
    host.reply("vacation 20 Jan - 29 Jan").expect(
        "info", said("account.change.starts_at"), "20 Jan 2027, 00:00"
    )
    club.wait(20)
    assert club.store.players.by_handle("host").vacation.days_used == 10
    host.unread()
    host.reply("b4", board).expect("board")
    guest.unread()
    guest.reply("vacation 2027-03-01 to 2027-03-02").expect(
        "info", said("account.change.starts_at")
    )
    assert said("account.change.starts_at") not in guest.reply("vacation off").expect("info").words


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
    period = read_dates(text, date(2026, 12, 25), vocabulary_of("en"))
    assert (str(period.first), str(period.last)) == (first, last)


def test_the_html_keeps_a_cells_letter_case_and_fits_a_terminal(club):
    host, _ = club.game("twixt", "")
    html = host.reply("L12").expect("board").message.get_body(("html",)).get_content()
    assert ">l12</code>" in html and "L12" not in html
    diagram = html.partition("<pre")[2].partition("</pre>")[0].splitlines()[1:]
    assert max(map(len, diagram)) == 74
