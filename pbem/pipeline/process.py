"""The steps that one mail takes inside its transaction."""

from pbem.features.catalog import grammar
from pbem.features.delivery import heard_from
from pbem.pipeline import answering, message, rate_limits
from pbem.pipeline.checked_mail import CheckedMail
from pbem.pipeline.execution import execute
from pbem.pipeline.resolution import resolve
from pbem.transaction import Transaction


def process_mail(tx: Transaction, mail: CheckedMail) -> str:
    """Returns a line for the log. Raises TooMuchMail if its player is past their rate."""
    tx.news.answered_id = mail.parsed.message_id
    if mail.key and mail.key.purpose in grammar().no_reply_wordings:
        tx.news.kept_key = mail.key
    resolved = resolve(tx.store, mail)
    speaker = resolved.speaker
    idle_mails_left = rate_limits.admit_mail(tx, speaker, is_idle=resolved.is_idle)
    if speaker.trusted and speaker.player:
        heard_from(tx, tx.store.players.get(speaker.player), resolved.reply.board)
    if idle_mails_left is None:
        return "unanswered: too many mails without a command"

    outcome = execute(tx, resolved)
    text = message.message_of(tx, resolved, outcome)
    answering.send_errors(tx, resolved, outcome)
    answering.send_questions(tx, resolved, outcome, text)
    passed = message.pass_on(tx, resolved, outcome, text)
    answering.send_nothing_done(tx, resolved, outcome, passed=passed)

    if idle_mails_left == 0 and tx.news.answered:
        tx.footnote(speaker.to, "last_answer")
    parts = [str(outcome), *(f"refused: {fault}" for fault in resolved.faults)]
    if not (tx.news.answered or rate_limits.has_answers_left(tx, speaker)):
        parts.append("unanswered: too many answers to unproven mail")
    return "; ".join(filter(None, parts)) or ("no command" if resolved.is_idle else "no")
