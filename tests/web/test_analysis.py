"""The analysis board of a finished game."""

import pytest
from playwright.sync_api import expect

from pbem.features.play.moves import resign_board
from tests.messages import Words, said
from tests.web.browsing import PHONE, expect_said, tap
from tests.web.visiting import Visitor, add_board, arranging

pytest.importorskip("numba", reason="needs the extra pbem[engine]")


@pytest.fixture
def path(daemon):
    with arranging(daemon) as tx:
        board = add_board(tx, "hex", "a1 c2 b2", size=4, noswap=True)
        resign_board(tx, board, 0)
    return f"/board/{board.number}"


def test_a_program_gets_the_chance_and_the_best_moves(daemon, site, path):
    reader = Visitor.signed_in(daemon, "reader")
    answer = reader.post(f"{path}/analysis", at=0).json
    assert (answer["chance"], answer["proven"]) == (1, True)
    assert answer["moves"][0] in [{"move": move, "chance": 1} for move in ("d1", "c2", "b3", "a4")]
    answer = reader.post(f"{path}/analysis", **{"at": 0, "try": "1.C2"}).json
    assert (answer["chance"], answer["proven"]) == (0, True)
    assert {each["chance"] for each in answer["moves"]} == {0}

    assert Visitor(site).post(f"{path}/analysis", at=0).status == 401
    for fields in ({"at": 4}, {"at": "x"}, {"try": "a1"}, {"try": "d4 " * 101}):
        answer = reader.post(f"{path}/analysis", **fields)
        assert answer.status == 400 and answer.json["error"]


def test_a_position_is_refused_once_a_running_game_has_it(daemon, path):
    reader, fields = Visitor.signed_in(daemon, "reader"), {"at": 1, "try": "d4 b3"}
    assert reader.post(f"{path}/analysis", **fields).status == 200
    with arranging(daemon) as tx:
        running = add_board(tx, "hex", "b3 d4 a1", ("ann", "bob"), size=4, noswap=True)
    refusal = reader.post(f"{path}/analysis", **fields).json["error"]
    assert said("refusals.review_of_private_game") in Words(refusal)
    assert reader.post(f"/board/{running.number}/analysis", at=1).status == 400


def test_the_board_shows_the_best_moves_of_the_position_on_it(daemon, site, path, visit, network):
    page = visit(f"{site}{path}?at=0", Visitor.signed_in(daemon, "red").session, network, **PHONE)
    page.locator("#analyse").tap()
    expect(page.locator(".advice text.best")).to_have_text("100")
    expect_said(page.locator("#analysis"), said("reviews.chance", side="Black"))
    expect(page.locator("#forward")).to_be_in_viewport()
    network.flowing.clear()
    tap(page, "c2")
    expect(page.locator(".advice text")).to_have_count(0)
    network.flowing.set()
    expect(page.locator(".advice text.best")).to_have_text("0")
    expect_said(page.locator("#analysis"), said("reviews.chance", side="White"))
    page.locator("#analyse").tap()
    expect(page.locator(".advice text")).to_have_count(0)
