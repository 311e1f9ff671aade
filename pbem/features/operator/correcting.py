"""Correcting the result of a finished game.

Later ratings build on the wrong one. So all games of that kind are rated again, once with each
result, and the stored ratings move by the difference.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pbem.club.board import Board
from pbem.club.rating import Rating, Strength
from pbem.features.competitions.ladders import correct_ladder
from pbem.features.competitions.tournaments import record_correction
from pbem.features.operator.admin import CannotDo, seat_called
from pbem.features.ratings import count_result, first_rating, is_rated, rating_of
from pbem.store.store import Store
from pbem.store.upkeep import FinishedGame, finished_games
from pbem.transaction import Transaction


@dataclass(frozen=True)
class Correction:
    old: Board
    new: Board
    ratings: list[tuple[Rating, Rating]]
    """Each changed rating, as the old result and as the new one would make it."""


def plan_correction(store: Store, number: int, winner: str | None, *, drawn: bool) -> Correction:
    """This takes long in a large club, and so only reads."""
    old = store.boards.find(number)
    if old is None:
        raise CannotDo(f"there is no board {number}")
    if not old.is_over or old.is_mere_invitation:
        raise CannotDo(f"board {number} is not a finished game")
    seat = None if winner is None else seat_called(store, old, winner)
    new = replace(old, end="ruled_draw" if drawn else "operator", winner=seat)
    if (new.winner, new.is_drawn) == (old.winner, old.is_drawn):
        raise CannotDo(f"board {number} has that result already")
    return Correction(old, new, _changed_ratings(store, old, new))


def _changed_ratings(store: Store, old: Board, new: Board) -> list[tuple[Rating, Rating]]:
    others = [game for game in finished_games(store, old.game) if game.number != old.number]
    before, after = (_rated_anew(store, old.game, [*others, *_if_rated(b)]) for b in (old, new))
    changed = []
    for player in before | after:
        if before.get(player) != after.get(player):
            first = first_rating(old.game, store.players.get(player), 0)
            changed.append((before.get(player, first), after.get(player, first)))
    return changed


def correct_result(tx: Transaction, correction: Correction) -> None:
    board = tx.store.boards.get(correction.old.number)
    if (board.end, board.winner) != (correction.old.end, correction.old.winner):
        raise CannotDo(f"board {board.number} has just been corrected")
    before = replace(board)
    board.end, board.winner = correction.new.end, correction.new.winner
    tx.store.boards.save(board)
    tx.record_event(board, "corrected")
    record_correction(tx, board)
    correct_ladder(tx, before, board)
    for was, now in correction.ratings:
        player = tx.store.players.get(was.player)
        if player.kind == "erased":
            continue
        rating = rating_of(tx, board.game, player)
        old = round(rating.rating)
        _shift(rating, was, now)
        tx.store.ratings.put(rating)
        tx.store.rating_history.add(rating)
        if not rating.won + rating.lost + rating.drawn:
            tx.store.ratings.delete(rating.player, rating.game)
        if player.number in board.players:
            new = round(rating.rating)
            tx.footnote(player, "rated", board, game=board.rules.title, old=old, new=new)


def _if_rated(board: Board) -> list[FinishedGame]:
    game = FinishedGame(board.changed_at, board.number, *board.players, board.winner)
    return [game] if is_rated(board) else []


def _rated_anew(store: Store, game: str, games: Iterable[FinishedGame]) -> dict[int, Rating]:
    ratings: dict[int, Rating] = {}
    for each in sorted(games):
        for number in {each.first, each.second} - ratings.keys():
            ratings[number] = first_rating(game, store.players.get(number), each.last_move_at)
        count_result([ratings[each.first], ratings[each.second]], each.winner, each.last_move_at)
    return ratings


def _shift(rating: Rating, was: Rating, now: Rating) -> None:
    rating.rating += now.rating - was.rating
    rating.deviation = min(rating.deviation * now.deviation / was.deviation, Strength().deviation)
    rating.volatility *= now.volatility / was.volatility
    rating.won += now.won - was.won
    rating.lost += now.lost - was.lost
    rating.drawn += now.drawn - was.drawn
