"""Open questions: the page and reminders repeat them, and a deadline answers them."""

from contextlib import suppress

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext
from pbem.features.catalog import grammar
from pbem.store.store import Store
from pbem.transaction import Transaction

_TIME_AFTER_VACATION = 3 * DAY


class _StillDue(Exception):
    """Rolls back a vacation that would not stop this clock."""


def open_question(store: Store, player: int, board: Board) -> Question | None:
    """The latest about this position, or else a vacation that waits for its yes."""
    return next(iter(_open_questions(store, player, board)), None)


def what_is_asked(question: Question) -> dict[str, object]:
    """The facts for the macro `questions.what`."""
    return {"commands": list(map(grammar().restore, question.commands)), "kind": question.kind}


def _open_questions(store: Store, player: int, board: Board) -> list[Question]:
    def is_current(question: Question) -> bool:
        if question.board is None:
            return question.commands[0].is_fallback and question.commands[0].board is None
        seen = {(each.board, each.revision) for each in question.commands}
        return seen == {(board.number, board.revision)} and not board.is_over

    return list(filter(is_current, store.questions.about(player, board.number)))


def carry_out_proposal(tx: Transaction, board: Board) -> bool:
    """Rather than lose on time, play the move or begin the vacation that we asked about."""
    for question in _open_questions(tx.store, board.players[board.turn], board):
        if any(each.is_fallback for each in question.commands):
            with suppress(Refusal, _StillDue), tx.attempt():
                _carry_out(tx, tx.store.boards.get(board.number), question)
                return True
    return False


def _carry_out(tx: Transaction, board: Board, question: Question) -> None:
    """Of rival moves it is the last, as a correction comes after what it corrects."""
    player = tx.player_at(board, board.turn)
    command = grammar().restore([each for each in question.commands if each.is_fallback][-1])
    if board.clock and command.board is None:
        board.clock.since, board.clock.reminders = tx.club_time, [DAY]
        board.clock.banks[board.turn] = _TIME_AFTER_VACATION
        tx.store.boards.save(board)
    actor = Actor(player.address or "", player.number, proven=True, trusted=True)
    if command.spec.handler:
        command.spec.handler(CommandContext(tx, command, actor, player, board))
    is_away = tx.store.players.get(player.number).vacation.until > tx.club_time
    if command.board is None and (board.terms.is_live or not is_away):
        raise _StillDue
    tx.store.questions.settle(question)
    tx.footnote(player, "unanswered", command=command, message=question.message)
