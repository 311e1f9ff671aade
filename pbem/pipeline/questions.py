"""Asking a player to confirm commands, or to choose between moves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pbem.club.keys import Purpose
from pbem.club.question import Question
from pbem.commands.actor import Actor
from pbem.commands.command import Command
from pbem.features.accounts.identity import free_handle
from pbem.features.catalog import grammar
from pbem.features.clocks.vacation import vacation
from pbem.features.play.moves import move, position_or_none
from pbem.outbound.events import Notice
from pbem.pipeline.checked_mail import hash_to_repeat
from pbem.transaction import Transaction


def visible_board(tx: Transaction, actor: Actor, number: int | None) -> int | None:
    """The board to show with an answer, so that a reply to that is about it too."""
    board = tx.store.boards.find(number or 0)
    return board.number if board and board.is_visible_to(actor.player) else None


def ask(
    tx: Transaction,
    actor: Actor,
    kind: Literal["confirm", "choice"],
    commands: Sequence[Command],
    message: str = "",
    name: str = "",
) -> None:
    """The mail shows the commands' board, so a yes speaks of the position as it is now."""
    boards = [visible_board(tx, actor, command.board) for command in commands]
    revisions = {number: tx.store.boards.get(number).revision for number in boards if number}
    stored = [
        replace(
            c.stored(),
            revision=revisions.get(c.board) if c.board else c.revision,
            is_fallback=actor.proven and c.spec in (move, vacation),
        )
        for c in commands
    ]
    board = boards[0] if len(revisions) == 1 else None
    if any(each.is_fallback for each in stored):  # A no to this must not bring an older one back.
        for older in tx.store.questions.about(actor.player or 0, board):
            if older.board == board and any(each.is_fallback for each in older.commands):
                tx.store.questions.settle(older)
    if board and tx.config.plays_on_page:
        tx.store.changes.add(board)
    held = {"commands": stored, "message": message, "name": name, "language": tx.news.language}
    send_question(tx, actor, tx.store_question(kind, actor.to, board=board, **held))


def send_question(
    tx: Transaction, actor: Actor, question: Question, *, again: bool = False
) -> None:
    commands = [grammar().restore(command) for command in question.commands]
    board = tx.store.boards.find(question.board or 0)
    is_one_move = question.kind == "confirm" and commands[0].spec is move and actor.trusted
    after = position_or_none(board.position, commands[0].args[0]) if board and is_one_move else None
    facts = {
        "commands": commands,
        "kind": question.kind,
        "proven": actor.trusted,
        "again": again,
        "message": question.message,
        "last_moves": {
            each.number: each.moves[-1].text
            for command in commands
            if (each := tx.store.boards.find(command.board or 0)) and each.moves and actor.trusted
        },
        "running": tx.store.boards.count_running(actor.player or 0),
        "repeat_password": hash_to_repeat(tx.store, question) is not None,
        "new_handle": None if actor.player else free_handle(tx, actor.address),
    }
    tx.send(
        Notice(
            actor.to,
            "questions.ask",
            facts,
            "confirm",
            question.board,
            position=after,
            headers={"X-PBeM-Asks": commands[0].verb},
            purpose=Purpose.CONFIRM,
            question=question.number,
            despite_stop=any(command.spec.despite_stop for command in commands),
        )
    )
