"""What became of each line of a mail, and telling its sender so.

A line is held back unless something claims it, so a step that forgets one cannot hide it.
"""

from collections.abc import Iterable
from itertools import chain

from pbem.commands.command import Command
from pbem.commands.request import LineKind
from pbem.outbound.events import Footnote
from pbem.pipeline.execution import LineStatus, Outcome
from pbem.pipeline.message import has_secrets, is_from_elsewhere, without_secrets
from pbem.pipeline.questions import visible_board
from pbem.pipeline.resolution import ResolvedMail
from pbem.transaction import Transaction

_MOST_SHOWN = 2000


def record_lines(resolved: ResolvedMail, outcome: Outcome) -> None:
    """Give each line its status. Call it once the message has gone on or been kept."""
    request, statuses = resolved.mail.request, outcome.statuses

    def claim(commands: Iterable[Command], status: LineStatus) -> None:
        for command in commands:
            statuses.update(dict.fromkeys(command.lines - resolved.message_lines.keys(), status))

    for number, line in enumerate(request.lines):
        if line.text.strip():
            by_kind = {LineKind.FAULT: LineStatus.REFUSED, LineKind.SIGNATURE: LineStatus.LEFT_OUT}
            statuses.setdefault(number, by_kind.get(line.kind, LineStatus.HELD_BACK))
    statuses.update(dict.fromkeys(resolved.answered.lines, LineStatus.CARRIED_OUT))
    statuses.update(dict.fromkeys(resolved.refused_lines, LineStatus.REFUSED))
    claim((step.command for step in outcome.done + outcome.postponed), LineStatus.CARRIED_OUT)
    claim((step.command for rivals in outcome.choices for step in rivals), LineStatus.ASKED_ABOUT)
    claim(chain.from_iterable(outcome.waiting.values()), LineStatus.ASKED_ABOUT)
    # A wrong password is reported to its owner, who may not be the sender.
    told = (step for step in outcome.refused if step.actor.to == resolved.speaker.to)
    claim((step.command for step in told), LineStatus.REFUSED)


def report_lines(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Add to the sender's answer their message as it went on, and all that was held back."""
    speaker, request = resolved.speaker, resolved.mail.request
    if not (speaker.trusted or speaker.address in tx.news.answered):
        return
    if outcome.message and speaker.trusted:
        text = outcome.message[: tx.config.limits.message_characters]
        passed = {"text": text, "reader": outcome.message_reader}
        # Without a signature the words may be another's, so they are shown also with `echo off`.
        is_own = bool(resolved.mail.is_signed)
        board = visible_board(tx, speaker, resolved.reply.board)
        tx.news.events.append(Footnote(speaker.to, "message_passed", passed, None, is_own, board))
    held = {number for number, status in outcome.statuses.items() if status is LineStatus.HELD_BACK}
    # A yes that answers nothing reads like a command, but is part of the message.
    unrun = {n for n in held if request.lines[n].kind is LineKind.COMMAND}
    unrun -= resolved.message_lines.keys()
    words = [request.lines[number].text for number in sorted(held - unrun)]
    commands = [command.spelled for command in request.commands if command.lines & unrun]
    remarks = {
        "commands": list(dict.fromkeys(commands)),
        "words": bool(words or _drops_kept_message(resolved, outcome)),
        "secrets": bool(outcome.message) and has_secrets(resolved),
    }
    if any(remarks.values()) and not outcome.ignored:
        facts = remarks | {
            "text": _shown(resolved, outcome, words),
            "like_a_signature": any(request.lines[n].kind is LineKind.UNSURE for n in held),
            "from_elsewhere": is_from_elsewhere(resolved),
        }
        shown = visible_board(tx, speaker, resolved.reply.board) if outcome.done else None
        tx.news.events.append(Footnote(speaker.to, "held_back", facts, alone_with=shown))


def _drops_kept_message(resolved: ResolvedMail, outcome: Outcome) -> bool:
    """Whether the mail ends a question whose message has not gone on."""
    question = resolved.reply.question
    if not (question and question.message) or question.message in outcome.message + outcome.kept:
        return False
    turns = (step.command for step in outcome.done if step.command.spec.takes_turn)
    return resolved.answered.agreed is not None or any(c.board == question.board for c in turns)


def _shown(resolved: ResolvedMail, outcome: Outcome, words: list[str]) -> str:
    """A forger's words must reach no bystander, and a failed command may stand by a password."""
    has_failed = resolved.faults or outcome.refused
    if has_failed or is_from_elsewhere(resolved) or not resolved.speaker.trusted:
        return ""
    if resolved.reply.question and _drops_kept_message(resolved, outcome):
        words = [resolved.reply.question.message, *words]
    text = without_secrets(words, resolved.mail.request.commands)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]} …"
