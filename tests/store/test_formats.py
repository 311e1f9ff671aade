"""Every released format opens and plays on, from the keys that were then in mailboxes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pbem.store.errors import UnusableStore
from pbem.store.migrations import FORMAT_VERSION
from pbem.store.store import FILE_NAME, Store
from tests.conversation.club import Club
from tests.messages import said

FORMATS = Path(__file__).with_name("formats")


def load(version, folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript((FORMATS / f"{version}.sql").read_text())


@pytest.fixture
def club(tmp_path):
    load(1, tmp_path)
    club = Club(tmp_path)
    club.restart(down_for=20 * 86_400)
    yield club
    club.shut_down()


def answer(club, kept, text):
    mail = json.loads((FORMATS / "1.json").read_text())[kept]
    return club.person(mail["To"]).write(
        text, To=mail["Reply-To"], Subject=f"Re: {mail['Subject']}"
    )


@pytest.mark.parametrize(
    ("kept", "text", "event", "words"),
    [
        ("twixt", "k8", "board", "1.d5 (swap) 2.k2 3.e7 4.k4 5.d6 6.k6 7.f5-d5e7 8.k8"),
        ("randomlinks", "g7", "board", "1.d4 (swap) 2.a1 3.g7"),
        ("hex", "a1", "board", "1.b2 2.a1"),
        ("y", "c1", "board", said("board_events.moved", player="guest", move="c2")),
        ("havannah", "yes", "result", said("board.opening.is_drawn")),
        ("star", "pass", "result", said("position.players", side="Black", count=0)),
        ("paper and pencil", "c4", "board", "1.c4 (swap) 2.c4"),
        ("an old board", "f6", "error", said("refusals.stale")),
        ("a result", "rematch", "board", said("board.opening.your_turn", number=111)),
        (
            "an invitation",
            "accept",
            "board",
            said("board.opening.is_over", player="opener", number=109),
        ),
        ("a question", "yes", "board", said("board_events.opened.is_reader", player="guest")),
        ("hex", "hex puzzle", "puzzle", "to move and win"),
        ("a list", "103 a1", "board", "1.b2 2.a1"),
    ],
)
def test_a_key_of_format_1_plays_on(club, kept, text, event, words):
    answer(club, kept, text).expect(event, words)


def test_the_rest_of_format_1_is_whole(club):
    assert club.board(101).position.links == (("d6", "f5"), ("e7", "f5"))
    assert len(club.inboxes["waiting@example.org"]) == 1
    host, third = club.person("host"), club.member("third")
    host.write("settings host Sesame7").expect(
        "info", said("account.settings", player="opener"), "Europe/Paris"
    )
    third.write("hex standings").expect("info", "opener 1662?")
    third.write("tournament 1").expect("info", said("tournaments.status.playing.else"))
    third.write("star seek").expect("board", said("board.opening.is_over", player="opener"))
    third.write("hex challenge gone@example.org").expect("error")


def test_a_running_tournament_of_format_1_goes_on_to_its_end(club):
    board = club.board(110)
    loser, winner = (club.store.players.get(number) for number in board.players)
    person = club.person(loser.address, proven=True).write("hex resign 110")
    assert said("tournaments.status.winners", players=winner.handle) in person.unread()[-1].words


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_a_migrated_database_is_like_a_new_one(tmp_path, version):
    def schema(folder):
        with closing(Store.open(folder, if_older="migrate")) as store:
            return sorted(store.db.schema.removesuffix(";").split(";\n"))

    load(version, tmp_path)
    assert schema(tmp_path) == schema(tmp_path / "new")


def test_a_later_format_is_refused(tmp_path):
    with closing(Store.open(tmp_path)) as store, store.transaction():
        store.meta.set("format", FORMAT_VERSION + 1)
    with pytest.raises(UnusableStore, match="upgrade pbem"):
        Store.open(tmp_path)
