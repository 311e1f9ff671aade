"""What a yes or a no means in answer to this very mail."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from pbem.club.board import Board
from pbem.club.keys import Purpose
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.actor import Reply
from pbem.commands.answers import EVERYDAY_ANSWERS, NO, YES
from pbem.commands.command import Command, Order
from pbem.features.catalog import grammar
from pbem.features.play.offers import answer_on_board
from pbem.pipeline.checked_mail import CheckedMail, PasswordAttempt, hash_to_repeat
from pbem.reading.prose import takes_back, without
from pbem.reading.sentence import Sentence
from pbem.store.store import Store

_LIKELY = 0.6


@dataclass
class Answered:
    """A mail's commands, with its yes or no replaced by what that stands for."""

    written: list[Command]
    """These have yet to be given their boards."""
    from_question: list[Command] = field(default_factory=list)
    agreed: bool | None = None
    """The answer to the open question, if the mail settles it."""
    prose: dict[int, str] = field(default_factory=dict)
    """The mail's prose, without a friendly answer, and with a yes or no that answers nothing."""
    lines: set[int] = field(default_factory=set)
    """The places of the lines that gave the answer."""
    sentences: list[Sentence] = field(default_factory=list)
    """Those of the prose."""


def read_answer(
    store: Store, mail: CheckedMail, reply: Reply, sentences: list[Sentence]
) -> Answered:
    """Raises a Refusal if the answer is unclear. A mail without one keeps its commands."""
    commands, prose = mail.request.commands, mail.request.prose
    board = store.boards.find(reply.board or 0)
    said: list[Sentence] = []
    if _question_number(reply) or (board and board.awaits_answer_of(reply.actor.player)):
        if not (commands or mail.request.faults):
            commands, said = _answer_in_prose(reply, sentences)
        rest = [each for each in sentences if each not in said]
        commands = [replace(c, doubtful=True) if is_taken_back(c, rest) else c for c in commands]
        if given := next((each for each in commands if each.spec in (YES, NO)), None):
            _require_no_reservation(reply, given, rest)
            said += [each for each in rest if _only_says(each, agreed=given.spec is YES)]
    answered = _read_commands(store, mail, reply, commands)
    answered.prose = dict(sorted((without(prose, sentences, said) | answered.prose).items()))
    answered.sentences = [each for each in sentences if each not in said]
    places = set[int]().union(*(each.lines for each in commands), *(each.lines for each in said))
    answered.lines = places.difference(answered.prose, *(each.lines for each in answered.written))
    return answered


def is_taken_back(command: Command, sentences: Sequence[Sentence]) -> bool:
    """By the sentences from its line on. "Not now" below a no only says it again."""
    below = [each for each in sentences if each.lines[0] >= min(command.lines, default=1e9)]
    if command.spec is NO:
        below = [each for each in below if not _only_says(each, agreed=False)]
    return not command.spec.takes_text and takes_back(below)


def _only_says(sentence: Sentence, *, agreed: bool) -> bool:
    if sentence.answer == (agreed, "") or sentence.is_empty:
        return True
    is_plain = not (sentence.cells or sentence.is_question or sentence.has("but"))
    return is_plain and sentence.chance("yes" if agreed else "no") > _LIKELY


def _answer_in_prose(
    reply: Reply, sentences: Sequence[Sentence]
) -> tuple[list[Command], list[Sentence]]:
    """Read "Sure, sounds fun!" as a yes. Gives the command, and its sentence if that is all."""
    first = next((each for each in sentences if each.answer or not each.is_empty), None)
    question = reply.question
    if first is None or (question and question.kind != "confirm") or first.cells:
        return [], []
    specs = [grammar().restore(each).spec for each in question.commands] if question else []
    is_offer = question is None and _question_number(reply) != 0 and not _is_confirm(reply)
    if first.answer is None:  # Where no question is stored, a likely answer brings one.
        agreed = first.chance("yes") > first.chance("no")
        if not (question and _only_says(first, agreed=agreed)):
            return [], []
        if agreed and any(spec.needs_plain_yes for spec in specs):
            raise Refusal("pipeline.plain_yes")
        is_whole = True
    else:
        agreed, rest = bool(first.answer.agreed), first.part(first.answer.rest)
        is_whole = _only_says(rest, agreed=agreed) or (is_offer and _is_about_offer(rest))
        is_final = is_offer or any(spec.takes_turn or spec.needs_plain_yes for spec in specs)
        may_go_on = not is_final if agreed else first.has("courtesy")
        is_whole |= not agreed and _is_confirm(reply) and not rest.is_question  # It undoes nothing.
        doubts = rest.has("but") or rest.has("condition") or (agreed and takes_back([rest]))
        is_question = first.is_question and not (rest.words and may_go_on)
        if first.answer.agreed is None or is_question or doubts or not (is_whole or may_go_on):
            if is_offer:  # Beside an offer, most talk is just talk.
                return [], []
            raise Refusal("pipeline.yes_or_no")
    spec = YES if agreed else NO
    return [replace(Command.of(spec, spec.verb), lines=frozenset(first.lines))], [first] * is_whole


def _is_about_offer(rest: Sentence) -> bool:
    return rest.chance("draw", "undo", "yes", "no") > _LIKELY


def _require_no_reservation(reply: Reply, answer: Command, rest: Sequence[Sentence]) -> None:
    """A stranger is invited only once, and "No. Is it hard to learn?" may not mean to decline."""
    below = [each for each in rest if each.lines[0] >= min(answer.lines, default=1e9)]
    if answer.spec is YES:
        has_reservation = any(each.begins_with("but") for each in below[:1])
    else:
        is_invitation = reply.key is not None and reply.key.purpose == Purpose.INVITE
        has_reservation = any(s.has("but") or (is_invitation and s.is_question) for s in below)
    if has_reservation and answer.args[0] in EVERYDAY_ANSWERS:
        raise Refusal("pipeline.yes_or_no")


def _read_commands(
    store: Store, mail: CheckedMail, reply: Reply, commands: Sequence[Command]
) -> Answered:
    answers = [command for command in commands if command.spec in (YES, NO)]
    others = [command for command in commands if command.spec.handler]
    if not answers:
        return _without_yes_or_no(reply, others)
    if not _question_number(reply):
        return _unasked(store, mail, reply, answers, others)
    answer = _one_answer(answers)
    if answer.spec is YES and _is_replaced_by_move(reply, others):
        return _without_yes_or_no(reply, others)
    if reply.question:
        return _settle(store, mail, reply, reply.question, answer, others)
    return Answered([_for_the_board(store.boards.find(reply.board or 0), reply, answer), *others])


def _unasked(
    store: Store, mail: CheckedMail, reply: Reply, answers: list[Command], others: list[Command]
) -> Answered:
    """Where the answered mail asked nothing, "ok" is talk, unless a challenge waits for it."""
    board, words = store.boards.find(reply.board or 0), [answer.args[0] for answer in answers]
    is_challenged = board is not None and board.awaits_answer_of(reply.actor.player)
    if is_challenged or not EVERYDAY_ANSWERS.issuperset(words):
        return Answered([_for_the_board(board, reply, _one_answer(answers)), *others])
    if board is None and not others:
        raise Refusal("pipeline.no_question")
    talk = {place: mail.request.lines[place].text for answer in answers for place in answer.lines}
    return Answered(others, prose=talk)


def _for_the_board(board: Board | None, reply: Reply, answer: Command) -> Command:
    """With no stored question, an answer is for the board's offer or challenge."""
    asked, player = _question_number(reply), reply.actor.player
    if board is None or (_is_confirm(reply) and not board.awaits_answer_of(player)):
        raise Refusal("pipeline.question_closed") if asked else Refusal("pipeline.no_question")
    return answer_on_board(board, player, answer, asked)


def _question_number(reply: Reply) -> int:
    """The number of the question or offer that the answered mail put. Zero for a list."""
    return reply.key.question if reply.key and reply.key.purpose != Purpose.LISTING else 0


def _is_confirm(reply: Reply) -> bool:
    return reply.key is not None and reply.key.purpose == Purpose.CONFIRM


def _one_answer(answers: Sequence[Command]) -> Command:
    if len({answer.spec for answer in answers}) > 1 or answers[0].doubtful:
        raise Refusal("pipeline.yes_or_no")
    return answers[0]


def _is_replaced_by_move(reply: Reply, others: Sequence[Command]) -> bool:
    """Whether a move beside a yes says the same, so that the yes can be left out."""
    moves = {
        c.args for c in others if c.spec.order is Order.MOVE and c.board in (None, reply.board)
    }
    if not moves:
        return False
    question = reply.question
    if question is None:
        raise Refusal("pipeline.yes_and_move")
    if question.kind == "choice" or moves <= {command.args for command in question.commands}:
        return True
    raise Refusal("pipeline.yes_and_move")


def _settle(
    store: Store,
    mail: CheckedMail,
    reply: Reply,
    question: Question,
    answer: Command,
    others: list[Command],
) -> Answered:
    # A preview has the board's own key, which settles nothing from another address.
    counts = reply.actor.trusted
    if answer.spec is NO:
        return Answered(others, agreed=False if counts else None)
    if question.kind == "choice":
        raise Refusal("pipeline.name_the_move")
    repeat = hash_to_repeat(store, question)
    if repeat and not mail.verdicts.get(PasswordAttempt(*repeat, answer.password or "")):
        raise Refusal("pipeline.repeat_password")
    held = map(grammar().restore, question.commands)
    commands = [replace(command, confirmed=_is_confirm(reply)) for command in held]
    return Answered(others, commands, agreed=True if counts else None)


def _without_yes_or_no(reply: Reply, written: list[Command]) -> Answered:
    """A command may settle a question too, as a move does that was one of a choice."""
    question = reply.question if _is_confirm(reply) else None
    if question is None or (question.kind != "choice" and len(question.commands) > 1):
        return Answered(written)
    for asked, command in product(map(grammar().restore, question.commands), written):
        is_plain = not command.doubtful and command.login is None and command.move_number is None
        if is_plain and asked.spec.on_reply and (meant := asked.spec.on_reply(asked, command)):
            others = [each for each in written if each != command]
            return Answered(others, [replace(meant, confirmed=True)], agreed=True)
    return Answered(written)
