"""One player's several seeks."""

import pytest

from pbem.config import Web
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
