"""A mail's message: the prose that goes on to another player."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from pbem.commands.command import Command
from pbem.features.messages import chat, send_to_opponent
from pbem.pipeline.execution import Outcome
from pbem.pipeline.rate_limits import is_shut_out
from pbem.pipeline.resolution import ResolvedMail
from pbem.transaction import Transaction

# A key, also one that wrapping has broken, with the address or link that it stands in.
_SECRET = re.compile(r"(?i)(?<![a-z0-9])1[a-z2-7]{12}|[a-z2-7]{26}|[a-z2-7]{12}@|\?t=")


def is_held_back(resolved: ResolvedMail, outcome: Outcome) -> bool:
    """Beside a failed or doubtful command, the prose may hold a password or a plan."""
    refusals = [step.refusal for step in outcome.refused if step.refusal]
    return bool(
        resolved.faults
        or resolved.choices
        or any(step.command.doubtful and not step.command.confirmed for step in resolved.steps)
        or not all(refusal.message_goes_on for refusal in refusals)
    )


def message_of(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> str:
    """The mail's own prose, after any that was kept with the question which it agrees to."""
    if is_held_back(resolved, outcome):
        return ""
    reply, answered, request = resolved.reply, resolved.answered, resolved.mail.request
    kept = reply.question.message if reply.question and answered.agreed else ""
    text = _without_secrets([*answered.chat, *request.prose], request.commands)
    # From another address a question's key settles that question, and proves no words.
    if text and answered.agreed and not resolved.credentials.is_from(reply.actor):
        tx.footnote(reply.actor.to, "message_from_elsewhere")
        text = ""
    return "\n\n".join(filter(None, (kept, text)))


def pass_on(tx: Transaction, resolved: ResolvedMail, outcome: Outcome, text: str) -> bool:
    """Give the text to the commands that take it, or else to the opponent. True if they get it."""
    for take in outcome.message_takers:
        take(text)
    number = resolved.reply.board
    if outcome.message_takers or not (text and number):
        return False
    steps = [step for step in resolved.steps if step.command.spec.on_board]
    is_waiting = any(board == number for _, board in outcome.waiting)
    if is_waiting or any(step.command.board != number for step in steps):
        return False
    as_chat = Command.of(chat, board=number)
    actor = steps[0].actor if steps else resolved.credentials.actor_for(as_chat)
    board = tx.store.boards.find(number)
    if not (board and actor.proven and actor.player in board.players) or is_shut_out(tx, actor):
        return False
    return send_to_opponent(tx, number, board.players.index(actor.player), text)


def _without_secrets(prose: Iterable[str], commands: Sequence[Command]) -> str:
    """Leave out keys, and any line that holds one of the mail's passwords."""
    passwords = {each for c in commands for each in (c.password, c.new_password) if each}
    lines = (
        " ".join(filterfalse(_is_secret, line.split()) if _SECRET.search(line) else line.split())
        for line in prose
        if not any(password in line for password in passwords)
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_secret(word: str) -> bool:
    return any(not found[0].rstrip("@").isalpha() for found in _SECRET.finditer(word))
