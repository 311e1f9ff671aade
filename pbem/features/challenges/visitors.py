"""Visitors, who play the computer without an address until they join or a week has passed."""

from pbem.club.board import FIRST_BOARD
from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.features.accounts.sessions import holder_of
from pbem.features.budget import payer_at
from pbem.features.tasks import task
from pbem.store.personal import delete_board, delete_visitor, move_seats
from pbem.store.store import Store
from pbem.transaction import Transaction

BOARD_LIFE = 7 * DAY
MOST_A_DAY_OF_ONE, MOST_A_DAY = 20, 500
VISITORS_VERBS = {"move", "resign", "decline", "undo", "draw", "if", "clear", "note"}
"""The rest sends mail, or gives the engine work that members would wait behind."""


def visitor_with(store: Store, session: str, now: float) -> Player | None:
    player = holder_of(store, session, now, FIRST_BOARD)  # Their session is for any board.
    return player if player and player.is_visitor else None


def new_visitor(tx: Transaction) -> Player:
    """No id that a player can choose has a "#", and nobody can guess the address."""
    number, address = tx.store.meta.next_number("player"), tx.rng.randbytes(10).hex()
    visitor = Player(number, f"guest#{number}", f"{address}@visitor.invalid", "visitor", tx.now)
    tx.store.players.add(visitor)
    return visitor


def count_game(tx: Transaction, network_address: str) -> None:
    own = payer_at(f"{network_address}@site")
    for subject, most in ((own, MOST_A_DAY_OF_ONE), ("all", MOST_A_DAY)):
        had = tx.store.counters.count("visitors_games", subject, tx.now)
        if had >= most and tx.config.limits.rate_limits:
            raise Refusal("challenges.too_many_visitors_games")
        tx.store.counters.add("visitors_games", subject, tx.now + DAY)


def hand_over_games(tx: Transaction, number: int, to: Player) -> None:
    if (visitor := tx.store.players.find(number)) is None:
        return
    boards = tx.store.boards.all_of(number, -1)
    move_seats(tx.store, visitor, to)
    for board in boards:
        board.first, board.title = to.number, board.title.replace(visitor.handle, to.handle)
        tx.store.boards.save(board)
    delete_visitor(tx.store, visitor)


@task("delete_visitors_board")
def delete_unless_kept(tx: Transaction, number: int) -> None:
    board = tx.store.boards.find_without_moves(number)
    if board and (player := tx.player_at(board, 0)).is_visitor:
        delete_board(tx.store, number)
        if not tx.store.boards.all_of(player.number, 1):
            delete_visitor(tx.store, player)
