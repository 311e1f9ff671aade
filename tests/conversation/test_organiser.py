"""Tournaments of each system, as their organiser runs them by mail."""

import csv
import io
from email import message_from_bytes, policy

import pytest
from sgfmill import sgf_grammar

from pbem.config import Limits, Web
from pbem.features.operator import admin, correcting
from pbem.features.play.turns import end_board
from tests.messages import said


def begun(club, count, options="", *, host_plays=False):
    """The organiser, and players who have read all their mail."""
    host, people = club.member("host"), [club.member(f"p{n}") for n in range(count)]
    host.write(f"hex tournament -size=3 {options}")
    if not host_plays:
        host.write("tournament withdraw 1")
    for person in people:
        person.write("tournament join 1")
    host.write("tournament start 1")
    for person in (host, *people):
        person.unread()
    return host, people


def running(club):
    return club.store.boards.public(limit=999, over=False)[::-1]


def finish_round(club):
    """Whoever became a member first wins."""
    for board in running(club):
        loser = club.store.players.get(max(board.players))
        club.person(loser.address, proven=True).write(f"hex resign {board.number}")


def latest(person):
    person.unread()
    return person.last


def parsed(mail):
    return message_from_bytes(mail.raw, policy=policy.default)


def files(person, number=1):
    person.write(f"tournament export {number}")
    parts = parsed(latest(person)).iter_attachments()
    return {part.get_filename()[-3:]: part.get_payload(decode=True) for part in parts}


def rows(person, number=1):
    return list(csv.DictReader(io.StringIO(files(person, number)["csv"].decode("utf-8-sig"))))


def test_a_club_is_invited_as_far_as_the_limit_allows(open_club):
    club = open_club(limits=Limits(invitations_per_player=2), web=Web(url="https://example.org"))
    host, member = club.member("host"), club.member("member")
    a, b, c = map(club.person, "abc")
    host.write(f"hex tournament {a.address} {b.address} {c.address} member nobody\nBring cake!")
    host.expect(
        "info",
        said("tournament_news.invited", count=3),
        said("tournament_news.invited", guests='"c@example.org"'),
        '"nobody"',
    )
    assert "https://example.org/tournament/1" in host.last.text
    for guest in (a, b, member):
        guest.expect("invite", "Bring cake!")
    host.write("tournament invite 1 member c@example.org").expect(
        "info", said("tournament_news.invited.else")
    )
    club.runner.perform(lambda tx: admin.allow_invitations(tx, "host", 3))
    host.write("tournament invite 1 c@example.org").expect(
        "info", said("tournament_news.invited", count=1)
    )
    c.expect("invite")

    a.reply("join").expect("info", said("tournament_news.joined"))
    b.reply("decline")
    host.write("tournament roster 1").expect(
        "info", "Not answered (2): - member - c@example.org", "Entered (2)", "left (1): - b@"
    )
    a.write("tournament roster 1").expect("error", said("refusals.not_organiser"))
    host.write("tournament remind 1\nLast call").expect(
        "info", said("tournaments.reminding", count=2)
    )
    host.write("tournament remind 1").expect("info", said("tournaments.reminding.else"))
    c.expect("invite", said("tournaments.invite.again"), "Last call")
    c.reply("Join").expect("info", said("tournament_news.joined"))


def test_a_pasted_list_of_addresses_is_not_passed_on_as_a_note(club):
    host, guests = club.member("host"), [club.person(f"guest{n}") for n in range(4)]
    a, b, c, d = (guest.address for guest in guests)
    host.write(f'hex tournament -name="Winter\nLeague" {a}\n{b} {c}\n{d}\n\nWelcome!')
    host.expect("info", said("tournament_news.invited", count=4), '"Winter League"')
    assert "guest1" not in guests[0].expect("invite", "Welcome!").text


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("-name=“Coupe d’Été”", "Coupe d'Été"),
        ("Name = 'Bob's cup, 2' -double", "Bob's cup, 2"),
        ("-name==?utf-8?q?x?=", "=?utf-8?q?x?="),
        ('-name="tournament 9: <b>a@b.org</b>"', "tournament 9: <b>a@b.org</b>"),
    ],
)
def test_a_name_stays_text(club, written, name):
    host, guest = club.member("host"), club.member("guest")
    mail = host.write(f"hex tournament {written} guest").expect("info", f'"{name}"')
    assert parsed(mail)["Subject"] == f"Hex tournament 1: {name}"
    assert mail.raw.isascii() and b"<b>a@b" not in mail.raw.partition(b"text/html")[2]
    guest.write("join", Subject=f"Re: {mail.message['Subject']}")
    assert said("tournament_news.joined") in latest(guest).words
    assert rows(host)[0]["tournament"] == ("'" if name[0] == "=" else "") + name


def test_a_question_repeats_no_name(club):
    host = club.person("host")
    assert "pills" not in host.write('hex tournament -name="Cheap pills"').expect("confirm").text
    host.reply("yes").expect("info", '"Cheap pills"')


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hex tournament -system=ladder", '"roundrobin" or "swiss"'),
        ("hex tournament -rounds=3", said("refusals.option_of_other_system", name="rounds")),
        ('hex tournament -name="Winter', said("refusals.unclosed_quote")),
        ("hex tournament -name=" + "x" * 41, said("refusals.bad_tournament_name", longest=40)),
        ("hex tournament -start=3/4", "2027-01-10"),
        ("hex tournament -start=2026-01-01", said("refusals.bad_start_date")),
        ("tournament result 1 101", "tournament result 1 101 guest"),
        ("tournament announce 1 We start on Monday at nine", said("refusals.organiser_misuse")),
    ],
)
def test_a_faulty_command_is_explained(club, line, words):
    club.member("host").write(line).expect("error", words)


@pytest.mark.parametrize("day", ["2027-01-18", '"18 Jan"', '"Mon 18 Jan 2027"'])
def test_a_tournament_with_a_date_waits_for_it(club, day):
    host = club.member("host")
    host.write(f"hex tournament -size=3 -players=2 -start={day}").expect("info", "18 Jan 2027")
    club.member("guest").write("tournament join 1")
    club.member("third").write("tournament join 1").expect(
        "error", said("refusals.tournament_full")
    )
    club.wait(2.5)
    assert not running(club)
    club.wait(0.25)
    assert len(running(club)) == 1


@pytest.mark.parametrize(
    ("day", "event", "words"),
    [
        ("Tomorrow", "info", "16 Jan 2027"),
        ("1.2.2027", "error", said("refusals.ambiguous_date")),
        ("01-02-2027", "error", said("refusals.ambiguous_date")),
        ('"Tuesday 18 January"', "error", said("refusals.wrong_weekday")),
        ("18 Jan", "error", said("refusals.bad_start_date")),
    ],
)
def test_the_answer_says_what_became_of_a_start_date(club, day, event, words):
    club.member("host").write(f"hex tournament -start={day}").expect(event, words)


def test_a_guest_who_declines_is_told_so_and_may_still_join(club):
    club.member("host").write("hex tournament -name=Cup guest@example.org")
    guest = club.person("guest")
    guest.reply("decline", guest.inbox[0]).expect(
        "info", said("tournaments.declined", title='Hex tournament 1 ("Cup")')
    )
    guest.reply("join").expect("info", said("tournament_news.joined"))


def test_a_long_guest_list_is_wrapped_in_the_question(club):
    guests = " ".join(f"guest-{number}@example.org" for number in range(12))
    host = club.person("host")
    question = host.write(f"hex tournament {guests}").expect("confirm", guests)
    assert max(map(len, question.text.splitlines())) <= 72
    unmarked = f"yes\n\n{question.text}"
    host.write(unmarked, To=question["Reply-To"]).expect(
        "info", said("tournament_news.invited", count=12)
    )
    assert club.store.tournaments.find(2) is None


def test_a_number_before_the_verb_is_shown_the_right_form(club):
    club.member("host").write("tournament 1 roster").expect("error", "tournament roster 1")


def test_an_announcement_reaches_all_players_and_runs_no_command(club):
    host, people = begun(club, 2)
    host.write("tournament announce 1\nDinner on Friday.\nhelp").expect(
        "info", said("tournaments.announced", count=2)
    )
    for person in people:
        person.expect("message", "Dinner on Friday. | help")
    people[0].reply("I will bring the wine.")
    host.expect("message", "bring the wine")
    host.write("tournament announce 1").expect("info", said("tournaments.announced.has_text"))


def test_rulings_change_the_table_and_no_rating(club):
    host, (a, b, c) = begun(club, 3, host_plays=True)
    number = {frozenset(board.players): board.number for board in running(club)}
    own, ab, ac, bc = (number[frozenset(pair)] for pair in ((1, 2), (2, 3), (2, 4), (3, 4)))
    host.write(f"tournament result 1 {own} host").expect("error", said("refusals.own_game"))
    host.write(f"tournament result 1 {ab} p2").expect("error", '"draw" or "replay"')
    a.write(f"tournament result 1 {ab} p0").expect("error", said("refusals.not_organiser"))
    for move in ("a1", "b1"):
        mover = club.store.players.get(club.board(ab).players[club.board(ab).turn])
        club.person(mover.address, proven=True).write(f"hex move {ab} {move}")
    host.write(f"tournament result 1 {ab} p0\nThe engine was found.").expect("info", "1*")
    result, ruling = sorted(b.unread()[-2:], key=lambda mail: mail.event, reverse=True)
    assert result["X-PBeM-Result"] == "lost" and "The engine was found" in ruling.words
    assert club.store.ratings.of(2) == []
    c.expect_nothing()

    c.write(f"hex resign {ac}")
    host.write(f"tournament result 1 {ac} draw").expect(
        "info", said("systems.ruling.draw", number=ac)
    )
    host.write(f"tournament result 1 {bc} replay").expect(
        "info", said("systems.ruling.replay", number=bc)
    )
    assert club.board(bc).is_over and running(club)[-1].players == club.board(bc).players
    points = {row["id"]: row["points"] for row in rows(host)}
    assert points == {"p0": "1.5", "p2": "0.5", "host": "0", "p1": "0"}


def test_a_game_that_the_operator_ends_is_no_loss_and_can_be_ruled_on(club):
    host, _ = begun(club, 2)
    club.runner.perform(lambda tx: admin.end_game(tx, 101, None))
    club.flush()
    assert (
        "p0 x - 0" in latest(host).words
        and said("tournament_tables.legend.void") in host.last.words
    )
    host.write("tournament result 1 101 p1")
    assert said("tournaments.status.winners", players="p1") in latest(host).words
    club.wait(7.1, step=86_400)
    host.write("tournament result 1 101 p0").expect("error", said("refusals.too_late_to_rule"))


def test_the_operator_rules_on_the_organisers_game_and_corrects_the_table(open_club):
    club = open_club(operator="boss@example.org")
    host, (guest,) = begun(club, 1, host_plays=True)
    club.member("boss").write("tournament result 1 101 p0")
    assert said("tournaments.status.winners", players="p0") in latest(host).words
    correction = correcting.plan_correction(club.store, 101, "host", drawn=False)
    club.runner.perform(lambda tx: correcting.correct_result(tx, correction))
    club.flush()
    assert said("tournaments.status.winners", players="host") in latest(guest).words


def test_a_stranger_is_not_invited_twice_by_way_of_removal(club):
    host, guest = club.member("host"), club.person("guest")
    host.write("hex tournament guest@example.org").expect("info")
    host.write("tournament remove 1 guest@example.org").expect(
        "info", said("tournament_news.removed", player="guest@example.org")
    )
    host.write("tournament invite 1 guest@example.org").expect(
        "info", said("tournament_news.invited.else")
    )
    guest.expect("invite")
    guest.reply("join").expect("error", said("refusals.tournament_closed"))


def test_a_latecomer_is_added_and_a_dropout_removed(club):
    host, (a, b) = begun(club, 2)
    late = club.person("late")
    host.write("tournament add 1 late@example.org").expect(
        "info", said("tournament_news.invited", count=1)
    )
    late.expect("invite", said("tournaments.invite.else"))
    late.reply("join").read("info", said("tournament_news.joined"))
    assert len(running(club)) == 3
    host.write("tournament remove 1 p1").expect(
        "info", said("tournament_news.removed", player="p1"), "p1 0 0 x 0 0 removed"
    )
    assert any(said("tournament_news.removed.reader") in mail.words for mail in b.unread())
    assert [set(board.players) for board in running(club)] == [{2, 4}]
    assert [row["withdrew"] for row in rows(a)] == ["no", "no", "yes"]


def test_cancelling_ends_all_games_and_the_league(club):
    host, people = begun(club, 4, "-system=league")
    host.write("tournament cancel 1").expect("info", said("tournament_news.cancelled"))
    assert not running(club) and club.store.tournaments.find(2) is None
    assert [mail["X-PBeM-Result"] for mail in people[0].unread()] == ["", *["none"] * 3]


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
