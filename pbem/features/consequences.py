"""What follows from a change to a board, whoever made it."""

from pbem.features.challenges.seeks import withdraw_live_seeks
from pbem.features.competitions.ladders import move_on_ladder
from pbem.features.competitions.tournaments import record_result
from pbem.features.play.conditional_moves import play_conditional_moves
from pbem.features.ratings import rate_game
from pbem.transaction import Transaction

AFTER_ANY_EVENT = (play_conditional_moves, withdraw_live_seeks)
AFTER_THE_END = (rate_game, record_result, move_on_ladder)


def apply_consequences(tx: Transaction) -> None:
    for event in tx.take_new_events():
        board = tx.store.boards.get(event.board)
        for step in AFTER_THE_END if event.kind == "ended" else AFTER_ANY_EVENT:
            step(tx, board)
