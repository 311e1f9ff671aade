"""Telling the sender what became of their mail: errors, questions, or that nothing was done."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.keys import Purpose
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command
from pbem.features.accounts.addresses import allow_alias
from pbem.features.catalog import grammar
from pbem.outbound.events import Notice
from pbem.pipeline.execution import Outcome
from pbem.pipeline.message import is_held_back
from pbem.pipeline.questions import ask, send_question, visible_board
from pbem.pipeline.rate_limits import is_shut_out, spend_answer
from pbem.pipeline.resolution import ResolvedMail
from pbem.transaction import Transaction

_KEY_PURPOSES = {"listing": Purpose.LISTING, "preview": Purpose.BOARD}


def send_errors(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    for command, actor, refusal in outcome.refused:
        if refusal:
            _send_error(tx, resolved, outcome, actor, [refusal], command)
    if resolved.faults:
        _send_error(tx, resolved, outcome, resolved.reply.actor, resolved.faults, None)


def send_questions(tx: Transaction, resolved: ResolvedMail, outcome: Outcome, text: str) -> None:
    """The message is kept with the question, if there is just one and it has a use for it."""
    for rivals in outcome.choices:
        if _may_answer(tx, rivals[0].actor):
            ask(tx, rivals[0].actor, "choice", [step.command for step in rivals])
    for (actor, board), commands in outcome.waiting.items():
        carries = board or any(command.spec.carries_message for command in commands)
        kept = text if carries and len(outcome.waiting) == 1 else ""
        if spend_answer(tx, actor):
            asked = [*commands, *_alias_to_allow(tx, resolved, actor, board)]
            ask(tx, actor, "confirm", asked, kept, resolved.mail.parsed.name)


def send_nothing_done(
    tx: Transaction, resolved: ResolvedMail, outcome: Outcome, *, passed: bool
) -> None:
    """Answer a mail that has set off no other answer."""
    reply, credentials, steps = resolved.reply, resolved.credentials, resolved.steps
    if outcome.message_takers or resolved.faults or resolved.choices:
        return
    if steps:
        if outcome.done == steps and all(step.command.spec.takes_text for step in steps):
            _send_no_move(tx, steps[0].actor, reply.board, passed=passed)
        return
    # The opponent's key from another address is no sign that its holder wrote.
    if (credentials.holder and not reply.actor.trusted) or not _may_answer(tx, reply.actor):
        return
    if reply.question and resolved.answered.agreed is False:
        board = visible_board(tx, reply.actor, reply.question.board)
        tx.send(Notice(reply.actor.to, "answers.dropped", board=board))
    elif reply.question and reply.question.kind == "confirm" and credentials.answers_confirm:
        send_question(tx, reply.actor, reply.question, again=True)
    elif tx.news.kept_key:
        tx.tell(reply.actor.to, grammar().no_reply_wordings[tx.news.kept_key.purpose])
    else:
        _send_no_move(tx, reply.actor, reply.board, passed=passed)


def _send_no_move(tx: Transaction, actor: Actor, board: int | None, *, passed: bool) -> None:
    shown = visible_board(tx, actor, board)
    tx.send(Notice(actor.to, "answers.no_move", {"passed": passed}, board=shown))


def _send_error(
    tx: Transaction,
    resolved: ResolvedMail,
    outcome: Outcome,
    actor: Actor,
    refusals: Sequence[Refusal],
    command: Command | None,
) -> None:
    if not _may_answer(tx, actor):
        return
    board = command.board if command else resolved.reply.board
    shown = visible_board(tx, actor, board)
    is_one_of_several = len(resolved.steps) > 1 or board is None
    facts = {
        "refusals": refusals,
        "command": command.spelled if command and is_one_of_several else None,
        "among_others": command is None and bool(resolved.steps),
        "withheld": shown and any(resolved.mail.request.prose) and is_held_back(resolved, outcome),
    }
    notice = Notice(actor.to, "answers.error", facts, "error", shown)
    if question := _open_question(tx, resolved, actor):
        purpose = _KEY_PURPOSES.get(question.kind, Purpose.CONFIRM)
        notice = replace(notice, purpose=purpose, question=question.number)
    tx.send(notice)


def _open_question(tx: Transaction, resolved: ResolvedMail, actor: Actor) -> Question | None:
    """The question that the mail left open. The error can then be answered in its place."""
    question = resolved.reply.question
    if not question or resolved.answered.agreed is not None or actor.to != resolved.reply.actor.to:
        return None
    board = tx.store.boards.find(question.board or 0)
    is_current = board is None or all(c.revision == board.revision for c in question.commands)
    return question if is_current else None


def _alias_to_allow(
    tx: Transaction, resolved: ResolvedMail, actor: Actor, board: int | None
) -> list[Command]:
    """When a board's key comes back from an unknown address, the question offers to add that."""
    credentials, mail = resolved.credentials, resolved.mail
    has_key = credentials.holder and credentials.holder.number == actor.player
    if not has_key or board not in credentials.shown or credentials.from_holder:
        return []
    if tx.store.players.by_address(mail.parsed.sender):
        return []
    command = Command.of(allow_alias, mail.parsed.sender)
    return [replace(command, options={"proven": True}) if mail.sender_proven else command]


def _may_answer(tx: Transaction, actor: Actor) -> bool:
    return not is_shut_out(tx, actor) and spend_answer(tx, actor)
