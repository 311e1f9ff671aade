"""Live clocks stand while the site cannot be used, and the most urgent boards are shown."""

import signal

import pytest

from pbem.club.terms import Terms
from pbem.features.play.moves import play_move
from pbem.features.play.turns import open_board, start_clock
from pbem.rules.catalog import game_named
from tests.live import Daemon, Player, pbem, wait_for
from tests.web.visiting import WEB, Visitor, add_board, arranging, member, site_of

psutil = pytest.importorskip("psutil")


def test_while_the_site_is_frozen_live_clocks_stand_and_status_says_so(tmp_path, sink):
    def status():
        return pbem("status", "--config", daemon.settings_file).stdout

    with Daemon(tmp_path, sink, *WEB, settings="[computer]\nenabled = false") as daemon:
        assert Visitor(site_of(daemon)).get("/").status == 200
        (site,) = psutil.Process(daemon.process.pid).children()
        with arranging(daemon) as tx:
            game, players = game_named("hex"), (member(tx, "red"), member(tx, "blue"))
            board = open_board(tx, game, game.resolve({}, tx.rng), Terms(minutes=1), players)
            for move in ("c3", "b2"):
                play_move(tx, board, board.turn, move)
            board.clock.banks[0] = 4.5
            start_clock(tx, board)
            site.send_signal(signal.SIGSTOP)
        try:
            wait_for(lambda: "The site does not answer" in status())
            with arranging(daemon) as tx:
                assert not tx.store.boards.get(board.number).is_over
        finally:
            site.send_signal(signal.SIGCONT)
        wait_for(lambda: any(mail["X-PBeM-Result"] == "lost" for mail in sink.mails))
        wait_for(lambda: "The site does not answer" not in status())


def test_of_301_waiting_boards_all_are_counted_and_the_most_urgent_leads(daemon, site):
    with arranging(daemon) as tx:
        boards = [add_board(tx, "hex", handles=("keen", "other"), size=3) for _ in range(301)]
        boards[-1].clock.banks[0] /= 2
        for board in boards:
            start_clock(tx, board)
    page = Visitor.signed_in(daemon, "keen").get("/me")
    assert "301" in page.all("string(//h1)")
    assert page.all("//*[@id='waiting']//a/@href")[0].endswith(f"/{boards[-1].number}")
    keen = Player(daemon, "keen@example.org")
    keen.write("list")
    listing = keen.expect("info").text
    assert "301 " in listing
    assert listing.index(str(boards[-1].number)) < listing.index(str(boards[1].number))
