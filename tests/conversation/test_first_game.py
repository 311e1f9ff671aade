"""From a challenge to the first moves."""

import pytest

from pbem.config import Web
from tests.conversation.club import play
from tests.messages import Words, said


def test_the_table_of_one_game(club):
    host, guest = club.person("host"), club.person("guest")
    host.write(
        "Fancy a game?",
        Subject="TwixT challenge guest@example.org",
        From="The Host <host@example.org>",
    )
    confirm = host.expect("confirm", '"twixt challenge guest@example.org"', "change id")
    assert "Fancy" not in confirm.text
    guest.expect_nothing()

    host.reply("Yes.", From="The Host <host@example.org>").expect(
        "info", said("invitations.sent", address="guest@example.org")
    )
    invite = guest.expect(
        "invite",
        "The Host (host@example.org)",
        "Fancy a game?",
        "knight's move",
        said("terms.clock.else", count=10),
    )
    assert all(f'"{word}"' in invite.text for word in ("accept", "decline", "stop"))
    assert invite["List-Unsubscribe"].startswith("<mailto:games+")

    guest.reply("accept")
    assert said("board.opening.your_turn") in Words(host.expect("board").text.partition("\n")[0])
    guest.expect("board", said("board.opening.is_over", player="host"))

    host.reply("L12\n\nGood luck!")
    host.expect("board", said("board_events.moved.is_reader", move="l12"))
    board = guest.expect(
        "board", said("board_events.moved", player="host", move="l12"), "Good luck!", '"swap"'
    )
    assert board["Subject"] == invite["Subject"] == "TwixT Board 101: host vs guest"
    assert board["References"].split()[0] == invite["Message-ID"]
    headers = [board[f"X-PBeM-{name}"] for name in ("Game", "Board", "Moves", "Turn", "Result")]
    assert headers == ["twixt", "101", "1", "yours", ""]
    assert board.text.index("Good luck") < board.text.index("[R]") < board.text.index("Moves:")

    guest.reply("swap").expect(
        "board", said("board_events.swapped.is_reader"), said("words.goal", colour="Red")
    )
    assert host.expect("board", said("words.goal", colour="Black"))["X-PBeM-Moves"] == "1"

    host.reply("resign")
    for player, result, case in ((host, "lost", "else"), (guest, "won", "won")):
        mail = player.expect("result", said(f"board.opening.{case}", game="TwixT", number=101))
        assert (mail["X-PBeM-Result"], mail["X-PBeM-Turn"]) == (result, "")


@pytest.mark.parametrize(
    "line",
    [
        "hex challenge guest@example.org -size=7 -noswap",
        "HEX  Challenge  size=7  noswap  Guest@Example.org.",
        'hex challenge "Guest, The" <guest@example.org> -size 7 –noswap',
        "hex challenge The Guest <guest@example.org<mailto:guest@example.org>> -size=7x7 -noswap",
        "hex challenge -size=7 -noswap\n<guest@example.org>",
        "challenge hex guest@example.org (mailto:guest@example.org) size=7 noswap",
    ],
)
def test_a_challenge_as_people_write_it(club, line):
    guest = club.person("guest")
    club.person("host", proven=True).write(line).expect("info")
    guest.expect("invite", "7×7", said("terms.variant.noswap"))


@pytest.mark.parametrize("name", ["randomlinks", "Random Links", "random-links"])
def test_the_names_of_random_links(club, name):
    host, _ = club.game(name, "")
    assert host.last["Subject"] == "Random Links Board 101: host vs guest"


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("twixt chalenge guest@example.org", said("words.did_you_mean", near="challenge")),
        ("twixy challenge guest@example.org", said("words.did_you_mean", near="twixt")),
        ("chess challenge guest@example.org", '"havannah"'),
        ("twixt challenge guest@example.org -sise=12", said("words.did_you_mean", near="-size")),
        ("twixt challenge guest@example.org -size=99", "from 5 to 48"),
        (
            "twixt challenge guest@example.org -days=0",
            said("refusals.bad_number_option", low=1, high=365),
        ),
        ("twixt challenge guest@example.org -days=2 -noclock", said("refusals.two_clocks")),
        (
            "twixt challenge guest@example.org -private=3",
            said("refusals.option_takes_no_value", name="private"),
        ),
        (
            "twixt challenge guest@example.org -size=9 -size=8",
            said("refusals.option_twice", name="size"),
        ),
        ("twixt challenge guest@example.org -first -second", said("refusals.first_and_second")),
        ("twixt challenge guest@example.org -level=2", said("refusals.level_without_computer")),
        ("twixt challenge guest@@example", said("refusals.not_id_or_address")),
        ("twixt challenge nobody", said("refusals.unknown_player", handle="nobody")),
        ("twixt challenge games@example.org", said("refusals.own_address")),
        ("twixt challenge", "twixt challenge guest@example.org"),
        ("hlep", said("words.did_you_mean", near="help")),
        ("help twixy", said("words.did_you_mean", near="help twixt")),
        ("twixt show 999", said("refusals.unknown_board", number=999)),
        ("f6", said("refusals.which_board")),
    ],
)
def test_an_error_names_its_cause_and_the_way_on(club, line, cure):
    club.person("host").write(line).expect("error", cure)
    assert len(club.sent) == 1


@pytest.mark.parametrize(
    "subject", ["Hex challenge", "Hex game", "hex challenge guest@example.org"]
)
def test_a_subject_may_announce_the_challenge_in_the_body(club, subject):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org -size=5\nFancy a game?", Subject=subject)
    host.expect("info")
    guest.expect("invite", "5×5", "Fancy a game?")


def test_talk_before_an_invitation_is_accepted_is_told_the_way_on(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    host.reply("Are you there?").expect("info", said("answers.why_no_move.invited"))
    host.reply("yes").expect("info", said("footnotes.not_passed_on"), "| yes")
    guest.expect("invite")
    guest.reply("How is the garden?").expect(
        "info", said("answers.why_no_move.is_invited"), said("answers.message_went", player="host")
    )
    guest.reply("c3").expect("error", said("refusals.not_your_turn.is_invited"))
    guest.reply("accept").expect("board")
    guest.reply("accept").expect("error", said("refusals.no_offer.open"))


def test_a_stranger_who_accepts_too_late_joins_by_a_rematch(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    guest.expect("invite")
    club.wait(31, step=86_400)
    guest.reply("accept").expect("error", said("results.reason.expired"), '"rematch"')
    guest.reply("rematch").expect("board")
    host.expect("board")
    play((host, guest), "c3 b2")
    assert guest.last["X-PBeM-Turn"] == "yours"


def test_a_mail_without_a_command_shows_how_to_begin(club):
    club.person("host").write("Hello, anyone there?").expect("info", "twixt challenge")


def test_no_to_a_confirm_drops_it_for_good(club):
    host = club.person("host")
    confirm = host.write("hex challenge guest@example.org").expect("confirm")
    host.reply("What is this?").expect("confirm", said("questions.ask.again"))
    host.reply("no thanks").expect("info", said("answers.dropped"))
    host.reply("yes", confirm).expect("error", said("refusals.question_closed"))
    assert not club.inboxes["guest@example.org"]


@pytest.mark.parametrize("answer", ["decline", "no", "No thanks."])
def test_a_stranger_declines(club, answer):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    guest.expect("invite")
    guest.reply(answer).expect("result", said("board_events.declined.is_reader"))
    assert (
        host.expect("result", said("board_events.declined", player="guest"))["X-PBeM-Result"]
        == "none"
    )


def test_a_stranger_hears_nothing_of_a_withdrawn_or_lapsed_invitation(club):
    host, guest, third = club.member("host"), club.person("guest"), club.person("third")
    host.write("hex challenge guest@example.org").expect("info")
    host.reply("c3").expect("error", said("refusals.not_accepted_yet"))
    host.reply("Are you there?").expect("info")
    host.reply("decline").expect("result", said("board_events.ended.is_reader"))
    host.write("hex challenge third@example.org").expect("info")
    club.wait(31)
    host.expect_nothing()
    guest.expect("invite")
    third.expect("invite")
    third.reply("accept").expect("error", said("results.reason.expired"))


def test_an_invited_player_who_moves_first_may_answer_with_the_move(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org -second").expect("info")
    assert (
        guest.expect("invite", said("invitations.invite.seat"))["Subject"]
        == "Hex Board 101: guest vs host"
    )
    guest.reply("f6").expect("board")
    host.expect(
        "board",
        said("board_events.accepted", player="guest"),
        said("board_events.moved", player="guest", move="f6"),
    )


def test_between_members_the_board_opens_at_once_and_may_be_declined(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("hex challenge GUEST").expect("board")
    guest.expect("board", said("board_events.opened.else", player="host"), '"decline"')
    play((host, guest), "f6")
    guest.reply("decline").expect("result")
    assert said("footnotes.rated") not in host.expect("result").words

    host.write("hex challenge guest@example.org").expect("board")
    assert "host@" not in guest.expect("board").text
    play((host, guest), "f6 g7")
    guest.reply("decline").expect("error", said("refusals.too_late_to_decline"))


def test_whoever_challenges_their_own_address_takes_both_seats(club):
    host = club.member("host")
    host.write("hex challenge host@example.org -size=2").expect("board", said("terms.rating.else"))
    for move in ("a1", "b1", "undo", "b2"):
        assert host.reply(move).expect("board")["X-PBeM-Turn"] == "yours"
    host.reply("a2").expect("result", said("board.opening.is_solo", player="Black"))


def test_ids_come_from_addresses_and_are_never_given_out_twice(club):
    first = club.member("Host.One@example.org")
    first.write("change id opener").expect("info", said("account.change.id", player="opener"))
    assert said("account.settings", player="host2") in club.member("host@example.net").last.words
    third = club.member("computer@example.net")
    third.write("change id host").expect("error", said("refusals.id_taken", handle="host"))
    third.write("change id b@d").expect("error", said("refusals.bad_id"))
    third.write("hex challenge host").expect(
        "board", said("board_events.opened.is_reader", player="opener")
    )


def test_each_board_mail_links_to_its_page_with_the_key_in_the_fragment(open_club):
    club = open_club(web=Web(url="https://games.example.org/"))
    host, _ = club.game()
    assert f"https://games.example.org/board/101#{host.last.key}" in host.last.text


def test_a_club_for_listed_addresses(open_club):
    club = open_club(members=("@example.org",))
    club.person("other@example.net", True).write("hex seek").expect(
        "error", said("refusals.not_listed")
    )
    club.member("host").write("hex challenge other@example.net").expect(
        "error", said("refusals.not_listed_invitee")
    )
