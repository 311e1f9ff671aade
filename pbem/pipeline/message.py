"""A mail's message: the prose that goes on to another player."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from pbem.commands.command import Command
from pbem.features.clocks.vacation import vacation
from pbem.features.messages import chat, send_to_opponent
from pbem.pipeline.execution import LineStatus, Outcome
from pbem.pipeline.rate_limits import is_shut_out
from pbem.pipeline.resolution import ResolvedMail
from pbem.transaction import Transaction

# A key or a private board's token, also one that wrapping has broken.
_SECRET = re.compile(
    r"(?i)(?<![a-z0-9])1[a-z2-7]{12}|[a-z2-7]{26}|[a-z2-7]{12}@|/board/\d+\?t=|\?t=[a-z2-7]{12}"
)


def keep_with_question(resolved: ResolvedMail, outcome: Outcome, board: int | None) -> str:
    """The message that goes on with a yes. Beside a doubt, the question must be able to show it."""
    if _has_failed(resolved, outcome) or (_has_doubts(resolved) and not resolved.speaker.trusted):
        return ""
    earlier = resolved.reply.question
    goes_on = earlier is not None and earlier.board == board
    outcome.kept = _text(resolved, with_kept=goes_on and resolved.answered.agreed is not False)
    _record(resolved, outcome, LineStatus.ASKED_ABOUT)
    return outcome.kept


def pass_on(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> bool:
    """Give the message to the commands that take it, or else to the opponent.

    Returns whether the opponent gets it.
    """
    has_reader = outcome.message_takers or resolved.reply.board
    is_held_back = not has_reader or _is_held_back(resolved, outcome)
    text = "" if is_held_back else _text(resolved, with_kept=bool(resolved.answered.agreed))
    taken = [take(text) is not False for take in outcome.message_takers]
    # A command that still waits for its yes has not taken the text, but the text is its own.
    is_spoken_for = any(c.spec.carries_message for each in outcome.waiting.values() for c in each)
    if text and not (taken or is_spoken_for):
        outcome.message_reader = _to_opponent(tx, resolved, outcome, text)
    if text and (any(taken) or outcome.message_reader):
        outcome.message = text
        _record(resolved, outcome, LineStatus.PASSED_ON)
    return bool(outcome.message_reader)


def is_from_elsewhere(resolved: ResolvedMail) -> bool:
    """From another address a question's key settles that question, and proves no words."""
    is_from_actor = resolved.credentials.is_from(resolved.reply.actor)
    return bool(resolved.answered.agreed) and not is_from_actor


def has_secrets(resolved: ResolvedMail) -> bool:
    lines = resolved.message_lines.values()
    kept = without_secrets(lines, resolved.mail.request.commands)
    return kept.split() != " ".join(lines).split()


def without_secrets(prose: Iterable[str], commands: Sequence[Command]) -> str:
    """Leave out keys, and any line that holds one of the mail's passwords."""
    passwords = {each for c in commands for each in (c.password, c.new_password) if each}
    lines = (
        " ".join(filterfalse(_is_secret, line.split()) if _SECRET.search(line) else line.split())
        for line in prose
        if not any(password in line for password in passwords)
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_held_back(resolved: ResolvedMail, outcome: Outcome) -> bool:
    """Beside a failed or doubtful command, the prose may hold a password or a plan."""
    return _has_failed(resolved, outcome) or _has_doubts(resolved)


def _has_failed(resolved: ResolvedMail, outcome: Outcome) -> bool:
    refusals = [step.refusal for step in outcome.refused if step.refusal]
    return bool(resolved.faults) or not all(refusal.message_goes_on for refusal in refusals)


def _has_doubts(resolved: ResolvedMail) -> bool:
    """A vacation is no secret, so its reason goes on at once."""
    commands = (step.command for step in resolved.steps if step.command.spec is not vacation)
    return bool(resolved.choices) or any(c.doubtful and not c.confirmed for c in commands)


def _text(resolved: ResolvedMail, *, with_kept: bool) -> str:
    """The mail's own prose, after any that was kept with the question which it answers."""
    question = resolved.reply.question
    kept = question.message if question and with_kept else ""
    lines = () if is_from_elsewhere(resolved) else resolved.message_lines.values()
    own = without_secrets(lines, resolved.mail.request.commands)
    return "\n\n".join(dict.fromkeys(filter(None, (kept, own))))


def _record(resolved: ResolvedMail, outcome: Outcome, status: LineStatus) -> None:
    if not is_from_elsewhere(resolved) and (outcome.message or outcome.kept):
        numbers = (number for number, text in resolved.message_lines.items() if text.strip())
        outcome.statuses.update(dict.fromkeys(numbers, status))


def _to_opponent(
    tx: Transaction, resolved: ResolvedMail, outcome: Outcome, text: str
) -> str | None:
    """Returns the id of the opponent, if the text is on its way to them."""
    board = tx.store.boards.find(resolved.reply.board or 0)
    if board is None:
        return None
    steps = [step for step in resolved.steps if step.command.spec.on_board]
    is_waiting = any(number == board.number for _, number in outcome.waiting)
    if is_waiting or any(step.command.board != board.number for step in steps):
        return None
    as_chat = Command.of(chat, board=board.number)
    actor = steps[0].actor if steps else resolved.credentials.actor_for(as_chat)
    if not (actor.proven and actor.player in board.players) or is_shut_out(tx, actor):
        return None
    seat = board.players.index(actor.player)
    is_sent = send_to_opponent(tx, board.number, seat, text)
    return tx.player_at(board, 1 - seat).handle if is_sent else None


def _is_secret(word: str) -> bool:
    return any(not found[0].rstrip("@").isalpha() for found in _SECRET.finditer(word))
