"""Puzzles, lessons and reviews on the site."""

from urllib.parse import urlencode

from pbem.club.review import Judgement, Review
from pbem.puzzles.puzzle import solution_of
from pbem.puzzles.shipped import all_lessons, shipped_puzzles
from pbem.rules.records.read import read_records
from tests.web.visiting import Visitor, arranging, member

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


def test_a_link_is_removed_by_tapping(site, browser):
    page = browser.new_page(viewport={"width": 390, "height": 720}, has_touch=True)
    page.goto(f"{site}/puzzle/twixt-remove")
    page.tap("[data-link=c3e4]")
    page.tap("[data-move=d5]")
    assert "removes your link c3e4" in page.inner_text("#removal")
    page.tap("#answer .primary")
    page.wait_for_url("**move=d5-c3e4")
    assert page.inner_text("#verdict").startswith("Right")
    page.close()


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
    assert Visitor(site).get("/review/0123").status == 404
