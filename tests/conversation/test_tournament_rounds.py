"""How each system goes from round to round."""

import pytest
from sgfmill import sgf_grammar

from pbem.features.play.turns import end_board
from tests.conversation.tournaments import begun, files, finish_round, latest, rows, running
from tests.messages import said


def test_a_knockout_replays_a_draw_with_the_other_colours(club):
    host, people = begun(club, 3, "-system=knockout")
    club.runner.perform(lambda tx: end_board(tx, tx.store.boards.get(101), "agreed"))
    club.flush()
    assert club.board(102).players == club.board(101).players[::-1]
    finish_round(club)
    host.write("tournament result 1 102 p2")
    assert said("refusals.too_late_to_rule") in latest(host).words
    finish_round(club)
    assert (
        said("tournaments.status.winners", players="p0") in latest(people[2]).words
        and said("tournament_tables.pairing", player="p0") in people[2].last.words
    )
    games = sgf_grammar.parse_sgf_collection(files(host)["sgf"])
    assert [game.sequence[0]["EV"] for game in games] == [[b"Hex tournament 1"]] * 3


@pytest.mark.parametrize(
    ("system", "words"),
    [
        ("league", said("tournaments.status.winners", players="p0 and p1")),
        ("knockout", said("tournaments.status.winners", players="p1")),
    ],
)
def test_a_long_vacation_holds_no_round_past_its_time(club, system, words):
    host, (a, b) = begun(club, 2, f"-system={system} -rounddays=3")
    for person in (a, b)[: 1 if system == "knockout" else 2]:
        person.write("vacation 30")
    club.wait(2.25)
    host.expect("info", said("tournament_news.warning"))
    club.wait(1)
    host.expect("info", words)


def test_a_live_clock_waits_until_both_players_are_there(club):
    host, (a, b) = begun(club, 2, "-system=knockout -minutes=5")
    a.write("hex move 101 a1")
    club.wait(1)
    b.write("hex move 101 b1")
    club.wait(1)
    a.write("hex move 101 c1")
    b.write("hex move 101 b2")
    assert running(club)
    club.wait(0.01)
    assert (
        said("tournaments.status.winners", players="p1") in latest(host).words
        and club.board().end == "time"
    )


def test_a_swiss_pairs_a_latecomer_from_the_next_round(club):
    host, people = begun(club, 3, "-system=swiss -rounds=2")
    late = club.member("late")
    host.write("tournament add 1 late")
    late.expect("invite")
    late.reply("join").expect("info", said("tournament_news.joined.rounds"))
    finish_round(club)
    late.read(
        "info",
        said("tournaments.status", round=2, rounds=2),
        said("tournament_news.own_round", player="p1"),
    )
    host.write("tournament add 1 other@example.org")
    assert said("refusals.no_room_for_latecomer") in latest(host).words
    finish_round(club)
    table = rows(people[0])
    assert ",".join(table[0]).startswith("group,place,id,points,buchholz,sonneborn_berger,wins")
    assert [(row["id"], row["points"]) for row in table][::3] == [("p0", "2"), ("late", "0")]


def test_a_league_goes_from_season_to_season(club):
    host, people = begun(club, 6, "-system=league -group=3 -days=1 -wait=3")
    newcomer = club.member("newcomer")
    newcomer.write("tournament join 1").expect("info", said("tournament_news.joined.newcomers"))
    for board in running(club):
        if 7 not in board.players:
            people[max(board.players) - 2].write(f"hex resign {board.number}")
        elif board.first != 7:
            people[board.first - 2].write(f"hex move {board.number} a1")
    club.wait(2.25)
    assert said("tournaments.what_follows.declined") in latest(people[5]).words
    assert said("tournaments.how_to_enter.is_entered") in latest(people[1]).words
    people[1].reply("withdraw").expect("info", said("tournament_news.withdrawn"), "tournament 2")
    host.write("tournament start 2")
    groups = {row["id"]: row["group"] for row in rows(host, 2)}
    assert groups == {"p0": "1", "p3": "1", "p4": "1", "p2": "2", "newcomer": "2"}
    host.write("tournament 2").expect("info", said("tournaments.champions", season=1, players="p0"))


def test_one_setting_keeps_a_championship_going(open_club):
    club = open_club(championships=("y",), operator="boss@example.org")
    boss, guest = club.member("boss"), club.member("guest")
    guest.write("tournament join 1").expect(
        "info", '"Y Championship", season 1', said("tournaments.entry.else")
    )
    club.wait(8, step=86_400)
    boss.write("tournament join 1").expect("info", said("tournaments.status", entered=2))
    boss.write("tournament start 1")
    guest.write("y resign 101")
    assert said("tournaments.what_follows", season=2, number=2) in latest(guest).words
    club.wait(1, step=86_400)
    assert club.store.tournaments.find(3) is None
