"""Sessions of format 2 that an invitation or a former mailbox may have opened lose that power."""

from contextlib import closing
from hashlib import sha256

import pytest
from sqlite_utils import Database

from pbem.store.migrations import migrations
from pbem.store.store import FILE_NAME, Store
from tests.store.test_formats import load

YEAR = 365 * 86_400


@pytest.mark.parametrize(
    ("seat", "log", "on_its_board", "elsewhere"),
    [
        ("challenger", [(-9, "sent", "info")], True, True),
        ("challenger", [(-9, "sent", "confirm"), (9, "sent", "info")], False, False),
        ("invitee", [(-9, "sent", "invite")], True, False),
        ("invitee", [(-9, "sent", "invite"), (-5, "received", "accept 101")], True, True),
    ],
)
def test_a_session_keeps_what_it_is_known_to_deserve(tmp_path, seat, log, on_its_board, elsewhere):
    load(1, tmp_path)
    with closing(Database(tmp_path / FILE_NAME)) as db:
        migrations.apply(db, stop_before="to_format_3")
        board = db["boards"].get(101)
        side = board["challenger"] ^ (seat == "invitee")
        player = db["players"].get(board["second" if side else "first"])
        number, began = player["number"], int(board["opened_at"]) + 60
        with db.conn:
            db.execute("UPDATE boards SET accepted = 0 WHERE number > 101")
            session = sha256(b"token").digest(), number, began + YEAR
            db.execute("INSERT INTO sessions VALUES (?, 'session', ?, ?)", session)
            for place, (delay, outcome, detail) in enumerate(log):
                row = number, place, began + delay, outcome, player["address"], detail
                db.execute("INSERT INTO mail_log VALUES (?, ?, ?, ?, ?, NULL, ?)", row)
    with closing(Store.open(tmp_path, if_older="migrate")) as store:
        holders = [store.sessions.player_of("token", began, n) for n in (101, None)]
    assert [holder == number for holder in holders] == [on_its_board, elsewhere]
