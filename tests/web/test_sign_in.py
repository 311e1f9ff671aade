"""Signing in by a mailed link or code, and all that ends a session."""

import re
import time
from secrets import token_urlsafe
from urllib.parse import urlencode, urlsplit

import pytest

from pbem.config import Config, Web
from pbem.features.accounts.leaving import stop_writing
from pbem.features.accounts.sessions import LINK_LIFE
from pbem.features.operator import admin, restoring
from pbem.store.sessions import MOST_GUESSES
from tests.live import Daemon, Player, Sink, free_port
from tests.messages import said
from tests.web.visiting import Visitor, arranging, code_in, member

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
        assert shown.all("//main//form/@method") == ["post"] and "Set-Cookie" not in shown.headers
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
        assert tx.store.sessions.by_link(token, time.time() + LINK_LIFE - 120)
        tx.store.db.execute("UPDATE sign_ins SET until = until - ?", (LINK_LIFE,))
    assert Visitor(site).post(f"/login/{token}").status == 410


def ask_for_code(daemon, browser, address, **fields):
    reader = Player(daemon, address)
    reader.mails_read = len(reader.inbox)
    assert browser.post("/login", address=address, **fields).status == 303
    return code_in(reader.expect("info")), reader


def test_the_page_mails_two_links_and_costs_no_answer_by_mail(daemon, site):
    cyd, browser = person(daemon, "cyd"), Visitor(site)
    answers = [browser.post("/login", address=" Cyd@Example.org ") for _ in range(12)]
    assert [answer.status for answer in answers] == [303] * 2 + [429] * 10
    assert said("page.no_more_links") in answers[-1].words()
    assert browser.post("/login", address="cyd").all("//input[@id='address']/@value") == ["cyd"]
    links = [link_of(cyd) for _ in range(2)]
    cyd.write("hex challenge me")
    cyd.expect("confirm")
    assert browser.post(links[0]).status == 303
    browser.post("/login", address=cyd.address)
    assert link_of(cyd) not in links


def test_the_page_never_says_who_is_known_or_has_stopped(daemon, site):
    with arranging(daemon) as tx:
        member(tx, "known")
        stop_writing(tx, "stopped@example.org", None)
    seen = set()
    for name in ("stopped", "known", "unknown"):
        browser = Visitor(site)
        asked = browser.post("/login", address=f"{name}@example.org")
        seen.add((asked.status, browser.get("/login/code").words()))
    assert len(seen) == 1
    Player(daemon, "unknown@example.org").expect("info")
    assert not daemon.sink.inboxes["stopped@example.org"]
    with arranging(daemon) as tx:
        assert tx.store.players.by_address("unknown@example.org") is None


def test_a_code_works_once_in_the_browser_that_asked_and_leads_back(daemon, site):
    browser, other = Visitor(site), Visitor(site)
    code, reader = ask_for_code(daemon, browser, "fay@example.org", next="ladder/hex")
    ask_for_code(daemon, other, "gil@example.org")
    for stranger in (other, Visitor(site)):
        assert stranger.post("/login/code", code=code).status == 400 and not stranger.is_signed_in
    assert browser.post("/login/code", ELSEWHERE, code=code).status == 403
    wide = code[4:].translate({ord(digit): ord(digit) + 0xFEE0 for digit in "0123456789"})
    answer = browser.post("/login/code", code=f" {code[:4]} {wide}\n")
    assert answer.headers["Location"] == "../ladder/hex" and browser.is_signed_in
    browser.post("/logout")
    assert browser.post("/login/code", code=code).status == 400
    assert browser.post(re.search(r"/login/\w+", reader.last.text)[0]).status == 410


def test_a_code_outlives_its_link_and_a_later_code(daemon, site):
    browser = Visitor(site)
    code, reader = ask_for_code(daemon, browser, "hal@example.org")
    assert Visitor(site).post(re.search(r"/login/\w+", reader.last.text)[0]).status == 303
    ask_for_code(daemon, browser, "hal@example.org")
    assert browser.post("/login/code", code=code).status == 303 and browser.is_signed_in


@pytest.mark.parametrize("guesses", [MOST_GUESSES - 1, MOST_GUESSES])
def test_guesses_are_limited_but_spoil_no_link(daemon, site, guesses):
    browser = Visitor(site)
    code, reader = ask_for_code(daemon, browser, f"guess{guesses}@example.org")
    for guess in range(guesses):
        assert browser.post("/login/code", code=guess).status == 400
    browser.post("/login/code", code=code)
    assert browser.is_signed_in == (guesses < MOST_GUESSES)
    if not browser.is_signed_in:
        assert browser.post(re.search(r"/login/\w+", reader.last.text)[0]).status == 303


@pytest.mark.parametrize("path", ["//example.com", "https://example.com", "../x", "\\x", "a\nb"])
def test_signing_in_leads_to_no_other_site(daemon, path):
    answer = Visitor.signed_in(daemon, "ida").get(f"/login?{urlencode({'next': path})}")
    assert answer.headers["Location"] == "./me"


def test_a_form_whose_first_answer_was_lost_still_signs_in(daemon, site):
    jon, nonce = person(daemon, "jon"), token_urlsafe()
    jon.write("login")
    link, browser = link_of(jon), Visitor(site)
    Visitor(site).post(link, nonce=nonce)
    assert browser.post(link, nonce=token_urlsafe()).status == 410
    assert browser.post(link, nonce=nonce).status == 303 and browser.is_signed_in
    browser.post("/logout")
    assert browser.post(link, nonce=nonce).status == 410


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
def test_the_operator_ends_sessions_and_codes(daemon, site, handle):
    browser, asking = Visitor.signed_in(daemon, handle), Visitor(site)
    code, _ = ask_for_code(daemon, asking, f"{handle}@example.org")
    assert browser.is_signed_in
    with arranging(daemon) as tx:
        ENDINGS[handle](tx)
    assert asking.post("/login/code", code=code).status == 400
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
