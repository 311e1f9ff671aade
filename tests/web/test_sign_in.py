"""Signing in by a mailed link, and all that ends a session."""

import re
import time
from urllib.parse import urlsplit

import pytest

from pbem.config import Config, Web
from pbem.features.accounts.sessions import LINK_LIFE, holder_of
from pbem.features.operator import admin, restoring
from tests.live import Daemon, Player, Sink, free_port
from tests.messages import said
from tests.web.visiting import Visitor, arranging, member

ELSEWHERE = {"Origin": "https://elsewhere.example.org"}


def person(daemon, handle):
    with arranging(daemon) as tx:
        return Player(daemon, member(tx, handle).address)


def link_of(player):
    return urlsplit(re.search(r"\S+/login/\S+", player.expect("info").text)[0]).path


def test_a_link_signs_one_browser_in_and_only_by_a_post(daemon, site):
    ann, browser, second = person(daemon, "ann"), Visitor(site), Visitor(site)
    ann.write("Login")
    link = link_of(ann)
    for _ in range(2):
        shown = browser.get(link)
        assert shown.all("//form/@method") == ["post"] and "Set-Cookie" not in shown.headers
    assert browser.post(link, ELSEWHERE).status == 403
    assert not browser.is_signed_in

    answer = browser.post(link)
    assert (answer.status, answer.headers["Location"]) == (303, "../me")
    assert {"HttpOnly", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert browser.is_signed_in
    assert second.post(link).status == 410 and not second.is_signed_in
    assert second.post(f"/login/{browser.session}").status == 410
    stored = b"".join(file.read_bytes() for file in daemon.data.glob("pbem.db*"))
    assert browser.session.encode() not in stored and browser.session not in daemon.log


def test_a_link_lasts_an_hour_and_is_no_session(daemon, site):
    bea = person(daemon, "bea")
    bea.write("log in")
    token = link_of(bea).rpartition("/")[2]
    assert not Visitor(site, token).is_signed_in
    with arranging(daemon) as tx:
        assert holder_of(tx.store, "link", token, time.time() + LINK_LIFE - 120)
        tx.store.db.execute("UPDATE sessions SET until = until - ?", (LINK_LIFE,))
    assert Visitor(site).post(f"/login/{token}").status == 410


def test_the_page_mails_a_few_links_and_never_says_who_is_known(daemon, site):
    cyd, browser = person(daemon, "cyd"), Visitor(site)
    typed = ["nobody@example.org", *[" Cyd@Example.org "] * 12]
    assert len({browser.post("/login", address=address).text for address in typed}) == 1
    assert browser.post("/login", address="cyd").status == 400
    links = [link_of(cyd) for _ in range(2)]
    cyd.write("hex challenge me")
    cyd.expect("confirm")
    assert not daemon.sink.inboxes["nobody@example.org"]
    assert browser.post(links[0]).status == 303
    browser.post("/login", address=cyd.address)
    assert link_of(cyd) not in links


def test_a_newcomer_joins_by_login(daemon, site):
    dan = Player(daemon, "dan@example.org")
    dan.write("login")
    dan.expect("confirm")
    dan.reply("yes")
    assert Visitor(site).post(link_of(dan)).status == 303


def test_logout_ends_every_session_and_the_button_only_its_own(daemon):
    eve = person(daemon, "eve")
    phone, desk, library = (Visitor.signed_in(daemon, "eve") for _ in range(3))
    assert library.post("/logout", ELSEWHERE).status == 403
    assert library.post("/logout").status == 303
    assert [each.is_signed_in for each in (phone, desk, library)] == [True, True, False]
    eve.write("login")
    link = link_of(eve)
    eve.reply("logout")
    assert said("page.signed_out") in eve.expect("info").words
    assert not (phone.is_signed_in or desk.is_signed_in)
    assert phone.post(link).status == 410


ENDINGS = {
    "ban": lambda tx: admin.ban(tx, "ban"),
    "erase": lambda tx: admin.erase(tx, "erase"),
    "move": lambda tx: admin.change_address(tx, "move", "new@example.org"),
    "restore": lambda tx: restoring.renew(tx, tx.now, None),
}


@pytest.mark.parametrize("handle", ENDINGS)
def test_the_operator_ends_sessions(daemon, handle):
    browser = Visitor.signed_in(daemon, handle)
    assert browser.is_signed_in
    with arranging(daemon) as tx:
        ENDINGS[handle](tx)
    assert not browser.is_signed_in


@pytest.mark.parametrize(
    ("web", "plays"),
    [
        (Web(), False),
        (Web(listen="127.0.0.1:80"), True),
        (Web(listen="[::1]:80"), True),
        (Web(listen="0.0.0.0:80"), False),
        (Web(listen="127.0.0.1:80", url="http://games.example.org"), False),
        (Web(listen="127.0.0.1:80", url="https://games.example.org"), True),
        (Web(listen="127.0.0.1:80", url="https://games.example.org", play=False), False),
    ],
)
def test_play_needs_https_or_this_machine(web, plays):
    assert Config(web=web).plays_on_page == plays


def test_behind_a_proxy_the_cookie_is_secure_and_kept_to_the_sites_path(tmp_path):
    listen, public = f"127.0.0.1:{free_port()}", "https://Games.example.org:443/club"
    settings = f'web = {{listen = "{listen}", url = "{public}"}}'
    with Sink() as sink, Daemon(tmp_path, sink, settings=settings) as daemon:
        ann, browser = person(daemon, "ann"), Visitor(f"http://{listen}")
        ann.write("login")
        link = link_of(ann).removeprefix("/club")
        assert browser.post(link).status == 403
        cookie = browser.post(link, {"Origin": "https://games.example.org"}).headers["Set-Cookie"]
        assert {"Secure", "Path=/club"} <= set(cookie.split("; "))
