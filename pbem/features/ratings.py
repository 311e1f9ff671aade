"""Keeping the players' ratings."""

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.rating import Rating, Strength
from pbem.club.terms import COMPUTERS
from pbem.transaction import Transaction

# Where each level of the computer starts; its games move it from there.
_COMPUTER_RATINGS = dict(zip(COMPUTERS, (700, 1200, 1500, 1700, 1850), strict=True))


def rating_of(tx: Transaction, game: str, player: Player) -> Rating:
    """The stored rating, or else the one that the player would start from."""
    start = Strength(_COMPUTER_RATINGS.get(player.handle, Strength().rating))
    stored = tx.store.ratings.find(game, player.number)
    return stored or Rating(game, player.number, *start, rated_at=tx.now)


def rate_game(tx: Transaction, board: Board) -> None:
    has_result = board.winner is not None or board.is_drawn
    if not (board.terms.rated and board.both_moved and has_result):
        return
    ratings = [rating_of(tx, board.game, tx.player_at(board, seat)) for seat in (0, 1)]
    before = [rating.strength(tx.now) for rating in ratings]
    for seat, rating in enumerate(ratings):
        score = 0.5 if board.winner is None else float(board.winner == seat)
        rating.count_game(before[1 - seat], score, tx.now)
        tx.store.ratings.put(rating)
        old, new = round(before[seat].rating), round(rating.rating)
        player = tx.player_at(board, seat)
        tx.footnote(player, "rated", board, game=board.rules.title, old=old, new=new)
