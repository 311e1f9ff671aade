"""The site as a part of the daemon: health, unsubscribing, floods, and its process."""

import os
import re
import resource
import signal
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from pbem.web.fair_queue import MOST_WAITING, MOST_WAITING_OF_ONE
from tests.live import PATIENCE, Daemon, Player, Sink, free_port, play, start_game, wait_for
from tests.web.visiting import WEB, add_board, arranging, fetch, site_of

ONE_CLICK = "List-Unsubscribe=One-Click"
needs_linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux")


def site_process(daemon):
    pid = daemon.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    (found,) = (c for c in children if b"pbem.web" in Path(f"/proc/{c}/cmdline").read_bytes())
    return int(found)


def health_becomes(site, text):
    return wait_for(lambda: (page := fetch(f"{site}/healthz")).text == text and page, text)


def is_closed(site):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(site).port)) != 0


@pytest.mark.parametrize("path", ["", "nothing", "healthz", "static/board.js", "boards?before=x"])
def test_every_answer_has_the_strict_policy(path, site):
    headers = fetch(f"{site}/{path}").headers
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert {word for rule in policy.split(";") for word in rule.split()[1:]} == {"'none'", "'self'"}
    assert headers["Referrer-Policy"] == "no-referrer"


def test_a_malformed_request_leaves_no_token_in_the_log(daemon, site):
    with socket.create_connection(("127.0.0.1", urlsplit(site).port)) as client:
        client.sendall(b"GET /board/101?t=secrettoken HTTP/9 x\r\n\r\n")
        assert b" 400 " in client.recv(100)
    assert "secrettoken" not in daemon.log


def test_health_fails_while_mail_cannot_go_out(daemon, site):
    assert health_becomes(site, "ok\n").status == 200
    daemon.sink.refuse = lambda stage, _: "421 4.3.2 Closed for host@example.org"
    host = Player(daemon, "host@relay.example.org")
    host.write("help")
    assert health_becomes(site, "relay: mail cannot go out\n").status == 503
    daemon.sink.refuse = lambda *_: None
    host.expect("info")
    assert health_becomes(site, "ok\n").status == 200


@needs_linux
def test_health_fails_while_mail_cannot_come_in_or_be_stored(tmp_path):
    mailbox = f'host = "127.0.0.1", port = {free_port()}, user = "u", password = "p"'
    with Daemon(tmp_path, None, *WEB, settings=f"mailbox = {{{mailbox}}}") as daemon:
        site, not_in = site_of(daemon), "mailbox: mail cannot be fetched\n"
        assert health_becomes(site, not_in).status == 503
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, most))  # a full disk
        assert health_becomes(site, f"{not_in}store: mail cannot be stored\n").status == 503


def test_one_click_unsubscribes_and_a_mere_visit_does_not(tmp_path):
    listen, public = f"127.0.0.1:{free_port()}", "https://games.example.org"
    settings = f'web = {{listen = "{listen}", url = "{public}"}}'
    with Sink() as sink, Daemon(tmp_path, sink, settings=settings) as daemon:
        host, guest = Player(daemon, "host@example.org"), Player(daemon, "guest@example.org")
        host.write("hex challenge guest@example.org")
        host.expect("confirm")
        host.reply("yes")
        invitation = guest.expect("invite")
        assert invitation["List-Unsubscribe-Post"] == ONE_CLICK
        key = re.search(f"<{public}/unsubscribe/(.*)>", invitation["List-Unsubscribe"])[1]
        reply_key = re.search(r"\+(\w+)@", invitation["Reply-To"])[1]
        url = f"http://{listen}/unsubscribe/"

        def has_stopped():
            with arranging(daemon) as tx:
                return tx.store.players.has_stopped(guest.address)

        assert fetch(url + key).all("//main//form/@method") == ["post"]
        assert fetch(url + key, "HEAD").status == 200
        for wrong in (reply_key, key[:-2], "%C3%A9"):
            assert fetch(url + wrong, "POST", ONE_CLICK).status == 404
        assert not has_stopped()
        assert [fetch(url + key, "POST", ONE_CLICK).status for _ in range(2)] == [200, 200]
        assert has_stopped()
        assert key not in daemon.log


@needs_linux
def test_a_flood_is_refused_in_part_while_mail_and_other_visitors_go_on(daemon, site):
    with arranging(daemon) as tx:
        path = f"/board/{add_board(tx, 'hex', size=3).number}"

    def flood(visitors, meanwhile=lambda: None):
        """The site is held still while they ask, so that all their requests wait at once."""
        fetch(site)
        process = site_process(daemon)
        with ExitStack() as stack:
            os.kill(process, signal.SIGSTOP)
            try:
                calls = [HTTPConnection(urlsplit(site).netloc, timeout=PATIENCE) for _ in visitors]
                for call, visitor in zip(calls, visitors, strict=True):
                    stack.enter_context(closing(call))
                    call.request("GET", path, headers={"X-Forwarded-For": visitor})
                meanwhile()
            finally:
                os.kill(process, signal.SIGCONT)
            return [call.getresponse().status for call in calls]

    def play_by_mail():
        players = start_game(daemon, "hex", "-size=2")
        play(players, ["a1", "b1", "a2"])
        assert players[0].last["X-PBeM-Result"] == "won"

    *crawler, reader = flood(["192.0.2.1"] * 3 * MOST_WAITING_OF_ONE + ["192.0.2.2"], play_by_mail)
    assert (set(crawler), reader) == ({200, 429}, 200)
    assert set(flood([f"192.0.2.{index % 200}" for index in range(MOST_WAITING + 50)])) == {
        200,
        503,
    }
    assert fetch(site + path).status == 200


@needs_linux
def test_the_site_is_started_again_and_never_outlives_the_daemon(tmp_path):
    with Daemon(tmp_path, None, *WEB) as daemon:
        site = site_of(daemon)
        assert fetch(site).status == 200
        process = site_process(daemon)
        assert os.getpriority(os.PRIO_PROCESS, process) == min(os.nice(0) + 10, 19)
        os.kill(process, signal.SIGKILL)
        wait_for(lambda: "a fault in serving the web site" in daemon.log)
        assert fetch(site).status == 200
        daemon.kill()
        wait_for(lambda: is_closed(site), "the port to be free")


def test_metrics_are_off_unless_asked_for(site):
    assert fetch(f"{site}/metrics").status == 404
