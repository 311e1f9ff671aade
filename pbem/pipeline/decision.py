"""Whether a command runs, is asked about, or is refused. It reads nothing but its arguments."""

from dataclasses import dataclass
from enum import Enum, auto

from pbem.club.board import Board
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command, Needs, Order
from pbem.features.accounts.leaving import stop

_CLOCKS_MAY_DIFFER = 300
"""Seconds by which the Date of a mail may be behind our own clock."""


class Decision(Enum):
    RUN = auto()
    ASK = auto()
    IGNORE = auto()


@dataclass(frozen=True)
class Situation:
    """What the decision needs to know of the club."""

    needs: Needs
    player: int | None
    board: Board | None = None
    revision_on_arrival: int | None = None
    """The board's revision before this mail changed it."""
    answered_meanwhile: bool = False
    """A conditional move has answered an earlier move of the same mail."""
    sent_at: float | None = None
    is_listed: bool = True
    is_shut_out: bool = False
    """The actor is banned, or has said `stop`."""


def decide(command: Command, actor: Actor, situation: Situation) -> Decision | Refusal:
    if situation.is_shut_out:
        return Decision.IGNORE
    if not (situation.is_listed or command.spec is stop):
        return Refusal("pipeline.not_listed")
    if command.spec.on_board and (refusal := _board_refusal(command, situation)):
        return refusal
    if command.confirmed or not _needs_a_yes(command, actor, situation):
        return Decision.RUN
    return Decision.ASK


def _board_refusal(command: Command, situation: Situation) -> Refusal | None:
    board, needs = situation.board, situation.needs
    if board is None or not board.is_visible_to(situation.player):
        return Refusal("pipeline.unknown_board", number=command.board)
    if command.game not in (None, board.game):
        return Refusal("pipeline.other_game", number=board.number, game=board.rules)
    if needs in (Needs.SEAT, Needs.POSITION) and situation.player not in board.players:
        return Refusal("pipeline.not_your_board", number=board.number)
    if needs is not Needs.POSITION:
        return None
    is_stale = command.revision not in (None, situation.revision_on_arrival)
    if _repeats_own_move(command, board, situation.player, is_stale=is_stale):
        return Refusal("pipeline.already_played", move=command.args[0], message_goes_on=True)
    if is_stale:
        return Refusal("club.stale", message_goes_on=True)
    if situation.answered_meanwhile and command.spec.order is Order.MOVE:
        return Refusal("pipeline.answered_meanwhile", message_goes_on=True)
    if board.stage == "open" and command.move_number not in (None, board.next_move_number):
        return Refusal(
            "pipeline.wrong_move_number", given=command.move_number, message_goes_on=True
        )
    return None


def _repeats_own_move(
    command: Command, board: Board, player: int | None, *, is_stale: bool
) -> bool:
    seat = board.seat_of(player)
    own = [(move.text,) for move in board.moves[-2:] if move.seat == seat or board.is_solo]
    return (
        command.spec.order is Order.MOVE
        and command.args in own
        and (is_stale or seat != board.turn)
    )


def _needs_a_yes(command: Command, actor: Actor, situation: Situation) -> bool:
    board, needs = situation.board, situation.needs
    if needs is Needs.NOTHING:
        is_private = board is not None and board.terms.private and actor.player in board.players
        return (is_private and not actor.trusted) or (command.doubtful and not board)
    if needs is Needs.CONFIRMATION or command.doubtful or not actor.proven:
        return True
    names_position = command.revision is not None or command.move_number is not None
    if needs is not Needs.POSITION or names_position or not board or situation.sent_at is None:
        return False
    return board.changed_at > situation.sent_at + _CLOCKS_MAY_DIFFER
