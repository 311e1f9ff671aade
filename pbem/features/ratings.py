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
    return tx.store.ratings.find(player.number, game) or first_rating(game, player, tx.now)


def first_rating(game: str, player: Player, now: float) -> Rating:
    start = Strength(_COMPUTER_RATINGS.get(player.handle, Strength().rating))
    return Rating(game, player.number, *start, rated_at=now)


def is_rated(board: Board) -> bool:
    has_result = board.winner is not None or board.is_drawn
    return board.terms.rated and board.both_moved and has_result


def count_result(ratings: list[Rating], winner: int | None, now: float) -> None:
    """`ratings` are by seat, and no winner means a draw."""
    before = [rating.strength(now) for rating in ratings]
    for seat, rating in enumerate(ratings):
        rating.count_game(before[1 - seat], 0.5 if winner is None else float(winner == seat), now)


def rate_game(tx: Transaction, board: Board) -> None:
    if not is_rated(board):
        return
    players = [tx.player_at(board, seat) for seat in (0, 1)]
    ratings = [rating_of(tx, board.game, player) for player in players]
    before = [round(rating.rating) for rating in ratings]
    count_result(ratings, board.winner, tx.now)
    for player, rating, old in zip(players, ratings, before, strict=True):
        tx.store.ratings.put(rating)
        tx.store.rating_history.add(rating)
        new = round(rating.rating)
        tx.footnote(player, "rated", board, game=board.rules.title, old=old, new=new)
