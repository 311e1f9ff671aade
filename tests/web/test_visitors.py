"""Playing the computer with no address, and keeping the game on joining."""

import re

import pytest

from tests.live import Player
from tests.web.visiting import Visitor, add_board, arranging, code_in

pytest.importorskip("numba")


def play(browser, **fields):
    answer = browser.post("/play", **({"game": "hex"} | fields))
    assert answer.status == 303, answer.words()
    return answer.headers["Location"].removeprefix(".")


def test_a_visitor_plays_at_once_and_only_they_see_it(daemon, site):
    browser = Visitor(site)
    first, second = play(browser), play(browser, game="Y", size=" 6", level=2)
    state = browser.get(f"{first}.json").json
    assert state["players"] == [state["to_move"], "computer1"]
    assert browser.get(f"{second}.json").json["players"] == [state["to_move"], "computer2"]
    assert browser.post(first, text="g7", revision=0).status == 303
    assert browser.get(f"{first}.json").json["moves"][0] == "g7"
    assert browser.get("/").all("//*[@id='begun']/a/@href") == [f".{first}", f".{second}"]

    other = Visitor(site)
    play(other)
    assert other.get(f"{first}.json").status == 404
    for path in ("/", "/boards", "/players", "/game/hex"):
        assert "guest#" not in other.get(path).text
    assert not daemon.sink.inboxes


def test_a_visitor_can_do_nothing_else(daemon, site):
    with arranging(daemon) as tx:
        others = add_board(tx, "hex").number
    browser = Visitor(site)
    board = play(browser)
    for text in ("hint", "record", "hex challenge red", "hex seek", "login", "language en"):
        assert browser.post(board, text=text, revision=0).status == 403, text
    assert browser.post(f"/board/{others}", text="a1", revision=0).status == 403
    assert browser.post("/new", game="hex", against="anyone").status == 401
    assert browser.post("/me", text="hex ladder join").status == 401
    assert not browser.is_signed_in


@pytest.mark.parametrize(
    "fields",
    [{"game": "chess"}, {"size": "99"}, {"size": "7 -rated"}, {"level": "9"}, {"game": ""}],
)
def test_a_wrong_choice_is_refused_and_leaves_nothing(daemon, site, fields):
    def last_player():
        with arranging(daemon) as tx:
            return tx.store.meta.last_number("player")

    before, answer = last_player(), Visitor(site).post("/play", **({"game": "hex"} | fields))
    assert answer.status == 400 and answer.words("problem")
    assert last_player() == before


@pytest.mark.parametrize("way", ["code", "link"])
def test_a_newcomer_keeps_the_game_and_the_lessons(daemon, site, way):
    browser, reader = Visitor(site), Player(daemon, f"{way}@example.org")
    board = play(browser)
    lesson = browser.get("/puzzles").all("//*[@id='hex']//li/a/@href")[0].removeprefix(".")
    browser.get(f"{lesson}?move=solution")
    browser.post("/login", address=reader.address, next=board[1:])
    mail, as_visitor = reader.expect("info"), Visitor(site, browser.session)
    if way == "code":
        answer = browser.post("/login/code", code=code_in(mail))
    else:
        browser = Visitor(site)  # The mail app's own.
        answer = browser.post(re.search(r"/login/\w+", mail.text)[0])
    assert answer.headers["Location"] == f"..{board}"
    assert browser.get(f"{board}.json").json["players"] == [way, "computer1"]
    assert browser.post(board, text="c3", revision=0).status == 303
    assert len(Visitor(site, browser.session).get("/puzzles").all("//*[@class='tick done']")) == 1
    assert as_visitor.get(f"{board}.json").status == 404


def test_a_member_who_presses_play_stays_signed_in(daemon):
    browser = Visitor.signed_in(daemon, "ann")
    assert browser.get(f"{play(browser)}.json").json["to_move"] == "ann"
    assert browser.is_signed_in
