"""Ladders, and seeks for a range of ratings."""

from pbem.features.operator import admin, correcting
from pbem.features.play.turns import end_board
from tests.conversation.club import play
from tests.messages import said


def climbers(club, count):
    people = [club.member(f"p{number}") for number in range(1, count + 1)]
    for place, person in enumerate(people, 1):
        person.write("y ladder join").expect("info", said("ladders.report", place=place))
    return people


def test_only_a_winning_challenger_moves(club):
    first, second, third = climbers(club, 3)
    third.write("y ladder challenge p1\nGood luck").expect(
        "board", said("board_events.opened.is_reader", player="p1")
    )
    first.expect("board", "Good luck")
    first.reply("decline").expect("error")
    third.write("y ladder challenge p1").expect(
        "error", said("refusals.cannot_be_challenged.playing", player="p1")
    )
    first.write("y resign 101").expect("result", said("footnotes.ladder_place", place=2))
    assert club.store.ladders.order("y") == [3, 1, 2]
    second.write("y ladder challenge p3")
    second.write("y resign 102")
    assert club.store.ladders.order("y") == [3, 1, 2]


def test_reach_limits_and_vacations_shield_a_player(club):
    people = climbers(club, 12)
    last = people[-1]
    last.write("y ladder challenge p1").expect("error", said("refusals.out_of_reach", reach=10))
    people[0].write("y ladder challenge p2").expect(
        "error", said("refusals.out_of_reach", reach=10)
    )
    people[5].write("vacation 3")
    last.write("y ladder challenge p6").expect("error", said("refusals.cannot_be_challenged.away"))
    for number in (2, 3, 4):
        last.write(f"y ladder challenge p{number}").expect("board")
    last.write("y ladder challenge p5").expect("error", said("refusals.challenges_out", limit=3))
    for person in people[9:11]:
        person.write("y ladder challenge p2").expect("board")
    people[6].write("y ladder challenge p2").expect(
        "error", said("refusals.cannot_be_challenged", limit=3)
    )
    people[6].write("y ladder").expect(
        "info", said("ladders.report", players='"p1", "p3", "p4" or "p5"')
    )
    people[6].write("ladder join").expect("error", said("refusals.ladder_misuse"))


def test_a_loss_on_time_leaving_and_erasure_take_a_player_off(club):
    first, second, third, _ = climbers(club, 4)
    second.write("y ladder challenge p1")
    club.wait(11, step=86_400)
    assert said("footnotes.ladder_place.else") in second.unread()[-1].words
    third.write("y ladder leave").expect("info", said("ladders.report.left"))
    club.runner.perform(lambda tx: admin.erase(tx, "p4"))
    first.write("y ladder export")
    assert b"1,p1,0,0\r\n" in list(first.unread()[-1].message.walk())[-1].get_payload(decode=True)
    assert club.store.ladders.order("y") == [1]


def correct(club, winner):
    plan = correcting.plan_correction(club.store, 101, winner, drawn=winner is None)
    club.runner.perform(lambda tx: correcting.correct_result(tx, plan))
    club.flush()
    return club.store.ladders.order("y")


def test_the_ladder_follows_each_correction_of_a_result(club):
    first, _, third, _ = climbers(club, 4)
    third.write("y ladder challenge p1")
    club.runner.perform(lambda tx: end_board(tx, tx.store.boards.get(101), "time", 0))
    assert club.store.ladders.order("y") == [3, 2, 4]
    assert correct(club, None) == [1, 2, 3, 4]
    assert said("footnotes.ladder_place", place=1) in first.unread()[-1].words
    assert correct(club, "p3") == [3, 1, 2, 4]
    assert correct(club, "p1") == [1, 2, 3, 4]


def test_a_correction_brings_nobody_back_who_has_left(club):
    first, second, _ = climbers(club, 3)
    second.write("y ladder challenge p1")
    club.runner.perform(lambda tx: end_board(tx, tx.store.boards.get(101), "time", 0))
    second.write("y ladder leave")
    club.runner.perform(lambda tx: admin.ban(tx, first.address))
    assert correct(club, "p1") == [3]


def test_many_ladder_games_may_end_at_once(club):
    people = climbers(club, 8)
    for skipped, person in enumerate(people[4:], 1):
        for number in {1, 2, 3, 4} - {skipped}:
            person.write(f"y ladder challenge p{number}")

    def end_all(tx):
        for game in tx.store.ladders.running("y"):
            end_board(tx, tx.store.boards.get(game.board), "time", 1)

    club.runner.perform(end_all)
    club.flush()
    assert club.store.ladders.order("y") == [1, 2, 3, 4]
    assert said("footnotes.ladder_place", place=4) in people[3].unread()[-1].words


def test_a_seek_takes_only_ratings_in_its_range(club):
    host, guest = club.game()
    play((host, guest), "c3 b2 resign")
    assert len(club.store.rating_history.latest("hex", 1, 9)) == 1
    host.proven = guest.proven = True
    picky = club.member("picky")
    picky.write("hex seek -rating=1700-1600").expect("error", said("refusals.bad_rating_range"))
    picky.write("hex seek -rating=1600-").expect("info", said("seeks.rating_range.high", low=1600))
    guest.write("hex seek -rating=-1400").expect("info", said("seeks.rating_range.else", high=1400))
    guest.write("seeks").expect("info", said("seeks.rating_range.high", low=1600))
    guest.write("hex seek").expect("board", "picky")
    club.runner.perform(lambda tx: admin.erase(tx, "host"))
    assert club.store.rating_history.latest("hex", 1, 9) == []
