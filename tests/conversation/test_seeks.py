"""Seeks: one player's several, those that mails name, and invitation links."""

import re

import pytest

from pbem.config import Web
from pbem.features.challenges.invite_links import open_link
from tests.conversation.club import DAY
from tests.messages import said


@pytest.fixture
def club(open_club):
    return open_club(web=Web(url="https://example.org"))


def sought(club, player=1):
    return [(each.game, each.terms.describe(), each.wanted) for each in club.store.seeks.of(player)]


def test_only_a_seek_on_the_same_terms_replaces_another(club):
    club.member("host").write("hex seek\nhex seek -minutes=5\nhex seek -days=3\nhex seek 2")
    assert sought(club) == [
        ("hex", "minutes=5 increment=0", 1),
        ("hex", "days=3", 1),
        ("hex", "", 2),
    ]


def test_one_seek_is_withdrawn_by_its_number_and_only_by_its_player(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("hex seek").expect("info", "unseek 1")
    host.write("hex seek -size=7").expect("info", "unseek 2")
    guest.write("unseek 1").expect("error", said("refusals.no_such_seek"))
    host.write("hex unseek 1").expect("info")
    host.write("unseek 1").expect("error", said("refusals.no_such_seek"))
    assert [each.variant for each in club.store.seeks.of(1)] == ["size=7"]


def test_a_live_game_from_a_seek_withdraws_both_players_live_seeks(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("hex seek 3 -minutes=5\ny seek -minutes=5\ny seek").unread()
    guest.write("star seek -minutes=5").unread()
    guest.write("hex seek 2 -minutes=5")
    for person in (host, guest):
        person.expect("board", said("footnotes.live_seeks_withdrawn"))
    assert (sought(club, 1), sought(club, 2)) == ([("y", "", 1)], [])


def test_a_live_challenge_withdraws_live_seeks_only_once_it_is_taken_up(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("y seek -minutes=5")
    guest.write("hex challenge host -minutes=5 -second")
    assert sought(club)
    host.write("hex move 101 a1")
    assert not sought(club)


def named(mail):
    return re.findall(r"(\w+) seeks \d", mail.words)


def test_a_seek_that_finds_nobody_names_the_nearest_that_would_take_its_player(club):
    for name, line in [
        ("other", "y seek"),
        ("live", "hex seek -minutes=5"),
        ("sized", "hex seek -size=7"),
        ("slower", "hex seek -days=3"),
        ("strong", "hex seek -days=4 -rating=1900-"),
        ("hidden", "hex seek -private"),
        ("linked", "hex invite -days=5"),
    ]:
        club.member(name).write(line).unread()
    host = club.member("host")
    club.member("cross").write("hex seek -days=6\nblock host").unread()
    mail = host.write("hex seek").expect("info")
    assert named(mail) == ["slower", "sized", "live"]
    host.write(re.search(r'"(hex seek [^"]+)"', mail.words)[1]).expect("board")
    assert club.board().terms.days == 3


def test_results_and_digests_name_the_open_seeks_in_that_game(club):
    host, guest = club.game()
    club.member("ann").write("hex seek -size=7\ny seek\nhex seek -minutes=5").unread()
    host.proven = True
    host.write("digest on").unread()
    club.wait(1)
    assert named(host.read("digest")) == ["ann"]
    host.write("hex move 101 a1").unread()
    guest.unread()
    host.write("hex resign 101")
    assert named(guest.expect("result")) == ["ann"]


def test_a_live_board_from_a_seek_lapses_if_nobody_moves(club):
    club.member("host").write("hex seek -minutes=5")
    club.member("guest").write("hex seek -minutes=5")
    club.wait(1 / 24)
    assert club.board().end == "expired"


def test_an_invitation_link_meets_no_seek_and_lasts_thirty_days(club):
    host = club.member("host")
    token = re.search(r"https://example.org/join/(\w+)", host.write("Hex invite").read("info").text)
    club.member("guest").write("hex seek").expect("info", said("seeks.seeking"))
    club.wait(29, step=DAY)
    assert open_link(club.store, token[1], club.now).player == 1
    club.wait(2, step=DAY)
    assert open_link(club.store, token[1], club.now) is None


def test_a_club_without_a_site_has_no_invitation_links(open_club):
    open_club().member("host").write("hex invite").expect("error", said("refusals.no_play_on_page"))
