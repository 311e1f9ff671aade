"""Telling the sender what became of their mail: errors, questions, or that nothing was done."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.keys import Purpose
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command
from pbem.features.accounts.mailboxes import allow_alias
from pbem.features.catalog import grammar
from pbem.outbound.events import Addressee, Notice
from pbem.pipeline.execution import Outcome
from pbem.pipeline.message import keep_with_question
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


def send_questions(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """The message is kept with the question, if there is just one and it has a use for it."""
    is_only = len(outcome.choices) + len(outcome.waiting) == 1
    for rivals in outcome.choices:
        command, actor, _ = rivals[0]
        if _may_answer(tx, actor):
            kept = keep_with_question(resolved, outcome, command.board) if is_only else ""
            ask(tx, actor, "choice", [step.command for step in rivals], kept)
    for actor, board, commands in _one_question_for_all_boards(outcome):
        carries = board or any(command.spec.carries_message for command in commands)
        if spend_answer(tx, actor):
            kept = keep_with_question(resolved, outcome, board) if carries and is_only else ""
            asked = [*commands, *_alias_to_allow(tx, resolved, actor, board)]
            ask(tx, actor, "confirm", asked, kept, resolved.mail.parsed.name)


def send_nothing_done(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Answer a mail that has set off no other answer."""
    reply, credentials, steps = resolved.reply, resolved.credentials, resolved.steps
    if outcome.message_takers or resolved.faults or resolved.choices:
        return
    if steps:
        if outcome.done == steps and all(step.command.spec.takes_text for step in steps):
            _send_no_move(tx, resolved, outcome, steps[0].actor)
        return
    # The opponent's key from another address is no sign that its holder wrote.
    may_be_theirs = reply.actor.trusted or credentials.from_holder or not credentials.holder
    if may_be_theirs and _may_answer(tx, reply.actor):
        _answer_without_command(tx, resolved, outcome)


def _answer_without_command(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Say that a question was dropped, put it again, or say that we found no command."""
    reply, credentials = resolved.reply, resolved.credentials
    if reply.question and resolved.answered.agreed is False:
        board = visible_board(tx, reply.actor, reply.question.board)
        tx.send(outcome.answer_to_no or Notice(reply.actor.to, "answers.dropped", board=board))
    elif reply.question and credentials.answers_confirm:
        send_question(tx, reply.actor, reply.question, again=True)
    elif tx.news.kept_key:
        tx.tell(reply.actor.to, grammar().no_reply_wordings[tx.news.kept_key.purpose])
    else:
        _send_no_move(tx, resolved, outcome, reply.actor)


def _one_question_for_all_boards(outcome: Outcome) -> list[tuple[Actor, int | None, list[Command]]]:
    merged: dict[tuple[Addressee, bool], tuple[Actor, int | None, list[Command]]] = {}
    for (actor, board), commands in outcome.waiting.items():
        _, _, earlier = merged.get((actor.to, board is None), (actor, board, []))
        merged[actor.to, board is None] = actor, None if earlier else board, earlier + commands
    return list(merged.values())


def _send_no_move(tx: Transaction, resolved: ResolvedMail, outcome: Outcome, actor: Actor) -> None:
    """A chat line gets no board back, unless the answered mail showed an older one."""
    shown = visible_board(tx, actor, resolved.reply.board)
    board = tx.store.boards.find(shown or 0)
    has_seen = (
        board and resolved.reply.shown.get(board.number) == board.revision and not board.offer
    )
    facts = {"passed": bool(outcome.message)}
    is_brief = bool(has_seen and (outcome.message or outcome.done))
    tx.send(Notice(actor.to, "answers.no_move", facts, board=shown, is_brief=is_brief))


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
