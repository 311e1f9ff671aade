"""A club of format 2 plays on, from the keys, links and cookies that its players then had."""

import json
from functools import partial

import pytest

from pbem.config import Web
from pbem.features.accounts.sessions import holder_of
from pbem.features.challenges.invitations import invitation_for
from pbem.pipeline.joining import use_link
from tests.conversation.club import DAY, START, Club
from tests.store.test_formats import FORMATS, load

KEPT = json.loads((FORMATS / "2.json").read_text())
FROZEN_AT = START + DAY


class UpgradedClub(Club):
    def _open(self):
        self.now = max(self.now, FROZEN_AT + 60)
        super()._open()


@pytest.fixture
def club(tmp_path):
    load(2, tmp_path)
    club = UpgradedClub(tmp_path, web=Web(url="https://games.example.org"))
    yield club
    club.shut_down()


def answer(club, kept, text):
    mail = KEPT[kept]
    person = club.person(mail["To"]).write(
        text, To=mail["Reply-To"], Subject=f"Re: {mail['Subject']}"
    )
    return person.unread()[0]


def token_of(kept):
    return KEPT[kept]["link"].rpartition("/")[2]


def number_of(club, handle):
    return club.store.players.by_handle(handle).number


def test_its_boards_play_on(club):
    for kept, text, number, moves in [
        ("an old board", "f6", 103, "d5 k2 e7"),
        ("a plan", "k4", 103, "d5 k2 e7 k4 d9"),
        ("an undo request", "yes", 105, "a1 b1"),
        ("a private board", "d4", 106, "b2 c3 d4"),
        ("a live board", "a1", 111, "b2 c3 d4 a1"),
        ("a list", "117 a1", 117, "a1"),
    ]:
        answer(club, kept, text)
        assert club.moves(number) == moves, kept
    assert answer(club, "a draw offer", "yes").event == "result"
    assert club.board(104).end == "agreed"
    assert "mind the left edge" in answer(club, "an old board", "notes").words
    assert answer(club, "a result", "rematch").event == "board"


def test_its_questions_are_answered(club):
    for kept, text, number, moves in [
        ("a doubtful move", "yes", 107, "b2 c3 d4"),
        ("a choice", "e5", 108, "b2 c3 e5"),
        ("a preview", "yes", 109, "d4 e5 c3"),
    ]:
        answer(club, kept, text)
        assert club.moves(number) == moves, kept
    for kept in ("a resignation", "a question", "a new address", "a tournament's invitation"):
        answer(club, kept, "yes")
    answer(club, "an invitation", "accept")
    assert (club.board(110).end, club.board(113).stage) == ("resign", "open")
    assert club.store.boards.count_running(number_of(club, "new")) == 1
    assert club.store.players.by_handle("ben").address == "ben2@example.org"
    assert number_of(club, "guest") in club.store.tournaments.get(3).entrants


def test_its_tasks_are_done_and_its_queue_is_sent(club):
    club.wait(1.1)

    def got(name, words):
        return [mail for mail in club.inboxes[f"{name}@example.org"] if words in mail.words]

    assert got("waiting", "ann") and got("cat", "Round two begins soon")
    assert len(got("dan", "We move house.")) == 1 and not club.inboxes["gone@example.org"]
    assert any(b"tournament-2.csv" in mail.raw for mail in club.inboxes["ben@example.org"])
    assert "invite" in [mail.event for mail in club.inboxes["ben@example.org"]]
    assert "puzzle" in [mail.event for mail in club.inboxes["cat@example.org"]]
    assert got("eve", "114") and got("ann", "106") and club.board(121).tournament == 4
    assert club.store.seeks.of(number_of(club, "dan")) == []
    assert len(club.store.reviews.queue()) == 1
    assert club.store.tasks.next_due(club.now + DAY, low_priority=False) is None


def test_its_competitions_and_seeks_go_on(club):
    answer(club, "a ladder game", "resign")
    assert club.store.ladders.order("hex") == [number_of(club, n) for n in ("cat", "ann", "ben")]
    ben, dan = club.person("ben", proven=True), club.person("dan", proven=True)
    ben.write("hex resign 116\ny resign 118\ny resign 119")
    dan.write("hex resign 117\ny resign 120")
    swiss, league = club.store.tournaments.get(1), club.store.tournaments.get(2)
    assert (len(swiss.rounds), league.winners) == (2, [number_of(club, "cat")])
    assert club.store.tournaments.get(5).season == 2
    club.member("fay").write("star seek -days=3\ny seek -private")
    assert club.store.boards.count_running(number_of(club, "fay")) == 2


def test_its_players_keep_what_they_had(club):
    assert answer(club, "a puzzle", KEPT["a puzzle"]["move"])["X-PBeM-Result"] != "lost"
    assert answer(club, "a lesson", "solution").event == "puzzle"
    assert answer(club, "a review", "review").event == "review"
    ann = club.person("ann")
    answer(club, "a message", "At noon, then")
    ann.expect("message", "At noon, then")
    ann.write("settings ann Sesame7").expect("info", "Europe/Paris")
    assert club.store.players.by_handle("ben").vacation.starts_at == 1_801_440_000  # 1 February
    assert club.board(102).terms.rated and club.board(106).terms.private


def test_its_links_and_sessions_sign_in(club):
    def holder(session, board=None):
        return holder_of(club.store, session, club.now, board).handle

    assert holder(KEPT["a sign-in link"]["session"]) == "dan"
    club.runner.perform(partial(use_link, link=token_of("a sign-in link"), session="new"))
    assert holder("new") == "dan"
    invitees = KEPT["an accepted invitation"]["session"]
    assert holder(invitees, board=114) == "eve"
    assert holder_of(club.store, invitees, club.now) is None
    assert invitation_for(club.store, token_of("an invitation")).number == 113
