"""What a yes or a no means in answer to this very mail."""

import re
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
from pbem.commands.friendly_answers import BEGINS_WITH_BUT, BUT, FriendlyAnswer, friendly_answer
from pbem.commands.request import Request
from pbem.commands.second_thoughts import has_second_thoughts
from pbem.features.catalog import grammar
from pbem.features.play.offers import answer_on_board
from pbem.pipeline.checked_mail import CheckedMail, PasswordAttempt, hash_to_repeat
from pbem.store.store import Store

_CELL = re.compile(r"(?i)\b[a-z][0-9]{1,2}\b")
_QUESTION_MARK = re.compile(r"\?(?!\w)")


class NoQuestion(Refusal): ...


class QuestionClosed(Refusal): ...


class YesOrNo(Refusal): ...


class PlainYes(Refusal): ...


class YesAndMove(Refusal): ...


class NameTheMove(Refusal): ...


class RepeatPassword(Refusal): ...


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


def read_answer(store: Store, mail: CheckedMail, reply: Reply) -> Answered:
    """Raises a Refusal if the answer is unclear. A mail without one keeps its commands."""
    request = mail.request
    commands, prose = request.commands, request.prose
    board = store.boards.find(reply.board or 0)
    is_asked = _question_number(reply) or (board and board.awaits_answer_of(reply.actor.player))
    if is_asked:
        commands, prose = _read_with_prose(request, reply)
    answered = _read_commands(store, mail, reply, commands)
    answered.prose = dict(sorted((prose | answered.prose).items()))
    answered.lines = {place for command in commands for place in command.lines}.difference(
        answered.prose, *(command.lines for command in answered.written)
    )
    return answered


def _read_with_prose(request: Request, reply: Reply) -> tuple[list[Command], dict[int, str]]:
    """Where an answer is due, the prose may give it, or put it in doubt."""
    commands, prose = request.commands, request.prose
    if not (commands or request.faults):
        commands, prose = _with_friendly_answer(reply, prose)
    elif _is_taken_back(commands, prose):
        raise YesOrNo
    else:  # A move or a yes would otherwise settle the question at once.
        commands = [
            replace(each, doubtful=True) if has_second_thoughts(prose, each) else each
            for each in commands
        ]
    if _declines_with_a_question(reply, commands, prose):
        raise YesOrNo
    return commands, prose


def _with_friendly_answer(
    reply: Reply, prose: dict[int, str]
) -> tuple[list[Command], dict[int, str]]:
    """Read "Sure, sounds fun!" as a yes. The rest of its line stays prose."""
    found, question = friendly_answer(prose), reply.question
    is_offer = question is None and _question_number(reply) != 0 and not _is_confirm(reply)
    if found is None or (question and question.kind != "confirm"):
        return [], prose
    if is_offer and (found.rest or not found.is_clear):  # Beside an offer, most talk is just talk.
        return [], prose
    if _names_another_move(found, question):
        return [], prose
    _require_enough(found, question, is_offer=is_offer)
    spec = YES if found.agreed else NO
    rest = {n: text for n, text in prose.items() if n != found.line}
    answer = replace(Command.of(spec, spec.verb), lines=frozenset([found.line]))
    return [answer], rest | ({found.line: found.rest} if found.rest else {})


def _names_another_move(found: FriendlyAnswer, question: Question | None) -> bool:
    """A line such as "no, l11" stays prose, so that its move is asked about."""
    return bool(question and question.board and not found.agreed and _CELL.search(found.rest))


def _require_enough(found: FriendlyAnswer, question: Question | None, *, is_offer: bool) -> None:
    """The less an answer can be undone, the less may follow it in its sentence."""
    specs = [grammar().restore(each).spec for each in question.commands] if question else []
    may_go_on = not any(spec.takes_turn for spec in specs) if found.agreed else found.is_courteous
    if not (found.is_clear and (found.ends_sentence or may_go_on)):
        raise YesOrNo
    if found.agreed and (is_offer or any(spec.needs_plain_yes for spec in specs)):
        raise PlainYes


def _is_taken_back(commands: Sequence[Command], prose: dict[int, str]) -> bool:
    """Whether a "but" follows a plain yes, or stands anywhere below a plain no."""
    for answer in commands:
        if answer.spec in (YES, NO) and answer.args[0] in EVERYDAY_ANSWERS and answer.lines:
            below = " ".join(text for n, text in prose.items() if n > min(answer.lines))
            return bool(BUT.search(below) if answer.spec is NO else BEGINS_WITH_BUT.match(below))
    return False


def _declines_with_a_question(
    reply: Reply, commands: Sequence[Command], prose: dict[int, str]
) -> bool:
    """A stranger is invited only once, and "No. Is it hard to learn?" may not mean to decline."""
    is_invitation = reply.key is not None and reply.key.purpose == Purpose.INVITE
    says_no = any(each.spec is NO and each.args[0] in EVERYDAY_ANSWERS for each in commands)
    return is_invitation and says_no and any(map(_QUESTION_MARK.search, prose.values()))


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
        raise NoQuestion
    talk = {place: mail.request.lines[place].text for answer in answers for place in answer.lines}
    return Answered(others, prose=talk)


def _for_the_board(board: Board | None, reply: Reply, answer: Command) -> Command:
    """With no stored question, an answer is for the board's offer or challenge."""
    asked, player = _question_number(reply), reply.actor.player
    if board is None or (_is_confirm(reply) and not board.awaits_answer_of(player)):
        raise QuestionClosed if asked else NoQuestion
    return answer_on_board(board, player, answer, asked)


def _question_number(reply: Reply) -> int:
    """The number of the question or offer that the answered mail put. Zero for a list."""
    return reply.key.question if reply.key and reply.key.purpose != Purpose.LISTING else 0


def _is_confirm(reply: Reply) -> bool:
    return reply.key is not None and reply.key.purpose == Purpose.CONFIRM


def _one_answer(answers: Sequence[Command]) -> Command:
    if len({answer.spec for answer in answers}) > 1 or answers[0].doubtful:
        raise YesOrNo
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
        raise YesAndMove
    if question.kind == "choice" or moves <= {command.args for command in question.commands}:
        return True
    raise YesAndMove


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
        raise NameTheMove
    repeat = hash_to_repeat(store, question)
    if repeat and not mail.verdicts.get(PasswordAttempt(*repeat, answer.password or "")):
        raise RepeatPassword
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
