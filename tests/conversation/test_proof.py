"""Who is speaking, and whether they have seen the position."""

from email.utils import formatdate

import pytest

from pbem.club.keys import KEY_SHAPE, Purpose
from pbem.config import Web
from tests.conversation.club import HOUR, play
from tests.live import ADDRESS
from tests.messages import said


def test_a_forged_from_changes_nothing(club):
    host, guest = club.game()
    for line in ("hex move 101 c3", "hex resign 101", "stop", "change id fool"):
        host.write(f"{line}\nFree text").expect("confirm")
        assert "Free text" not in host.last.text
    guest.expect_nothing()
    assert club.moves() == "" and not club.board().is_over


def test_a_long_move_without_proof_is_played_on_its_yes_with_its_message(club):
    host, guest = club.game()
    host.write("hex move 101 c3\nHave fun").expect("confirm", '"hex move 101 c3"')
    host.reply("y").expect("board")
    guest.expect("board", said("board_events.moved", player="host", move="c3"), "Have fun")


def test_a_guessed_key_changes_nothing(club):
    host, _ = club.game()
    key = host.last.key
    for place in (1, 5, len(key) - 3):
        guess = key[:place] + ("a" if key[place] != "a" else "b") + key[place + 1 :]
        host.write("c3", To=f"games+{guess}@example.org", Subject=host.last["Subject"])
        host.expect("confirm")
    assert club.moves() == ""


def test_the_opponents_key_changes_nothing(club):
    host, guest = club.game()
    guest.reply("Just words", host.last).expect_nothing()
    host.expect_nothing()
    guest.reply("c3", host.last).expect_nothing()
    host.expect("confirm")
    assert club.moves() == ""


def test_a_key_counts_only_on_its_own_board(club):
    host, _ = club.game()
    first = host.last
    host.reply("hex challenge guest").expect("confirm")
    host.reply("yes").expect("board")
    host.reply("hex move 102 c3", first).expect("confirm")
    assert club.moves(102) == ""


def test_an_old_key_plays_nothing_whatever_the_proof_but_its_message_goes_on(club):
    players = host, guest = club.game()
    old = host.last
    play(players, "c3 b2")
    host.proven = True
    for command in ("d4", "undo", "hex move 101 d4#3"):
        error = host.reply(f"{command}\nSorry for the delay", old).expect("error", "1.c3 2.b2")
        guest.expect("message", "Sorry for the delay")
    assert club.moves() == "c3 b2"
    host.reply("d4", error).expect("board")


def test_a_late_yes_plays_nothing(club):
    players = host, guest = club.game()
    board = host.last
    confirm = host.write("hex move 101 a1").expect("confirm")
    host.reply("c3", board).expect("board")
    guest.expect("board")
    play(players, "b2")
    host.reply("yes", confirm).expect("error", said("refusals.stale"))
    assert club.moves() == "c3 b2"


def test_a_wrong_move_number_plays_nothing(club):
    host, guest = club.game()
    host.reply("c3#2\nHello").expect("error", said("refusals.wrong_move_number", next=1))
    guest.expect("message", "Hello")
    host.reply("hex resign 101#2").expect("error", said("refusals.wrong_move_number", next=1))


def test_a_proven_move_that_was_written_before_the_board_changed_is_confirmed(club):
    players = _, guest = club.game()
    written = formatdate(club.now)
    club.wait(HOUR / 86_400)
    play(players, "c3")
    guest.proven = True
    guest.write("hex move 101 b2", Date=written).expect("confirm")
    guest.write("hex move 101 b2").expect("board")


@pytest.mark.parametrize("headers", [{}, {"Message_ID": None}])
def test_a_message_delivered_twice_causes_nothing_more(club, headers):
    host, _ = club.game()
    raw, to = club.compose(host.address, "c3\nHello", host.last, **headers)
    assert club.deliver(raw, to) == 250
    count = len(club.sent)
    club.restart()
    assert club.deliver(b"Received: from elsewhere\r\n" + raw, to) == 250
    assert len(club.sent) == count and club.moves() == "c3"


def test_a_reused_message_id_hides_no_move(club):
    host, guest = club.game()
    for mover, move in ((host, "c3"), (guest, "b2"), (host, "d4")):
        mover.reply(move, Message_ID="<same@client.example.org>")
        host.expect("board"), guest.expect("board")
    assert club.moves() == "c3 b2 d4"


@pytest.mark.parametrize(
    "route",
    [
        lambda mail: {"To": mail["Reply-To"].upper(), "In_Reply_To": None},
        lambda mail: {"To": ADDRESS},
        lambda mail: {"To": ADDRESS, "In_Reply_To": None, "References": mail["Message-ID"]},
        lambda mail: {"From": "HOST@Example.ORG"},
    ],
)
def test_a_key_is_found_wherever_the_client_puts_it(club, route):
    host, _ = club.game()
    host.reply("c3", **route(host.last)).expect("board")


def test_keys_work_without_plus_addresses(open_club):
    players = host, _ = open_club(plus_addresses=False).game()
    assert host.last["Reply-To"] == ADDRESS
    play(players, "c3 b2")


def test_an_invitation_is_accepted_from_an_alias_which_then_speaks_too(club):
    host, guest, alias = club.member("host"), club.person("guest"), club.person("work")
    host.write("hex challenge guest@example.org -second")
    alias.reply("accept", guest.expect("invite"))
    alias.reply("c3", guest.expect("board", said("footnotes.alias", address="work@example.org")))
    guest.expect("board", said("board_events.moved.is_reader", move="c3"))
    alias.expect_nothing()


def test_a_board_answered_from_a_new_alias_is_confirmed_once(club):
    players = host, guest = club.game()
    alias = club.person("work")
    alias.reply("c3", host.last)
    alias.reply("yes", host.expect("confirm", "This came from work@example.org"))
    host.expect("board", said("footnotes.alias"))
    guest.expect("board")
    play(players, "b2")
    alias.reply("d4", host.last)
    assert club.moves() == "c3 b2 d4"

    host.unread()
    host.proven = True
    host.write("forget host@example.org").expect("error", said("refusals.main_address"))
    host.write("forget work@example.org").expect("info")
    host.write("forget work@example.org").expect("error", said("refusals.not_your_address"))


@pytest.mark.parametrize("text", ["b2", "resign", "stop", "undo", "Hello", "hex challenge guest"])
def test_from_another_address_a_questions_key_proves_no_other_command(club, text):
    host, guest = club.game()
    question = host.reply("c3?").expect("confirm")
    club.person("friend").reply(text, question)
    guest.expect_nothing()
    assert club.moves() == "" and not club.board().is_over
    assert club.store.players.addresses_of(1) == [host.address]
    assert not club.store.players.get(1).stopped


@pytest.mark.parametrize("answer", ["yes", "c3"])
def test_from_another_address_a_questions_key_settles_only_that_question(club, answer):
    host, guest = club.game()
    question = host.reply("c3?").expect("confirm")
    club.person("friend").reply(f"{answer}\nForged words", question)
    host.expect(
        "board",
        said("board_events.moved.is_reader", move="c3"),
        said("footnotes.not_passed_on.from_elsewhere"),
    )
    assert "Forged" not in guest.expect("board").text
    assert club.store.players.addresses_of(1) == [host.address]


def test_a_boards_link_never_holds_a_questions_key(open_club):
    club = open_club(web=Web(url="https://games.example.org"))
    host, _ = club.game()
    question = host.reply("c3?").expect("confirm")
    (linked,) = map(club.runner.keyring.read, KEY_SHAPE.findall(question.text))
    assert (linked.purpose, linked.question) == (Purpose.BOARD, 0)


def test_a_member_gains_no_address_by_an_invitation(club):
    hosts, guest = [club.member("host"), club.member("third")], club.person("guest")
    for host in hosts:
        host.write("hex challenge guest@example.org")
    first, second = guest.unread()
    guest.reply("accept", first)
    club.person("friend").reply("accept", second)
    assert club.board(102).accepted
    assert club.store.players.addresses_of(club.board(102).second) == [guest.address]


def test_claiming_an_address_as_an_alias_takes_nothing_from_its_owner(club):
    host, guest, third = club.member("host"), club.person("guest"), club.person("third")
    host.write("hex challenge guest@example.org")
    guest.reply("accept", guest.expect("invite"), From=third.address).expect("board")
    host.write("hex challenge third@example.org")
    third.expect("invite")
    guest.expect_nothing()


def test_a_strangers_stop_needs_no_proof(club):
    host, guest = club.member("host"), club.person("guest")
    guest.write("STOP").expect_nothing()
    host.write("hex challenge Guest+games@example.org").expect(
        "error", said("refusals.not_available")
    )
    guest.write("help").expect_nothing()
    guest.write("start").expect("confirm")
    guest.reply("yes").expect("info")
    host.write("hex challenge guest@example.org")
    guest.expect("invite")
    host.unread()
    guest.reply("stop").expect_nothing()
    host.expect("result", said("board_events.declined"))


def test_a_member_with_running_boards_is_asked_before_stop_resigns_them(club):
    players = host, guest = club.game()
    play(players, "c3 b2")
    host.reply("stop").expect("confirm", "resigns your 1 running game")
    host.reply("yes").expect("info", said("account.stopped"))
    guest.expect("result", said("results.reason.resign", player="host"))
    guest.reply("Bye\nrematch").expect("error")
    guest.reply("Bye").expect("info")
    host.expect_nothing()


def test_unsubscribing_by_mail_is_obeyed_silently(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    address = guest.expect("invite")["List-Unsubscribe"].split(":")[1].split("?")[0]
    guest.write("", To=address, Auto_Submitted="auto-replied").expect_nothing()
    host.expect("result")
    club.member("third").write("hex challenge guest@example.org").expect("error")


def test_a_private_board_is_shown_to_its_players_alone_and_only_with_proof(club):
    host, _ = club.game("hex", "-private")
    third = club.member("third")
    for line in ("hex show 101", "hex record 101", "hex subscribe 101", "hex preview 101 c3"):
        third.write(line).expect("error", said("refusals.unknown_board", number=101))
    third.write("hex games").expect("info", said("lists.boards.else"))
    host.reply("show").expect("board")
    host.write("hex show 101").expect("confirm")
    host.write("list").expect("confirm")


def test_nobody_moves_on_another_players_board(club):
    club.game()
    third = club.member("third")
    third.write("hex move 101 c3").expect("error", said("refusals.not_your_board", number=101))
    third.write("y show 101").expect("error", said("refusals.other_game", title="Hex"))
    third.write("hex show 101").expect("board", said("board.role"))
    third.reply("resign").expect("error")
    assert not club.board().is_over
