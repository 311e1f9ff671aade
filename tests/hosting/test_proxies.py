"""The shipped configurations of Caddy and nginx, in front of the real daemon."""

from http.client import HTTPSConnection

import pytest

from tests.hosting.proxies import Caddy, Nginx
from tests.live import Daemon, Sink, start_game, wait_for
from tests.web.visiting import Events, Visitor, fetch, link_in


@pytest.mark.parametrize("kind", [Caddy, Nginx])
def test_a_game_is_played_through_the_proxy_and_no_secret_is_logged(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("tests.web.visiting.HTTPConnection", HTTPSConnection)
    with kind() as proxy, Sink() as sink:
        monkeypatch.setenv("SSL_CERT_FILE", str(proxy.ca_file))
        settings = proxy.settings + "computer.enabled = false"
        with Daemon(tmp_path, sink, settings=settings) as daemon:
            host, guest = start_game(daemon, "hex", "-size=5")
            board_link = link_in(host.last)
            assert fetch(board_link, Referer=board_link).status == 200
            host.reply("login")
            (link,) = [word for word in host.read().text.split() if "/login/" in word]
            browser = Visitor(proxy.url)
            browser.post(link.removeprefix(proxy.url))
            with Events(browser, "/board/101") as events:
                state = events.next()
                move = {"text": "c3", "revision": state["revision"], "nonce": "1"}
                assert browser.post("/board/101", **move).status < 400
                assert events.next()["revision"] > state["revision"]
            assert "c3" in guest.expect("board").text
        # An error is logged in another way than an answer.
        paths = ("/join/SECRET", "/unsubscribe/SECRET", "/board/101?t=SECRET", "/?try=SECRET")
        urls = [link, *(proxy.url + path for path in paths)]
        assert {fetch(url, Referer=url).status for url in urls} == {502}
        wait_for(lambda: proxy.log().count("502") >= len(urls) and "/join" in proxy.log())
        secrets = [link.rpartition("/")[2], browser.session, "SECRET"]
        assert [secret for secret in secrets if secret in proxy.log()] == []
