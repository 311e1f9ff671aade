"""`pbem admin` beside a running daemon."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest

from pbem.store.store import Store
from tests.live import Daemon, Player, Sink, compose, play, start_game, wait_for
from tests.messages import said
from tests.tools.running import run

NUMBERS = count(1)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Sink() as sink, Daemon(tmp_path_factory.mktemp("admin"), sink) as running:
        yield running


class Table:
    """A game with two moves, between players who have no other."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.ids = [f"{role}{next(NUMBERS)}x" for role in ("host", "guest")]
        addresses = tuple(f"{name}@example.org" for name in self.ids)
        self.players = self.host, self.guest = start_game(daemon, "hex", "-size=5", addresses)
        play(self.players, ["a1", "b2"])
        self.board = self.host.last["X-PBeM-Board"]

    def admin(self, *arguments, exit_code=0, **options):
        result = run(self.daemon, "admin", *arguments, **options)
        assert result.exit_code == exit_code, result.output
        return result.output

    def both(self, event, header):
        return [player.expect(event)[header] for player in self.players]


@pytest.fixture
def table(daemon):
    return Table(daemon)


def test_listing(table):
    (row,) = table.admin("boards", "--player", table.guest.address.upper()).splitlines()[1:]
    assert row.split()[:5] == [table.board, "hex", *table.ids, "2"]
    assert row.endswith(f"{table.ids[0]} to move")
    rows = [row.split() for row in table.admin("players").splitlines()]
    assert [table.ids[0], table.host.address, "1", "member"] in rows


def test_a_move_is_taken_back_and_the_old_key_plays_nothing(table):
    old = table.host.last
    assert "Took back a1 b2" in table.admin("undo", table.board, "--moves", 2)
    assert table.both("board", "X-PBeM-Moves") == ["0", "0"]
    assert "operator" in table.host.last.text
    table.host.reply("c3", to=old)
    assert table.host.read()["X-PBeM-Moves"] == "0"
    table.host.reply("c3")
    assert table.both("board", "X-PBeM-Moves") == ["1", "1"]


def test_a_game_is_ended_with_no_winner(table):
    table.admin("end", table.board)
    assert table.both("result", "X-PBeM-Result") == ["none", "none"]
    assert "is over" in table.admin("undo", table.board, exit_code=1)
    assert table.ids[0] not in table.admin("boards")
    assert "over (operator)" in table.admin("boards", "--all", "--player", table.ids[0])


def test_a_game_is_awarded(table):
    table.admin("end", table.board, "--winner", table.ids[1])
    assert table.both("result", "X-PBeM-Result") == ["lost", "won"]


def test_time_is_added(table):
    table.admin("add-time", table.board, table.ids[1], 3)
    assert "3 days" in " ".join(table.guest.expect("board").text.split())
    with closing(Store.open(table.daemon.data, read_only=True)) as store:
        assert round(store.boards.get(int(table.board)).clock.banks[1] / 86_400) == 10 + 2 + 3


def test_a_lost_address_is_replaced_and_its_keys_die(table):
    moved, old = Player(table.daemon, f"new-{table.host.address}"), table.host.last
    table.admin("change-address", table.ids[0], moved.address)
    assert table.ids[0] in moved.expect("info").text
    assert moved.expect("board")["X-PBeM-Turn"] == "yours"
    table.host.expect("info")
    table.guest.expect("board")
    moved.reply("c3", to=old)
    assert moved.read()["X-PBeM-Moves"] == "2"
    moved.reply("d4")
    assert table.guest.expect("board")["X-PBeM-Moves"] == "3"
    assert len(table.host.inbox) == table.host.mails_read


def test_a_ban_and_its_end(table):
    table.admin("ban", table.ids[0])
    assert table.guest.expect("result")["X-PBeM-Result"] == "won"
    assert said("operator.banned") in table.host.expect("info").words
    table.host.reply("help")
    table.admin("unban", table.host.address)
    assert said("operator.unbanned") in table.host.expect("info").words
    table.host.reply("help twixt")
    assert "TwixT" in table.host.expect("info").text


def test_an_address_is_banned_before_it_writes(table):
    pest = Player(table.daemon, "pest@example.org")
    table.admin("ban", pest.address)
    pest.write("help")
    table.host.reply(f"hex challenge {pest.address}")
    table.host.read()
    assert pest.inbox == []


def test_an_erased_player_leaves_nothing_but_a_taken_id(table):
    table.admin("erase", table.ids[0], input="n\n", exit_code=1)
    table.admin("erase", table.host.address, "--yes")
    assert said("operator.erased") in table.host.expect("info").words
    result = table.guest.expect("result")
    assert (result["X-PBeM-Result"], table.ids[0].encode() in result.raw) == ("won", False)
    files, address = list(table.daemon.data.glob("pbem.db*")), table.host.address.encode()
    wait_for(lambda: not any(address in file.read_bytes() for file in files), "the wiping")
    with closing(sqlite3.connect(table.daemon.data / "pbem.db")) as db:
        traces = [row for row in db.iterdump() if table.ids[0] in row]
    assert [row.split()[2] for row in traces] == ['"handles"']


def test_mistakes_are_named_and_change_nothing(table):
    other = Table(table.daemon)
    before = table.admin("boards"), table.admin("players")
    for words, arguments in {
        "no board 9999": ("end", 9999),
        "only 2": ("undo", table.board, "--moves", 3),
        "no player nobody": ("ban", "nobody"),
        "does not play on": ("end", table.board, "--winner", other.ids[0]),
        "is not banned": ("unban", table.ids[0]),
        "belongs to": ("change-address", table.ids[0], table.guest.address),
        "bare address": ("change-address", table.ids[0], "nowhere"),
    }.items():
        assert words in table.admin(*arguments, exit_code=1)
    assert (table.admin("boards"), table.admin("players")) == before


def test_a_message_kept_aside_is_taken_at_last(table):
    file = table.daemon.data / "kept-aside" / "move.eml"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(compose(table.host.address, "c3", table.host.last).as_bytes())
    table.admin("retry", file)
    assert table.both("board", "X-PBeM-Moves") == ["3", "3"]
    assert not file.exists()
