"""Ending the loop with an auto-responder whose text happens to hold a command, such as `Help`."""

from pbem.addresses import counted
from pbem.club.clock import DAY, HOUR
from pbem.features.delivery import warn_operator
from pbem.pipeline.resolution import ResolvedMail
from pbem.pipeline.robots import digest
from pbem.transaction import Transaction


def count_repeat(tx: Transaction, resolved: ResolvedMail) -> int | None:
    """Returns how many more mails in a row with these commands are answered; None if not this one.

    The rest of the text does not count, as a robot's may hold a ticket's number.
    """
    limits, speaker, mail = tx.config.limits, resolved.speaker, resolved.mail
    most, commands = limits.mails_without_command, [step.command for step in resolved.steps]
    has_prose = any(text.strip() for text in mail.request.prose.values())
    is_chat = any(command.spec.takes_text for command in commands)
    is_counted = (mail.key or has_prose) and not is_chat and resolved.answered.agreed is None
    if not (limits.rate_limits and speaker.trusted) or resolved.is_idle:
        return most
    said = [(c.spelled, c.revision) for c in commands], list(map(str, resolved.faults))
    sender, counters = digest(counted(speaker.address).encode()).hex(), tx.store.counters
    subject = f"{sender} {digest(repr(said).encode()).hex()}"
    count = counters.count("repeat", subject, tx.now)
    if count == 0 or not is_counted:
        counters.clear_beginning("repeat", sender)
    if not is_counted:
        return most
    if count >= most:
        warn_operator(
            tx, f"Mail from {speaker.address} seems to be a robot's, and goes unanswered."
        )
        return None
    # A slow robot writes sentences, while a person may well ask for their list every day.
    counters.add("repeat", subject, tx.now + (7 * DAY if has_prose else HOUR))
    return most - count - 1
