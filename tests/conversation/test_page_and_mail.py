"""Live clocks, and the mail that the page spares, on the test's clock."""

from contextlib import contextmanager
from functools import partial

import pytest

from pbem.config import Limits, Web
from pbem.features.accounts.sessions import open_session
from pbem.features.clocks.live import SEEK_LIFE, give_back_time
from pbem.features.operator import admin
from pbem.features.play.page_mail import LONGEST_HOLD, SHORTEST_HOLD
from pbem.outbound.wording import Wording
from pbem.pipeline import page
from pbem.store.page_seats import OWN_PAGE
from tests.conversation.club import DAY, Club, play
from tests.conversation.mail_checks import check_every_mail
from tests.messages import said

LIVE = "-size=5 -minutes=3 -increment=2"


@pytest.fixture
def club(tmp_path):
    club = Club(
        tmp_path, web=Web(url="https://example.org"), limits=Limits(proven_mails_per_hour=9)
    )
    yield club
    check_every_mail(club)
    club.shut_down()


def wait(club, seconds):
    club.wait(seconds / DAY, step=15)


def number_of(person):
    return person.club.store.players.by_address(person.address).number


def post(person, text):
    club = person.club
    reply = partial(
        page.reply_on_board,
        text=text,
        number=101,
        revision=club.board().revision,
        offer=None,
        nonce="",
    )

    def signed_in(tx):
        session = open_session(tx, tx.store.players.get(number_of(person)))
        return page.run_for_player(tx, Wording(club.config), reply, session, 101)

    answer = club.runner.perform(signed_in)
    club.flush()
    return answer


@contextmanager
def watching(person, board=101):
    pages = person.club.store.page_seats.open_pages
    pages[number_of(person), board] += 1
    yield
    pages[number_of(person), board] -= 1


def banks(club):
    return club.board().clock.banks


def test_two_who_play_on_the_page_get_only_the_result(club):
    players = club.game("hex", "-size=2")
    with watching(players[0]), watching(players[1]):
        for turn, move in enumerate(["a1", "b1\nhello", "a2"]):
            post(players[turn % 2], move)
            wait(club, 60)
    wait(club, 2 * LONGEST_HOLD)
    for each in players:
        each.expect("result")


def test_who_leaves_without_answering_gets_the_board_and_the_words(club):
    host, guest = club.game()
    with watching(guest):
        host.reply("c3\nyour turn").expect("board")
        post(host, "chat\nand good luck")
        wait(club, 60)
        guest.expect_nothing()
        assert club.board().clock.since is None
    wait(club, SHORTEST_HOLD + 1)
    guest.expect(
        "board",
        "your turn",
        "and good luck",
        said("board.opening.your_turn"),
        said("board_events.moved", player="host", move="c3"),
    )
    assert club.board().clock.since is not None
    guest.reply("b2").expect("board")


def test_an_open_page_holds_the_mail_only_for_a_while(club):
    host, guest = club.game()
    with watching(guest):
        post(host, "c3")
        wait(club, LONGEST_HOLD + SHORTEST_HOLD)
        guest.expect("board", said("board.opening.your_turn"))
    host.expect_nothing()


def test_a_live_game_on_the_page_sends_only_its_result(club):
    host, guest = club.game("hex", LIVE)
    post(host, "a1")
    wait(club, 10)
    post(guest, "b1")
    assert banks(club) == [180, 180]
    wait(club, 30)
    post(host, "a2")
    assert banks(club) == [152, 180]
    club.restart(down_for=3600)
    wait(club, 179)
    assert not club.board().is_over
    wait(club, 2)
    host.expect("result", said("results.reason.time", player="guest"))
    guest.expect("result")


def test_a_live_game_can_be_played_by_mail_and_no_vacation_stops_it(club):
    players = host, _ = club.game("hex", LIVE)
    assert said("terms.clock", count=3, seconds=2) in host.inbox[1].words
    play(players, "a1 b1")
    club.member("host").write("vacation 7").expect("info")
    wait(club, 181)
    assert club.board().end == "time"


def test_a_live_game_whose_first_move_has_no_answer_lapses(club):
    host, _ = club.game("hex", LIVE)
    club.wait(2)
    post(host, "a1")
    wait(club, 16 * 60)
    assert (club.board().end, club.board().winner) == ("expired", None)


def test_the_time_in_which_the_site_was_down_comes_back(club):
    players = club.game("hex", LIVE)
    post(players[0], "a1"), post(players[1], "b1")
    wait(club, 20)
    down_since = club.runner.perform(lambda tx: tx.club_time)
    wait(club, 7)
    club.runner.perform(partial(give_back_time, since=down_since))
    post(players[0], "a2")
    assert banks(club)[0] == 180 - 20 + 2


def test_the_page_has_the_rate_of_mail_but_a_live_move_is_free(club):
    players = club.game("hex", "-minutes=3")
    for turn, move in enumerate(f"{column}{row}" for row in (1, 2, 3) for column in "abcdefgh"):
        assert isinstance(post(players[turn % 2], move), page.Done)
    answers = [post(players[0], "chat\nhello") for _ in range(9)]
    assert isinstance(answers[0], page.Done) and answers[-1].cause == "too_many_requests"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-minutes=0", said("refusals.bad_number_option", low=1, high=180)),
        ("-minutes=181", said("refusals.bad_number_option", low=1, high=180)),
        ("-increment=5", said("refusals.increment_needs_minutes")),
        ("-minutes=5 -days=2", "-minutes"),
    ],
)
def test_a_bad_live_clock_is_refused(club, options, cause):
    club.member("host").write(f"hex seek {options}").expect("error", cause)


def test_a_live_seek_lasts_while_its_player_is_there(club):
    host = club.member("host")
    host.write("hex seek -minutes=5").expect("info", said("seeks.seeking.is_live"))
    with watching(host, OWN_PAGE):
        wait(club, 2 * SEEK_LIFE)
        assert club.store.seeks.oldest(None, 1)
    wait(club, 45)
    assert not club.store.seeks.oldest(None, 1)


def unsubscribe(person, mail):
    person.write("", To=mail["List-Unsubscribe"].split(":")[1].split("?")[0]).expect_nothing()


def test_unsubscribing_costs_a_member_nothing_but_invitations(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    invitation = guest.expect("invite")
    guest.reply("decline").unread()
    guest = club.member("guest")
    guest.write("y seek\ndigest on").unread()
    unsubscribe(guest, invitation)
    assert club.store.seeks.of(number_of(guest))
    assert club.store.players.get(number_of(guest)).digest_at
    club.member("third").write("hex challenge guest").expect("error")


def test_an_erased_address_can_still_unsubscribe_and_come_back(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    invitation = guest.expect("invite")
    club.runner.perform(partial(admin.erase, who=guest.address))
    unsubscribe(guest, invitation)
    third = club.member("third")
    third.write("hex challenge guest@example.org").expect("error")
    guest = club.person("guest", proven=True)
    guest.write("start").expect("info")
    third.write("hex challenge guest@example.org").expect("info")
    club.sent.clear()  # The address has had two players' keys.


def test_who_is_signed_out_by_the_operator_gets_a_live_board_by_mail(club):
    host, guest = club.game("hex", LIVE)
    post(host, "a1"), post(guest, "b1")
    moved = club.person("new")
    club.runner.perform(partial(admin.change_address, who="host", address=moved.address))
    club.flush()
    assert said("board.opening.your_turn") in moved.unread()[-1].words


def test_a_challenge_says_that_a_private_result_shows_in_the_ratings(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("hex challenge guest -private -rated")
    for each in (host, guest):
        each.expect("board", said("terms.rating.private"))


def test_a_live_tournament_game_is_mailed_until_both_players_are_there(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("hex tournament host guest -minutes=3 -players=2")
    guest.write("tournament join 1")
    first, second = sorted((host, guest), key=lambda each: number_of(each) != club.board().first)
    post(first, "a1")
    club.wait(1)
    first.unread()
    post(second, "b1")
    wait(club, 200)
    first.expect("board", said("board.opening.your_turn"))
