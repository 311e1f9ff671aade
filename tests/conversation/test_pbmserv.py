"""The commands and passwords of pbmserv's regulars."""

import pytest

from pbem.config import Limits
from tests.messages import said

PASSWORDS = ("Sesame7", "opensays")


def signed_up(club, name, password):
    person = club.person(name)
    person.write(Subject=f"signup {name} {password}").expect("confirm")
    person.reply("yes").expect("info", said("account.signed_up", player=name))
    return person


@pytest.fixture
def pair(open_club):
    club = open_club(
        limits=Limits(unproven_answers_per_address_per_day=50, wrong_passwords_per_hour=5)
    )
    host, guest = map(signed_up, (club, club), ("host", "guest"), PASSWORDS)
    host.write(Subject="twixt challenge host guest -size=6").expect("confirm")
    host.reply("yes").expect("board")
    guest.expect("board")
    yield host, guest
    stored = "".join(club.store.db.iterdump()) + "".join(mail.raw.decode() for mail in club.sent)
    assert not any(password in stored for password in PASSWORDS) and "$argon2id$" in stored


def test_a_whole_routine_from_signup_to_standings(pair):
    host, guest = pair
    club, watcher = host.club, signed_up(host.club, "watcher", "looking")

    def both(event, *phrases):
        host.expect(event)
        guest.expect(event, *phrases)

    watcher.write(Subject="twixt subscribe 101 watcher looking").expect(
        "info", said("watching.watching.every_move")
    )
    host.write("Have a good game", Subject="twixt move 101 host Sesame7 c3#1")
    both("board", "Have a good game")
    guest.write(Subject="twixt move 101 guest opensays swap")
    both("board", said("board_events.swapped.is_reader"))
    guest.write(Subject="twixt queue 101 guest opensays d1").expect("info", '"d1"')
    host.write(Subject="twixt preview 101 a3").expect("info", said("previews.preview"))
    host.write(Subject="twixt submit 101 host Sesame7 a2").expect("info", said("previews.preview"))
    host.write(Subject="twixt confirm 101 host Sesame7")
    both(
        "board",
        said("board_events.moved", player="host", move="a2"),
        said("board_events.moved.is_reader", move="d1"),
    )
    host.write(Subject="twixt move 101 host Sesame7 propose")
    both("board", said("position.offer.draw"))
    guest.write(Subject="twixt move 101 guest opensays reject")
    both("board", said("board_events.rejected.draw"))
    host.write(Subject="Re: TwixT Board 101 host Sesame7 a5#4")
    both("board", said("board_events.moved", player="host", move="a5"))
    host.write(Subject="twixt move 101 host Sesame7 undo")
    both("board", said("position.offer.else"))
    guest.write(Subject="twixt move 101 guest opensays accept")
    both("board", said("board_events.undone", moves='"a5"'))
    host.write("Thank you", Subject="twixt chat 101 host Sesame7").expect("info")
    guest.expect("message", "Thank you")
    host.write(Subject="twixt show 101").expect("board", "1.c3 (swap) 2.a2 3.d1")
    host.write(Subject="twixt games host next").expect("info", "TwixT board 101")
    host.write(Subject="all show host").expect("info", "TwixT board 101")
    host.write(Subject="twixt limit host Sesame7 1").expect(
        "info", said("account.settings", game="twixt", most=1)
    )
    guest.write(Subject="twixt challenge guest host").expect("error")
    host.write(Subject="twixt resign 101 host Sesame7")
    both("result", said("results.reason.resign", player="host"))
    host.write(Subject="twixt history").expect(
        "info", said("results.outcome.winner", player="guest")
    )
    host.write(Subject="twixt standings").expect("info", "1 guest 1662?", "2 host 1338?")

    seen = watcher.unread()
    assert [mail.event for mail in seen] == ["board"] * 5 + ["result"]
    assert not any("good game" in mail.text for mail in seen)
    assert club.moves() == "c3 swap a2 d1"


def test_a_password_counts_from_any_address_and_answers_go_to_the_registered_one(pair):
    host, _ = pair
    elsewhere = host.club.person("elsewhere")
    elsewhere.write("twixt move 101 host sesame7 c3\nHello").expect_nothing()
    assert "sesame" not in host.expect("error", said("refusals.wrong_password")).text
    elsewhere.write("twixt move 101 HOST Sesame7 c3").expect_nothing()
    host.expect("board", said("board_events.moved.is_reader", move="c3"))


def test_the_subject_of_a_reply_is_a_command_with_a_password(pair):
    host, _ = pair
    host.write(Subject="Re: TwixT Board 101: host vs guest Sesame7 c3").expect("board")
    assert host.last["Subject"] == "TwixT Board 101: host vs guest"


def test_the_subject_of_a_reply_answers_an_offer_with_a_password(pair):
    host, guest = pair
    host.reply("draw").expect("board")
    guest.expect("board")
    guest.write(Subject="Re: TwixT Board 101: host vs guest opensays accept").expect("result")


@pytest.mark.parametrize(
    "line",
    [
        "twixt mvoe 101 host Sesame7 c3",
        "twixt move 101 host Sesame7",
        "twixy move 101 host Sesame7 c3",
        "twixt move 101 host Sesame7 c3 please do",
        "chat\ntwixt move 101 host Sesame7 c3",
        "export hots Sesame7",
        "twixt undo host Sesame7",
        "host Sesame7 c3",
        "vacation host Sesame7 7",
        "change my password Sesame7",
        "change pasword host Sesame7 other",
    ],
)
def test_a_botched_command_with_a_password_reaches_nobody(pair, line):
    host, guest = pair
    host.reply(f"Hello\n{line}").expect("error")
    guest.expect_nothing()


def test_guesses_are_throttled_without_locking_the_player_out(pair):
    host, _ = pair
    elsewhere = host.club.person("elsewhere")
    for number in range(5):
        elsewhere.write(f"twixt move 101 host guess{number} c3")
    host.unread()
    elsewhere.write("twixt move 101 host Sesame7 c3")
    host.expect("confirm")
    host.write("twixt move 101 host Sesame7 c3").expect("board")


def test_several_commands_in_one_mail(pair):
    host, _ = pair
    lines = "twixt move 101 host Sesame7 c3\ntwixt move 101 guest opensays b2\ntwixt standings"
    host.write(lines, Subject="multiple")
    assert [mail.event for mail in host.unread()] == ["board", "info"]
    assert host.club.moves() == "c3 b2"


def test_a_change_of_password(pair):
    host, _ = pair
    host.write(Subject="change password host Sesame7 Second").expect(
        "info", said("account.change.password")
    )
    host.write("list host Sesame7").expect("error", said("refusals.wrong_password"))
    host.write("list host Second").expect("info", said("lists.how_many_wait", count=1))


def test_a_members_new_password_must_be_repeated_in_the_answer(club):
    host, _ = club.game()
    host.write("hex resign 101 host forged").expect("error", said("refusals.no_password"))
    confirm = host.write("change password Chosen").expect("confirm", '"yes PASSWORD"')
    host.reply("yes").expect("error", said("refusals.repeat_password"))
    host.reply("yes chosen", confirm).expect("error", said("refusals.repeat_password"))
    host.reply("yes Chosen").expect("info", said("account.change.password"))
    host.write("hex move 101 host Chosen c3").expect("board")
    assert not any(b"Chosen" in mail.raw for mail in club.sent)


def test_a_new_address_is_confirmed_from_there(pair):
    host, guest = pair
    old_board, new = host.last, host.club.person("new")
    host.write("change address host Sesame7 guest@example.org").expect(
        "error", said("refusals.address_unusable")
    )
    host.write("change address host Sesame7 new@example.org").expect(
        "info", said("account.address_asked")
    )
    question = new.expect("confirm", said("account.confirm_address.main", player="host"))
    new.reply("twixt move 101 c3")
    assert host.club.moves() == ""
    host.unread(), new.unread()
    new.reply("yes", question).expect("info", said("account.change.address"))
    host.expect("info", said("account.address_left"))
    host.reply("c3", old_board).expect_nothing()
    new.expect("confirm")
    new.reply("yes").expect("board")
    guest.expect("board")


def test_a_new_request_withdraws_the_one_to_a_mistyped_address(pair):
    host, _ = pair
    mistyped = host.club.person("nwe")
    for address in (mistyped.address, "new@example.org"):
        host.write(f"change address host Sesame7 {address}").expect("info")
    mistyped.expect("confirm")
    mistyped.reply("yes")
    assert host.club.store.players.by_handle("host").address == host.address


def test_nobody_is_enrolled_or_challenged_in_anothers_name(pair):
    host, guest = pair
    club = host.club
    third, other = club.member("third"), club.person("other")
    third.write("hex challenge host guest").expect_nothing()
    host.expect("confirm", '"hex challenge host guest"')
    guest.expect_nothing()
    third.write("signup puppet secret other@example.org").expect_nothing()
    other.expect("confirm")
    assert club.store.players.by_handle("puppet") is None


def test_what_pbmserv_has_and_we_lack_is_named(pair):
    host, _ = pair
    host.write(Subject="broadcast host Sesame7").expect("error", said("refusals.no_broadcast"))
    host.write(Subject="twixt small host Sesame7").expect("error", said("refusals.no_diagram_size"))


def test_the_rest_of_its_commands(pair):
    host, guest = pair
    host.write("Hello there", Subject="message host Sesame7 guest").expect(
        "info", said("messages.message_sent.reached")
    )
    guest.expect("message", "Hello there")
    host.write(Subject="hex preview new 2 f6 g7").expect("info", "[O]")
    host.write(Subject="hex reject host Sesame7").expect(
        "info", said("account.settings.closed_games", games='"hex"')
    )
    assert (
        said("account.settings.closed_games")
        not in host.write(Subject="hex accept host Sesame7").expect("info").words
    )
    host.write(Subject="hex seek host Sesame7 2").expect("info", said("seeks.seeking", count=2))
    host.write(Subject="hex notify host Sesame7").expect("info", said("watching.subscribed.else"))
    host.write(Subject="hex subscribe host Sesame7 all").expect(
        "info", said("watching.subscribed.every_move")
    )
    host.write(Subject="twixt showas host Sesame7 101").expect(
        "board", said("board.opening.your_turn")
    )
    host.write(Subject="list twixt hex").expect("info", said("ratings.standings.else", game="Hex"))
    host.write(Subject="hex --forfeittime=7 challenge guest host --nagtime=1").expect("confirm")
    host.reply("yes").expect(
        "board", said("board.opening.is_over", player="guest"), said("terms.clock.cap", count=7)
    )
    host.write(Subject="signoff host Sesame7").expect("confirm", "2 running games")
