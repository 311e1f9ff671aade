"""Every kind of our own mail, quoted by every kind of mail program."""

import pytest

from tests.conversation.club import Club
from tests.inbound.clients import CLEAR, UNCLEAR
from tests.inbound.letters import mail, read, written
from tests.inbound.our_mails import KINDS, table

CLIENTS = CLEAR | UNCLEAR
NOTE = "Have a good weekend, and see you on Monday."


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.shut_down()


@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_is_found_and_nothing_of_ours_is_taken_for_new(club, kind):
    make, answer = KINDS[kind]
    ours = make(club)
    for name, client in CLIENTS.items():
        letter = read(client(answer, ours))
        if name in CLEAR:
            assert written(letter) == [answer], name
        else:
            assert answer in (*letter.lines, *letter.unsure_lines), name
        assert set(written(read(client(f"{answer}\n\n{NOTE}", ours)))) <= {answer, NOTE}, name
        assert written(read(client("", ours))) == [], name


@pytest.mark.parametrize("name", CLIENTS)
def test_a_move_and_its_note_reach_the_opponent_or_the_sender_is_asked(club, name):
    host, guest = table(club)
    board = host.last
    headers = f"From: {host.address}\nTo: {board['Reply-To']}\nSubject: Re: {board['Subject']}\n"
    club.deliver(mail(CLIENTS[name](f"h8\n\n{NOTE}", board), headers) + b"\r\n")
    if name in UNCLEAR:
        guest.expect_nothing()
        host.reply("yes", to=host.expect("confirm"))
    passed_on = [line for line in guest.expect("board").text.split("\n") if line[:2] == "| "]
    assert club.moves() == "c3 e5 h8"
    assert passed_on == ([f"| {NOTE}"] if name in CLEAR else [])
