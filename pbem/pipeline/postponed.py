"""The commands for which a mail's transaction had no room. Tasks run them, a few at a time."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from pbem.club.parsed_mail import ParsedMail
from pbem.club.player import Language
from pbem.club.question import StoredCommand
from pbem.commands.actor import Actor
from pbem.commands.request import Request
from pbem.features.catalog import grammar
from pbem.features.tasks import task
from pbem.pipeline import answering, message
from pbem.pipeline.checked_mail import CheckedMail
from pbem.pipeline.execution import Outcome, execute
from pbem.pipeline.resolution import ResolvedMail, Step, resolve
from pbem.transaction import Transaction


@dataclass(frozen=True)
class _Rest:
    """What is stored of the mail. An upgrade may find it waiting, so fields keep their meaning."""

    steps: list[tuple[StoredCommand, bool, Actor]]
    """Each command, whether it has had its yes, and who gave it."""
    message: str
    fingerprint: bytes
    message_id: str | None
    name: str
    date: float | None
    language: Language


def schedule_rest(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Call it once the message has gone on."""
    if not outcome.postponed:
        return
    mail = resolved.mail.parsed
    steps = [(c.stored(), c.confirmed, actor) for c, actor, _ in outcome.postponed]
    text = "" if outcome.message_reader else outcome.message
    rest = _Rest(
        steps, text, mail.fingerprint, mail.message_id, mail.name, mail.date, tx.news.language
    )
    run_rest.schedule(tx, msgspec.to_builtins(rest))


@task("rest_of_mail")
def run_rest(tx: Transaction, stored: Any) -> None:
    rest = msgspec.convert(stored, _Rest)
    steps = [
        Step(replace(grammar().restore(command), confirmed=confirmed), actor)
        for command, confirmed, actor in rest.steps
    ]
    tx.news.answered_id, tx.news.language = rest.message_id, rest.language
    sender = steps[0].actor.address
    mail = ParsedMail(
        sender, rest.fingerprint, rest.name, date=rest.date, message_id=rest.message_id
    )
    empty = resolve(tx, CheckedMail(mail, None, Request()))
    resolved = replace(empty, steps=steps, message_lines=dict(enumerate(rest.message.split("\n"))))
    outcome = execute(tx, resolved)
    answering.send_errors(tx, resolved, outcome)
    answering.send_questions(tx, resolved, outcome)
    message.pass_on(tx, resolved, outcome)
    schedule_rest(tx, resolved, outcome)
