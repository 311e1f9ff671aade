"""What a mail shows of its sender's language."""

from pbem.club.player import Language, Player
from pbem.features.accounts.language import choose_language, learn_language
from pbem.languages.catalogues import languages
from pbem.languages.names import language_accepted
from pbem.pipeline.execution import Outcome
from pbem.pipeline.questions import send_question
from pbem.pipeline.resolution import ResolvedMail
from pbem.reading.vocabulary import language_written
from pbem.transaction import Transaction


def note_language(tx: Transaction, resolved: ResolvedMail) -> None:
    """Anyone can forge a mail, so at first this counts only for the answers to it."""
    question, mail = resolved.reply.question, resolved.mail
    for command in (step.command for step in resolved.steps):
        if command.spec is choose_language and command.args[0] in languages():
            tx.news.language = Language(command.args[0], "choice")
            return
    sign = question.language if question and question.language.source != "choice" else Language()
    if tag := language_accepted(mail.parsed.languages):
        sign = sign.or_better(Language(tag, "header"))
    elif (player := _speaker(tx, resolved)) is None or player.kind == "stranger":
        tag = language_written("\n".join(mail.request.prose.values()))
        sign = sign.or_better(Language(tag, "text")) if tag else sign
    tx.news.language = sign


def keep_language(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Store the sign. Whoever answered a question with a language is asked it again in that."""
    reply, sign = resolved.reply, tx.news.language
    if sign.source == "choice":
        is_open = reply.question and reply.question.kind == "confirm" and not outcome.waiting
        if reply.question and is_open and outcome.done and resolved.answered.agreed is None:
            send_question(tx, reply.actor, reply.question)
    elif sign.tag and resolved.speaker.trusted and (player := _speaker(tx, resolved)):
        learn_language(tx, player, sign)


def _speaker(tx: Transaction, resolved: ResolvedMail) -> Player | None:
    speaker, players = resolved.speaker, tx.store.players
    return players.find(speaker.player) if speaker.player else players.by_address(speaker.address)
