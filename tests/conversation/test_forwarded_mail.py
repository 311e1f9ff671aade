"""Whoever is forwarded a mail has its key, and can put the player's address in From."""

import pytest

from pbem.club.player import Vacation
from tests.conversation.club import heard, play


def signing_game(club):
    """The host has sent one signed reply. The third person forges the host's address."""
    host, guest = club.game()
    host.proven = True
    play((host, guest), "c3 b2")
    return host, guest, club.person(host.address)


@pytest.mark.parametrize(
    "text", ["d4", "resign", "undo", "vacation 30", "reminders off", "if a1 then a2", "You cheat"]
)
def test_once_an_address_signs_a_reply_without_a_signature_is_only_asked_about(club, text):
    host, guest, forger = signing_game(club)
    if text.startswith("if"):
        play((host, guest), "d4")
    before = club.board(), club.store.players.get(1)
    forger.reply(text, host.last)
    host.expect("confirm")
    guest.expect_nothing()
    assert (club.board(), club.store.players.get(1)) == before


def test_a_yes_lifts_that_until_the_next_signed_mail(club):
    players = host, guest = signing_game(club)[:2]
    host.proven = False
    host.reply("Hello from my laptop").expect("confirm")
    host.reply("yes").expect("info")
    assert heard(guest.expect("message")) == ["Hello from my laptop"]
    play(players, "d4 a1")
    host.proven = True
    play(players, "e5 a2")
    host.proven = False
    host.reply("e1").expect("confirm")


def test_a_forged_yes_to_a_board_lifts_nothing(club):
    host, _, forger = signing_game(club)
    board = host.last
    for text in ("d4", "yes", "yes\nd4", "d4"):
        forger.reply(text, board)
    assert club.moves() == "c3 b2"


def test_an_old_key_does_not_stop_a_player_who_signs(club):
    host, _, forger = signing_game(club)
    result = host.reply("resign").expect("result")
    for sender in (forger, club.person("friend")):
        sender.reply("stop", result)
        host.expect("confirm")


def test_a_key_does_not_turn_the_echo_off(club):
    host, _ = club.game()
    host.reply("echo off\nc3")
    assert sorted(mail.event for mail in host.unread()) == ["board", "confirm"]


@pytest.mark.parametrize(("signed", "later_mail"), [(False, ["board"]), (True, [])])
def test_with_echo_off_an_unsigned_move_is_told_after_a_day(club, signed, later_mail):
    host, _ = club.game()
    board, host.proven = host.last, signed
    if host.reply("echo off").unread()[0].event == "confirm":
        host.reply("yes").expect("info")
    host.reply("c3", board).expect_nothing()
    club.wait(1.5)
    assert [mail.event for mail in host.unread()] == later_mail


def test_with_echo_off_the_opponents_answer_names_the_move_too(club):
    host, guest = club.game()
    board = host.last
    host.reply("echo off").expect("confirm")
    host.reply("yes").expect("info")
    host.reply("c3", board).expect_nothing()
    guest.reply("b2", guest.expect("board"))
    assert "played c3" not in guest.expect("board").words
    host.expect("board", "You played c3. guest played b2.")


def test_with_echo_off_unsigned_words_are_still_shown_to_the_player(club):
    host, _ = club.game()
    board = host.last
    host.reply("echo off").expect("confirm")
    host.reply("yes").expect("info")
    assert heard(host.reply("c3\nYou cheat", board).expect("info")) == ["You cheat"]


@pytest.mark.parametrize("text", ["vacation 30", "vacation 20 Jan - 10 Feb"])
def test_a_finished_games_keys_spend_no_vacation(club, text):
    host, _ = club.game()
    mails = host.last, host.reply("resign").expect("result")
    for mail in (*mails, host.reply("record").expect("info")):
        host.reply(text, mail).expect("confirm")
    assert club.store.players.get(1).vacation == Vacation()


def test_accepting_a_forwarded_invitation_gives_no_hold_on_the_account(club):
    host, guest, friend = club.member("host"), club.person("guest"), club.person("friend", True)
    host.write("hex challenge guest@example.org -second")
    invitation = guest.expect("invite")
    friend.reply("accept", invitation)
    guest.expect("board")
    friend.write("hex resign 101")
    guest.expect("confirm")
    for text in ("vacation 30", "change address friend@example.org"):
        friend.reply(text, invitation)
    assert not club.board().is_over and club.store.players.get(2).vacation.days_used == 0
    assert club.store.players.by_address(guest.address).address == guest.address
    assert not any(q.player == 2 for q in club.store.questions.to_other_addresses(2, guest.address))


def test_from_another_address_a_key_stops_only_a_member_who_loses_nothing_by_it(club):
    host, friend = club.person("host"), club.person("friend")
    host.write("hex ladder join").expect("confirm")
    mail = host.reply("yes").expect("info")
    friend.reply("stop", mail)
    host.expect("confirm")
    host.write("hex ladder leave").expect("confirm")
    host.reply("yes").expect("info")
    friend.reply("stop\nPlease", mail)
    assert club.store.players.get(1).stopped
