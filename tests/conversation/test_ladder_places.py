"""A ladder whose defender leaves in mid-game."""

import pytest

from pbem.features.play.turns import end_board
from tests.conversation.test_ladders import climbers, correct


@pytest.mark.parametrize("between", ["", "y ladder join"])
def test_a_defender_who_leaves_still_loses_the_place(club, between):
    first, second, _, fourth = climbers(club, 4)
    fourth.write("y ladder challenge p2")
    second.write(f"y ladder leave\n{between}")
    first.write("y ladder leave")
    second.write("y resign 101")
    assert club.store.ladders.places("y") == [4, 3, *([2] if between else [])]
    assert correct(club, "p2") == [3, 4, *([2] if between else [])]
    assert correct(club, "p4")[:2] == [4, 3]


def test_all_who_beat_a_defender_climb_though_the_first_took_them_off(club):
    *_, third, fourth, fifth = climbers(club, 5)
    for person in (third, fourth, fifth):
        person.write("y ladder challenge p1")

    def end_two(tx):
        for number in (101, 102):
            end_board(tx, tx.store.boards.get(number), "time", 0)

    club.runner.perform(end_two)
    assert club.store.ladders.order("y") == [3, 4, 2, 5]
    fifth.write("y resign 103")
    assert club.store.ladders.places("y") == [3, 4, 2, 5]


def test_a_defender_who_stops_gives_up_the_place(club):
    first, _, third = climbers(club, 3)
    third.write("y ladder challenge p1")
    first.write("stop").unread()
    first.reply("yes")
    assert club.store.ladders.places("y") == [3, 2]
