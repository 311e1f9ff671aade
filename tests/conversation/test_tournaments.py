"""Tournaments, entered and followed by mail."""

from collections import Counter

from pbem.club.pairing.catalog import system_of
from tests.conversation.club import play
from tests.messages import Words, said


def entered(club, count, options=""):
    people = [club.member(f"player{number}") for number in range(count)]
    people[0].write(f"hex tournament -size=5 -players={count} {options}").expect("info")
    for person in people[1:]:
        person.write("tournament join 1")
    return people


def lose_in_order(club, people):
    """Each running board is resigned by the player who stands later in the list."""
    for place, person in reversed(list(enumerate(people))):
        for board in club.store.boards.running_of(place + 1):
            if max(board.players) == place + 1 and not club.board(board.number).is_over:
                person.write(f"hex resign {board.number}")


def test_a_round_robin_runs_from_invitations_to_its_cross_table(club):
    host, guest, stranger = club.member("host"), club.member("guest"), club.person("stranger")
    host.write("hex tournament -size=5 guest, stranger@example.org").expect(
        "info", said("tournament_news.created")
    )
    assert (
        "@example.org"
        not in guest.expect("invite", said("tournaments.invite", player="host")).text.split("-- ")[
            0
        ]
    )
    stranger.expect("invite", "host@example.org", "Take turns")
    host.write("tournament start 1").expect("error", said("refusals.too_few_entrants"))
    guest.reply("accept").expect("info", said("tournament_news.joined"))
    guest.write("tournament join 1").expect("error", said("refusals.already_entered"))
    guest.write("tournament start 1").expect("error", said("refusals.not_organiser"))
    stranger.reply("yes").expect(
        "info", said("tournaments.entry", players="host, guest and stranger")
    )

    club.wait(7)
    for person in (host, guest, stranger):
        person.read("info", said("tournaments.status.playing.else", count=3))
        turns = [
            person.read("board", said("board_events.opened", number=1))["X-PBeM-Turn"]
            for _ in range(2)
        ]
        assert sorted(turns) == ["theirs", "yours"]
    stranger.reply("decline").expect("error", said("refusals.too_late_to_decline"))
    club.member("late").write("tournament join 1").expect(
        "error", said("refusals.tournament_closed")
    )
    stranger.proven = True
    lose_in_order(club, (host, guest, stranger))
    final = host.unread()[-1]
    assert said("tournaments.status.winners", players="host") in final.words
    assert "A host x 1 1 2 1 1 B guest 0 x 1 1 0 2 C stranger 0 0 x 0 0 3" in final.words


def test_a_double_round_gives_each_pair_both_colours(club):
    entered(club, 3, "-double")
    pairs = Counter(club.board(number).players for number in range(101, 107))
    assert pairs == Counter((a, b) for a in (1, 2, 3) for b in (1, 2, 3) if a != b)


def test_a_large_field_plays_in_groups_and_then_a_final(club):
    people = entered(club, 7, "-group=4")
    people[0].unread()
    people[0].write("tournament 1").expect(
        "info", said("systems.heading.group", label=1), said("systems.heading.group", label=2)
    )
    lose_in_order(club, people)
    lose_in_order(club, people)
    in_final = said("tournaments.status.is_in_final", count=4)
    assert any(in_final in mail.words for mail in people[6].unread())
    assert (
        said("tournaments.status.winners", players="player0") in people[6].last.words
        and said("systems.heading.final") in people[6].last.words
    )
    people[6].write("tournaments").expect(
        "info", said("tournaments.status.winners", title="Hex tournament 1")
    )


def test_a_withdrawal_from_the_final_leaves_the_groups_as_they_ended(club):
    people = entered(club, 4, "-group=3")
    for number, loser in ((101, people[3]), (102, people[2])):
        loser.write(f"hex resign {number}")
    people[0].write("tournament withdraw 1")
    groups, _, final = people[1].unread()[-1].words.partition("Final:")
    assert said("tournaments.status.winners", players="player1") in Words(groups)
    assert "left" not in groups and "left" in final


def test_a_withdrawal_loses_the_running_games_and_keeps_the_finished(club):
    first, second, third = entered(club, 3)
    board = next(b for b in club.store.boards.running_of(1) if 2 in b.players)
    second.write(f"hex resign {board.number}")
    first.write("tournament withdraw 1")
    assert "C player0 0 1 x 1 0 left" in first.unread()[-1].words
    first.write("tournament withdraw 1").expect("error", said("refusals.not_entered"))
    third.write(f"hex resign {club.store.boards.running_of(3)[0].number}")
    assert said("tournaments.status.winners") in second.unread()[-1].words
    first.expect_nothing()


def test_a_tournament_game_nobody_moves_in_is_lost_on_time(club):
    people = entered(club, 2)
    club.wait(10)
    assert said("tournaments.status.winners") in people[0].unread()[-1].words


def test_a_tournament_without_entries_is_called_off(club):
    host = club.member("host")
    host.write("hex tournament -noclock").expect("error", said("refusals.tournament_needs_clock"))
    host.write("hex tournament -wait=2 -private").expect("info")
    club.member("guest").write("tournament 1").expect(
        "error", said("refusals.unknown_tournament", number=1)
    )
    club.wait(2)
    host.expect("info", said("tournaments.status.cancelled"))


def test_tournament_invitations_count_against_the_limits(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex challenge guest@example.org").expect("info")
    host.write("y tournament third@example.org guest@example.org")
    host.expect(
        "info",
        said("tournament_news.invited", count=1),
        said("tournament_news.invited", guests='"guest@example.org"'),
    )
    guest.expect("invite")
    assert len(club.inboxes["third@example.org"]) == 1


def test_tournament_games_are_rated(club):
    people = entered(club, 2)
    for person in people:
        person.unread()
    play(people, "c3 b2")
    people[0].reply("resign").read("result", said("footnotes.rated.else"))


def test_a_tournaments_mail_takes_one_word_replies(club):
    club.member("host").write("hex tournament")
    guest = club.person("guest")
    guest.write("join").expect("error", "tournament join 1")
    guest.write("tournament 1").expect("info", said("tournaments.how_to_enter.else"))
    guest.reply("Join").expect("confirm", '"tournament join 1"')
    guest.reply("yes").expect("info", said("tournament_news.joined"))
    guest.proven = True
    guest.reply("withdraw").expect("info", said("tournament_news.withdrawn"))


def test_a_swiss_says_that_withdrawals_ended_it(club):
    host, *others = entered(club, 4, "-system=swiss")
    for person in others:
        person.write("tournament withdraw 1")
    assert club.store.tournaments.get(1).stage == "over"
    told = " ".join(mail.words for mail in host.unread())
    assert "too few players were left" in told and "repeated" not in told


def test_a_cancelled_season_promotes_nobody(club):
    host, *_ = entered(club, 6, "-system=league -group=3")
    host.write("tournament cancel 1")
    tournament = club.store.tournaments.get(1)
    upper, lower = system_of(tournament).tables(tournament)
    assert not any(line.goes for line in (*upper.lines, *lower.lines))
