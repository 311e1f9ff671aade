"""Puzzles, lessons and reviews on the site."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from pbem.club.review import Judgement, Review
from pbem.features.play.moves import resign_board
from pbem.features.puzzles.reviews import finish_review, review_of, review_stage
from pbem.puzzles.puzzle import solution_of
from pbem.puzzles.shipped import all_lessons, shipped_puzzles
from pbem.rules.records.read import read_records
from tests.web.browsing import PHONE, tap
from tests.web.visiting import Visitor, add_board, arranging, member

PUZZLE = next(each for each in shipped_puzzles("hex").values() if len(solution_of(each).line) == 4)
FIRST, DEFENCE, SECOND, _ = solution_of(PUZZLE).line
REFUTATION, WRONG = next((reply, moves.split()[0]) for reply, moves in PUZZLE.answers.loses.items())
PATH = f"/puzzle/{PUZZLE.id}"


def test_a_visitor_plays_a_puzzle_by_its_links(site):
    def verdict(**query):
        return Visitor(site).get(f"{PATH}?{urlencode(query)}").words("verdict")

    assert "to move and win" in verdict()
    assert f"defends with {DEFENCE}" in verdict(move=FIRST.upper())
    assert "Solved" in verdict(moves=FIRST, move=SECOND)
    assert f"answers {WRONG} with {REFUTATION}" in verdict(move=WRONG)
    assert f"begins with {FIRST}" in verdict(solution=1, at=99)
    assert "not played" in verdict(move="<b>z99")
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
        rating = tx.store.puzzles.solvers.find("hex", member(tx, "ann").number)
        assert (rating.won, rating.lost) == (1, 0)
        assert tx.store.puzzles.given_to(rating.player, "hex") == {PUZZLE.id}
    assert f"rating is {round(rating.rating)}" in ann.get("/puzzles").words()
    assert ann.get("/puzzles/hex").headers["Location"].split("/")[-1] in shipped_puzzles("hex")


def test_each_lesson_has_a_page(site):
    for name, lesson in all_lessons().items():
        page = Visitor(site).get(f"/puzzle/{name}?{urlencode({'move': lesson.right[0]})}")
        assert page.words("verdict").startswith("Right")


def test_a_link_is_removed_only_on_purpose(site, visit):
    page = visit(f"{site}/puzzle/twixt-remove", **PHONE)
    for name in ("c3e4", "c3", "d5"):
        tap(page, name)
    assert page.input_value("[name=move]") == "d5"
    page.get_by_role("button", name="Remove a link").tap()
    tap(page, "c3e4")
    assert "removes your link c3e4" in page.inner_text("#removal")
    page.get_by_role("button", name="Play").tap()
    expect(page.locator("#verdict")).to_contain_text("Right: d5-c3e4")


def test_a_visitor_gets_no_puzzle_again_in_one_sitting(site, visit):
    first, second = list(shipped_puzzles("y"))[:2]
    page = visit(f"{site}/puzzle/{first}?solution=1", **PHONE)
    page.goto(f"{site}/puzzle/{second}?solution=1")
    assert f"seen={second}+{first}" in page.get_attribute("#next-puzzle", "href")
    *seen, easiest_left = sorted(shipped_puzzles("y").values(), key=lambda p: (p.rating, p.id))[:51]
    query = urlencode({"near": 1, "seen": " ".join(each.id for each in seen)})
    chosen = Visitor(site).get(f"/puzzles/y?{query}").headers["Location"].split("/")[-1]
    assert shipped_puzzles("y")[chosen].rating >= easiest_left.rating > seen[7].rating


def test_a_review_is_stepped_through_and_tried_again(daemon, site):
    review = Review.of("hex", {"size": 4, "noswap": True}, ["a1", "c2", "b2"])
    review.judgements = [
        Judgement(1.0, True, {"c2": 0.9, "b2": 0.4}, winning=["c2"], failing=["b1"]),
        *(Judgement(chance, True) for chance in (1.0, 0.0, 1.0)),
    ]
    with arranging(daemon) as tx:
        tx.store.reviews.rows.add(review)

    def verdict(query):
        return Visitor(site).get(f"/review/{review.id}?{query}").words("verdict")

    assert "could force a win with c2" in verdict("")
    assert (
        verdict("at=2&person=1") == "White played c2 as move 2. Proven: White wins with best play."
    )
    tries = {"c2": "proven to win", "b1": "proven not to", "b2": "about 40%", "z9": "cannot be"}
    for move, words in tries.items():
        assert words in verdict(f"at=0&retry=1&move={move}")
    review.id, review.judgements[0] = "estimated", Judgement(0.9, moves={"c2": 0.9})
    with arranging(daemon) as tx:
        tx.store.reviews.rows.add(review)
    assert "own choice" in verdict("at=0&retry=1&move=c2")
    assert Visitor(site).get("/review/0123").status == 404


def test_an_open_board_leads_to_its_review_once_that_is_made(daemon, site, visit):
    with arranging(daemon) as tx:
        board = add_board(tx, "hex", "a1 b2 c3", size=4)
        resign_board(tx, board, 0)
    page = visit(f"{site}/board/{board.number}", Visitor.signed_in(daemon, "red").session, **PHONE)
    expect(page.locator("#question")).to_contain_text("You lost")
    with arranging(daemon) as tx:  # All at once, or the daemon's engine would take it up.
        tx.store.reviews.request(review_of(board), board.players[0], board.number)
        assert review_stage(tx.store, board) == "queued"
        finish_review(tx, review_of(board).id, [Judgement(0.5)] * 4)
    page.get_by_role("link", name="See the review").tap()
    expect(page.locator("h1")).to_have_text("Review of a Hex game")
