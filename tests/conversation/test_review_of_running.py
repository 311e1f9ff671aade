"""No review judges the position of a running game, however its record gets there."""

import pytest

from pbem.club.review import Review
from pbem.features.puzzles.running_games import running_twin
from tests.conversation.club import play
from tests.conversation.test_reviews import attach


@pytest.mark.parametrize("options", ["", "-private"])
def test_a_record_with_moves_exchanged_is_refused_to_anyone(club, options):
    play(club.game("hex", f"-size=4 {options}"), "a1 c2 b2 b3")
    record = b"(;GM[11]SZ[4];B[b2];W[b3];B[a1];W[c2];B[d4];W[resign])"
    error = attach(club.member("ann"), record).expect("error")
    assert ("101" in error.words) == (not options) and club.store.reviews.queue() == []


@pytest.mark.parametrize(
    ("game", "running", "reviewed", "is_twin"),
    [
        ("hex", "a1 c2 b2 b3", "d4 e5 c4 d3 a1", False),
        ("hex", "a1 c2 b2 b3", "d4 d3 e5 c4 a1", True),
        ("hex", "a1 c2 b2 b3 e1 e2", "b2 b3 a1 c2", True),
        ("hex", "a1 swap c2 b2 b3", "b2 c2 a1 b3 e5", True),
        ("y", "a1 b1 c1 a2", "a3 b1 a1 a2 b2", True),
        ("havannah", "a1 b1 c1 a2", "a3 b1 a1 a2 b2", True),
        ("twixt", "b2 c4 d2 d4", "b2 b4 d2 c4 c3", True),
        ("star", "e1 pass f1 e2 d3", "b5 pass a6 c4 a5 d4", False),
        ("star", "e1 d2 f1 e2", "a6 b5 a5 b4 d4", True),
    ],
)
def test_positions_are_compared_in_every_turn_and_mirror(club, game, running, reviewed, is_twin):
    play(club.game(game, "-size=5"), running)
    review = Review.of(game, club.board().setup, reviewed.split())
    assert (running_twin(club.store, review, is_record=True) is not None) == is_twin


def test_a_move_in_random_links_may_name_any_cell_of_its_space(club):
    play(club.game("randomlinks", "-size=7"), "a1 g7 d4 a7")
    board = club.board()
    last_cells = {name: space[-1] for space in board.position.spaces for name in space}
    moves = [last_cells[board.moves[place].text] for place in (2, 1, 0, 3)]
    assert running_twin(club.store, Review.of(board.game, board.setup, moves), is_record=True)
