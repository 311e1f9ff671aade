"""Unsubscribe ends a member's invitations and challenges, but not a rematch."""

from functools import partial

import pytest

from pbem.club.keys import Key, Purpose
from pbem.club.ladder import DAYS_PLACE_IS_KEPT
from pbem.features.accounts.leaving import unsubscribe
from tests.conversation.club import DAY


@pytest.fixture
def people(club):
    return club.member("host"), club.member("guest")


def guest_unsubscribes(club, guest):
    guest.unread()
    club.runner.perform(partial(unsubscribe, key=Key(Purpose.QUIT_ALL, 2)))


@pytest.mark.parametrize("refusal", ["", "challenges off", "block host"])
def test_no_reminder_goes_to_one_who_takes_no_invitations(club, people, refusal):
    host, guest = people
    host.write("hex tournament guest")
    if refusal:
        guest.write(refusal).unread()
    else:
        guest_unsubscribes(club, guest)
    host.write("tournament remind 1")
    guest.expect_nothing()


def test_only_a_recent_opponents_rematch_arrives(club, people):
    host, guest = people
    for number in (101, 102):
        host.write(f"hex challenge guest\nhex move {number} a1")
        guest.write(f"hex move {number} b2")
        guest.write(f"hex resign {number}")
        club.wait(31 if number == 101 else 0, step=10 * DAY)
    guest_unsubscribes(club, guest)
    host.unread()
    host.write("hex challenge guest").expect("error")
    host.write("hex rematch 101").expect("error")
    host.write("hex rematch 102").expect("board")
    guest.expect("board")


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_place_on_a_ladder_is_kept_unchallenged_for_a_while(club, people, comes_back):
    host, guest = people
    guest.write("y ladder join")
    host.write("y ladder join").unread()
    guest_unsubscribes(club, guest)
    host.write("y ladder challenge guest").expect("error")
    guest.expect_nothing()
    assert club.store.ladders.order("y") == [2, 1]
    if comes_back:
        guest.write("challenges on")
    club.wait(DAYS_PLACE_IS_KEPT + 1, step=10 * DAY)
    assert club.store.ladders.order("y") == ([2, 1] if comes_back else [1])
