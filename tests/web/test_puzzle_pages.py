"""Puzzles, lessons and reviews on the site."""

import zlib
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pbem.club.review import Judgement, Review
from pbem.features.play.moves import resign_board
from pbem.features.puzzles.reviews import finish_review, review_of, review_stage
from pbem.puzzles.puzzle import solution_of
from pbem.puzzles.shipped import all_lessons, lessons_of, shipped_puzzles
from pbem.rules.records.read import read_records
from tests.messages import Words, said
from tests.web.browsing import PHONE, box_of, expect_said, stop_clock, tap, tap_again
from tests.web.visiting import Visitor, add_board, arranging, member

PUZZLE = next(each for each in shipped_puzzles("hex").values() if len(solution_of(each).line) == 4)
FIRST, DEFENCE, SECOND, _ = solution_of(PUZZLE).line
REFUTATION, WRONG = next((reply, moves.split()[0]) for reply, moves in PUZZLE.answers.loses.items())
PATH = f"/puzzle/{PUZZLE.id}"


def with_quotes(page):
    """The verdict as its macro has it, where the page sets moves in another type."""
    texts = page.all("//*[@id='verdict']//text()")
    is_move = [each.is_text and each.getparent().tag == "kbd" for each in texts]
    return Words(
        "".join(f'"{t}"' if quoted else t for t, quoted in zip(texts, is_move, strict=True))
    )


def test_a_visitor_plays_a_puzzle_by_its_links(site):
    def verdict(**query):
        return with_quotes(Visitor(site).get(f"{PATH}?{urlencode(query)}"))

    assert said("puzzles.verdict_on.shown") in verdict()
    assert said("puzzles.verdict_on.open", reply=DEFENCE) in verdict(move=FIRST.upper())
    assert said("puzzles.verdict_on.won") in verdict(moves=FIRST, move=SECOND)
    assert said("puzzles.verdict_on", move=WRONG, reply=REFUTATION) in verdict(move=WRONG)
    assert said("puzzles.verdict_on.solution", move=FIRST) in verdict(solution=1, at=99)
    assert said("puzzles.verdict_on.solution", move=SECOND) in verdict(solution=1, moves=FIRST)
    assert said("puzzles.illegal") in verdict(move="<b>z99")
    assert Visitor(site).get(f"{PATH}?moves=z99").status == 400
    assert Visitor(site).get("/puzzle/aaaaaa").status == 404
    assert Visitor(site).post(PATH, move=FIRST).status == 401


def test_the_record_has_the_position_and_no_solution(site):
    for name, position in ((PUZZLE.id, PUZZLE.diagram.position()), ("twixt-swap", None)):
        (replay,) = read_records(Visitor(site).get(f"/puzzle/{name}.sgf").content)
        assert replay.position == (position or all_lessons()[name].position())
        assert len(replay.record.moves) == (position is None)


def test_a_signed_in_players_first_try_is_rated(daemon):
    ann = Visitor.signed_in(daemon, "ann")
    assert ann.post(PATH, {"Origin": "https://elsewhere.example.org"}, move=WRONG).status == 403
    for fields in ({"move": FIRST}, {"moves": FIRST, "move": SECOND}, {"move": WRONG}):
        assert ann.post(PATH, **fields).status == 303
    with arranging(daemon) as tx:
        rating = tx.store.solver_ratings.find(member(tx, "ann").number, "hex")
        assert (rating.won, rating.lost) == (1, 0)
        assert tx.store.assignments.given_to(rating.player, "hex") == {PUZZLE.id}
    assert f"rating is {round(rating.rating)}" in ann.get("/puzzles").words()
    assert ann.get("/puzzles/hex").headers["Location"].split("/")[-1] in shipped_puzzles("hex")


def test_each_lesson_has_a_page(site):
    for name, lesson in all_lessons().items():
        page = Visitor(site).get(f"/puzzle/{name}?{urlencode({'move': lesson.right[0]})}")
        assert said("lessons.verdict_on.won") in page.words("verdict")


@pytest.mark.parametrize("query", ["solution=1", "move=hint", f"move={FIRST}", f"move={WRONG}"])
def test_what_a_link_gives_away_is_not_rated(query, daemon):
    peeker = Visitor.signed_in(daemon, f"peeker{zlib.crc32(query.encode())}")
    peeker.get(f"{PATH}?{query}")
    peeker.post(PATH, move=FIRST)
    solved = peeker.get(peeker.post(PATH, moves=FIRST, move=SECOND).headers["Location"][2:])
    assert said("puzzles.rated.else") in solved.words("rated")
    assert "rating is" not in peeker.get("/puzzles").words()


def test_a_puzzle_is_answered_in_place_with_the_change_of_the_rating(daemon, site, visit):
    page = visit(site + PATH, Visitor.signed_in(daemon, "solver").session, **PHONE)
    for cell, kind in ((FIRST, "open"), (SECOND, "won")):
        tap(page, cell)
        page.get_by_role("button", name=f"Play {cell}").tap()
        expect(page.locator(f"#verdict.{kind}")).to_be_visible()
    expect_said(page.locator("#rated"), said("puzzles.rated", before=1200))
    expect(page.locator("#next-puzzle")).to_be_in_viewport(ratio=1)
    assert sum(request.is_navigation_request() for request in page.sent) == 1


def test_a_double_tap_on_the_solution_stays_with_the_puzzle(site, visit, network):
    page = visit(site + PATH, network=network, **PHONE)
    button = page.get_by_role("button", name="Show the solution")
    expect(button).to_be_enabled()
    stop_clock(page)
    box = button.bounding_box()
    button.tap()
    expect(page.locator("#verdict.solution")).to_be_visible()
    for place in (box, box_of(page, "#next-puzzle")):
        tap_again(page, place)
    page.clock.run_for(1000)
    expect(page.locator("#next-puzzle")).to_be_enabled()
    assert sum(request.is_navigation_request() for request in page.sent) == 1


def test_a_link_is_removed_only_on_purpose(site, visit):
    page = visit(f"{site}/puzzle/twixt-remove", **PHONE)
    for name in ("c3e4", "c3", "d5"):
        tap(page, name)
    expect(page.locator("#play [name=move]")).to_have_value("d5")
    page.get_by_role("button", name="Remove a link").tap()
    tap(page, "c3e4")
    expect(page.locator("#removes")).to_contain_text("c3–e4")
    page.get_by_role("button", name="Play d5").tap()
    expect(page.locator("#verdict.won")).to_be_visible()


@pytest.mark.parametrize("handle", [None, "learner"])
def test_the_list_of_lessons_shows_what_is_done(handle, daemon, site, visit):
    first, second, _ = lessons_of("hex")
    session = handle and Visitor.signed_in(daemon, handle).session
    page = visit(f"{site}/puzzle/{first.id}", session, **PHONE)
    tap(page, first.right[0])
    page.locator("#play button").tap()
    expect(page.locator("#verdict.won")).to_be_visible()
    if handle:  # Theirs is stored, for any other browser and for mail.
        page.context.clear_cookies(name="pbem_lessons")
    page.goto(f"{site}/puzzles")
    expect(page.locator(".done")).to_have_count(1)
    expect(page.locator("#hex .primary")).to_have_attribute("href", f"./puzzle/{second.id}")


def test_a_visitor_gets_no_puzzle_twice(site, visit):
    browser = visit(f"{site}/puzzles").context.request
    assert len({browser.get(f"{site}/puzzles/y").url for _ in range(20)}) == 20


def test_a_review_is_stepped_through_and_tried_again(daemon, site):
    review = Review.of("hex", {"size": 4, "noswap": True}, ["a1", "c2", "b2"])
    review.judgements = [
        Judgement(1.0, True, {"c2": 0.9, "b2": 0.4}, winning=["c2"], failing=["b1"]),
        *(Judgement(chance, True) for chance in (1.0, 0.0, 1.0)),
    ]
    with arranging(daemon) as tx:
        tx.store.reviews.add(review)

    def verdict(query):
        return with_quotes(Visitor(site).get(f"/review/{review.id}?{query}"))

    assert said("reviews.sentence.is_proven", better="c2") in verdict("")
    assert said("reviews.move", number=2, side="White", played="c2") in verdict("at=2&person=1")
    assert said("reviews.chance", side="White") in verdict("at=2&person=1")
    tries = {"c2": "proven to win", "b1": "proven not to", "b2": "about 40%"}
    for move, words in tries.items():
        assert words in verdict(f"at=0&retry=1&try={move}")
    review.id, review.judgements[0] = "estimated", Judgement(0.9, moves={"c2": 0.9})
    with arranging(daemon) as tx:
        tx.store.reviews.add(review)
    assert "own choice" in verdict("at=0&retry=1&try=c2")
    assert Visitor(site).get("/review/0123").status == 404


def test_an_open_board_leads_to_its_review_once_that_is_made(daemon, site, visit):
    with arranging(daemon) as tx:
        board = add_board(tx, "hex", "a1 b2 c3", size=4)
        resign_board(tx, board, 0)
    page = visit(f"{site}/board/{board.number}", Visitor.signed_in(daemon, "red").session, **PHONE)
    expect(page.locator("#status.lost")).to_be_visible()
    with arranging(daemon) as tx:  # All at once, or the daemon's engine would take it up.
        tx.store.reviews.request(review_of(board), board.players[0], board.number)
        assert review_stage(tx.store, board) == "queued"
        finish_review(tx, review_of(board).id, [Judgement(0.5)] * 4)
    page.get_by_role("link", name="See the review").tap()
    expect(page.locator("h1")).to_have_text("Review of a Hex game")
    expect(page.locator("#own-side")).to_contain_text("Black")
    page.locator("#to-board").tap()
    expect(page.locator("#status.lost")).to_be_visible()
