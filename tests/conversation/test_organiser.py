"""What the organiser of a tournament does by mail."""

import pytest

from pbem.config import Limits, Web
from pbem.features.operator import admin, correcting
from tests.conversation.tournaments import begun, latest, parsed, rows, running
from tests.messages import said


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
