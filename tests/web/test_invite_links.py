"""A link that makes whoever opens it the opponent."""

import re

from tests.live import Player
from tests.messages import said
from tests.web.visiting import Visitor, arranging, code_in, member


def new_link(browser, **fields):
    assert browser.post("/new", game="hex", against="link", **fields).status == 303
    return re.search(r"/join/\w+", browser.get("/me").text)[0]


def test_a_member_begins_the_one_game_by_a_post(daemon, site):
    host, guest, late = (Visitor.signed_in(daemon, name) for name in ("host", "guest", "late"))
    link = new_link(host, size="7", second="on")
    for _ in range(2):
        shown = Visitor(site).get(link)
        assert "host" in shown.words() and "7×7" in shown.words() and "@" not in shown.words()
    assert said("refusals.own_invite_link") in host.post(link).words()
    assert guest.post(link, {"Origin": "https://elsewhere.example.org"}).status == 403
    assert link not in late.get("/me").text + late.get("/").text

    board = guest.post(link).headers["Location"]
    assert guest.get(f"{board[2:]}.json").json["players"] == ["guest", "host"]
    Player(daemon, "host@example.org").expect("board")
    assert {each.headers["Location"] for each in (guest.post(link), host.get(link))} == {board}
    for answer in (late.get(link), late.post(link), Visitor(site).post(link, address="a@b.org")):
        assert answer.status == 410 and said("refusals.invite_link_is_gone") in answer.words()


def test_a_newcomer_gives_an_address_and_the_game_begins_on_signing_in(daemon, site):
    link = new_link(Visitor.signed_in(daemon, "ann"))
    first, second = Visitor(site), Visitor(site)
    codes = []
    for browser, address in ((first, "uncle@example.org"), (second, "aunt@example.org")):
        browser.post(link, address=address)
        mail = Player(daemon, address).expect("info")
        assert said("page.sign_in_link.inviter", player="ann") in mail.words
        codes.append(code_in(mail))
    assert first.get(link).status == 200
    board = first.post("/login/code", code=codes[0]).headers["Location"][2:]
    assert first.get(f"{board}.json").json["players"] == ["ann", "uncle"]
    assert second.post("/login/code", code=codes[1]).headers["Location"] == f"..{link}"
    assert second.is_signed_in and second.get(link).status == 410


def test_a_blocked_player_and_a_withdrawn_link_begin_nothing(daemon):
    bea, pest = (Visitor.signed_in(daemon, name) for name in ("bea", "pest"))
    link = new_link(bea)
    with arranging(daemon) as tx:
        tx.store.players.set_blocked(member(tx, "bea").number, member(tx, "pest").number, True)
        number = tx.store.meta.last_number("seek")
    assert pest.post(link).status == 410
    assert Visitor.signed_in(daemon, "cyd").post("/me", seek=number).status == 400
    assert bea.get(link).status == 200
    bea.post("/me", text=bea.get("/me").all("//*[@id='links']//*[@name='text']/@value")[0])
    assert bea.get(link).status == 410
