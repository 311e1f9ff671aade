"""The steps that one mail takes inside its transaction."""

from pbem.features.budget import note_dropped_answer
from pbem.features.catalog import grammar
from pbem.features.delivery import heard_from
from pbem.pipeline import answering, closing_lines, line_report, message, rate_limits, repeats
from pbem.pipeline.checked_mail import CheckedMail
from pbem.pipeline.execution import Outcome, execute, refuse_if_overdrawn
from pbem.pipeline.language import keep_language, note_language
from pbem.pipeline.postponed import schedule_rest
from pbem.pipeline.resolution import ResolvedMail, resolve
from pbem.transaction import Transaction


def process_mail(tx: Transaction, mail: CheckedMail) -> str:
    """Returns a line for the log. Raises TooMuchMail if its player is past their rate."""
    tx.news.answered_id = mail.parsed.message_id
    if mail.key and mail.key.purpose in grammar().no_reply_wordings:
        tx.news.kept_key = mail.key
    closing_lines.mark_signature(tx, mail.parsed.sender, mail.request)
    resolved = resolve(tx, mail)
    speaker = resolved.speaker
    if resolved.is_idle and mail.parsed.may_be_robot and mail.parsed.is_reply:
        return "a robot: it has no command, and wants no answer"
    idle_mails_left = rate_limits.admit_mail(tx, speaker, is_idle=resolved.is_idle)
    if speaker.trusted and speaker.player:
        heard_from(tx, tx.store.players.get(speaker.player), resolved.reply.board)
    if not (speaker.trusted or rate_limits.has_answers_left(tx, speaker)):
        note_dropped_answer(tx)
    if idle_mails_left is None:
        return "unanswered: too many mails without a command"
    repeats_left = repeats.count_repeat(tx, resolved)
    if repeats_left is None:
        return "unanswered: the same commands too often in a row"
    if resolved.credentials.answers_confirm and resolved.answered.agreed:
        rate_limits.give_answer_back(tx, speaker)

    note_language(tx, resolved)
    outcome = _carry_out_and_answer(tx, resolved)
    keep_language(tx, resolved, outcome)
    if speaker.address in tx.news.answered:
        if idle_mails_left == 0 or repeats_left == 0:
            tx.footnote(speaker.to, "last_answer" if resolved.is_idle else "last_repeat")
        elif not rate_limits.has_answers_left(tx, speaker):
            tx.footnote(speaker.to, "last_unproven_answer")
    return _log_line(tx, resolved, outcome)


def _carry_out_and_answer(tx: Transaction, resolved: ResolvedMail) -> Outcome:
    mail = resolved.mail
    refuse_if_overdrawn(tx, resolved)
    outcome = execute(tx, resolved)
    answering.send_errors(tx, resolved, outcome)
    answering.send_questions(tx, resolved, outcome)
    message.pass_on(tx, resolved, outcome)
    schedule_rest(tx, resolved, outcome)
    answering.send_nothing_done(tx, resolved, outcome)
    line_report.record_lines(resolved, outcome)
    line_report.report_lines(tx, resolved, outcome)
    # After a refusal the same words come again, and are no signature for that.
    if resolved.speaker.trusted and (outcome.message or outcome.done):
        closing_lines.remember_closing(tx, mail.parsed.sender, mail.request)
    return outcome


def _log_line(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> str:
    parts = [str(outcome), *(f"refused: {fault}" for fault in resolved.faults)]
    if not (tx.news.answered or rate_limits.has_answers_left(tx, resolved.speaker)):
        parts.append("unanswered: too many answers to unproven mail")
    return "; ".join(filter(None, parts)) or ("no command" if resolved.is_idle else "no")
