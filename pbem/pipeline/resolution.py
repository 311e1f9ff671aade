"""Giving each command of a mail its board, the position that was seen, and its actor."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pbem.addresses import folded
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor, Reply
from pbem.commands.command import IF, NOTE, Command
from pbem.commands.entrant_lists import addresses_in
from pbem.features.messages import answer_message, chat
from pbem.features.play.ambiguity import rival_moves, without_repeated_moves
from pbem.pipeline.authentication import Credentials
from pbem.pipeline.checked_mail import CheckedMail
from pbem.pipeline.own_words import OwnWords, sentences_of
from pbem.pipeline.yes_or_no import Answered, read_answer
from pbem.rules.notation import plain_characters
from pbem.store.store import Store
from pbem.transaction import Transaction


class Step(NamedTuple):
    """A command and the one who gives it. `refusal` says why it failed before it could run."""

    command: Command
    actor: Actor
    refusal: Refusal | None = None


@dataclass(frozen=True)
class ResolvedMail:
    """All that a mail means, before any of it is carried out."""

    mail: CheckedMail
    credentials: Credentials
    reply: Reply
    answered: Answered
    faults: list[Refusal]
    """For the lines that could not be read as commands, or not be given a board."""
    steps: list[Step] = field(default_factory=list)
    choices: list[list[Step]] = field(default_factory=list)
    """For each board on which lines disagree: the moves between which the player must choose."""
    is_idle: bool = False
    """Whether it holds no command, good or bad, and no answer."""
    message_lines: dict[int, str] = field(default_factory=dict)
    """The prose that is meant for another player, by its places in `Request.lines`."""
    refused_lines: set[int] = field(default_factory=set)
    """The places of the commands that are among the faults."""

    @property
    def speaker(self) -> Actor:
        """Whose limits the mail counts against."""
        by_password = (s.actor for s in self.steps if s.command.login is not None and not s.refusal)
        return next((actor for actor in by_password if actor.trusted), self.reply.actor)


def resolve(tx: Transaction, mail: CheckedMail) -> ResolvedMail:
    """Work out what the mail means. Nothing is written yet."""
    store, request = tx.store, mail.request
    credentials = Credentials(store, mail)
    reply, faults, refused = _reply_of(mail, credentials), list(request.faults), set[int]()
    try:
        answered = read_answer(store, mail, reply, sentences_of(tx, mail, reply))
    except Refusal as refusal:
        answered = Answered([], prose=request.prose)  # The other lines may build on the answer.
        faults.append(refusal)
        refused.update(*(each.lines for each in request.commands if not each.spec.handler))
    commands = list(answered.from_question)
    for command in answered.written:
        try:
            commands.append(replace(_completed(store, mail, reply, command), lines=command.lines))
        except Refusal as refusal:
            faults.append(refusal)
            refused |= command.lines
    is_idle = not faults and answered.agreed is None
    is_idle &= all(each.spec is answer_message for each in commands)
    prose = answered.prose
    if not faults:
        words = OwnWords(tx, mail, reply, answered, commands)
        words.read()
        commands = [_with_revision(store, reply, each) for each in words.commands]
        prose = words.prose
        is_idle &= all(each.doubtful or not each.spec.takes_turn for each in commands)
    prose = {
        n: text for n, text in prose.items() if not _names_entrant(store, reply, commands, text)
    }
    steps, choices = _steps_and_choices(store, credentials, commands)
    is_only_talk = is_idle and not (steps or choices) and any(map(str.strip, prose.values()))
    if is_only_talk and reply.board and credentials.from_holder and credentials.lacks_signature:
        steps = [_step(credentials, _on_its_board(store, reply, Command.of(chat)))]  # to be asked
    return ResolvedMail(
        mail, credentials, reply, answered, faults, steps, choices, is_idle, prose, refused
    )


def _names_entrant(store: Store, reply: Reply, commands: Sequence[Command], line: str) -> bool:
    """Such a line is held back. Below an invitation, any address may be meant as an entrant's."""
    invites = any(command.spec.names_many for command in commands)
    if not (invites or any(command.spec.message_to_entrants for command in commands)):
        return False
    others = (
        a for a in addresses_in(plain_characters(line)) if folded(a) != folded(reply.actor.address)
    )
    return any(invites or store.players.by_address(address) for address in others)


def _with_revision(store: Store, reply: Reply, command: Command) -> Command:
    """A command that was found in the prose has only the number of its board."""
    is_bare = command.spec.on_board and command.revision is None and not command.confirmed
    return _on_its_board(store, reply, command) if is_bare else command


def _steps_and_choices(
    store: Store, credentials: Credentials, commands: list[Command]
) -> tuple[list[Step], list[list[Step]]]:
    """Nothing runs on a board whose move is in doubt, but a private text is kept all the same."""
    commands = without_repeated_moves(store, commands)
    rivals = rival_moves(store, commands)
    unsettled = {each[0].board for each in rivals}
    settled = [c for c in commands if c.board not in unsettled or c.verb == NOTE]
    steps = [_step(credentials, command) for command in _in_order(settled)]
    return steps, [[_step(credentials, command) for command in each] for each in rivals]


def _reply_of(mail: CheckedMail, credentials: Credentials) -> Reply:
    question, request = credentials.question, mail.request
    named = {command.board for command in request.commands if command.board}
    listed = set(question.revisions) if question else set()
    only = next((min(boards) for boards in (named, listed) if len(boards) == 1), None)
    return Reply(
        credentials.actor,
        mail.key,
        question,
        mail.parsed.subject,
        named_board=request.board,
        board=request.board or only,
        shown=credentials.shown,
        files=mail.parsed.files,
    )


def _completed(store: Store, mail: CheckedMail, reply: Reply, command: Command) -> Command:
    """Fill in what a short command leaves to the answered mail, above all its board."""
    if command.new_password:
        command = replace(command, new_password_hash=mail.hashes.get(command.new_password))
    if command.spec.resolve:
        command = command.spec.resolve(store, command, reply)
    if not command.spec.on_board:
        return command
    if command.has_bare_number:
        doubtful = command.doubtful or command.board not in reply.shown
        command = replace(command, has_bare_number=False, doubtful=doubtful)
    if not (command.board or reply.board):
        running = store.boards.running_of(reply.actor.player or 0, 2)
        if len(running) != 1:
            raise Refusal("pipeline.which_board", verb=command.verb)
        command = replace(command, board=running[0].number, doubtful=True)
    return _on_its_board(store, reply, command)


def _on_its_board(store: Store, reply: Reply, command: Command) -> Command:
    """Give the command its board, and the revision that its sender has seen."""
    number, player = command.board or reply.board or 0, reply.actor.player
    board, revision = store.boards.find(number), reply.shown.get(number)
    if board and revision is not None and board.is_known_from(revision, player):
        revision = board.revision
    showed_another_position = revision is None and bool(reply.key and reply.key.board == number)
    return replace(
        command,
        board=number,
        game=command.game or (board.game if board and board.is_visible_to(player) else None),
        revision=revision,
        doubtful=command.doubtful or showed_another_position,
    )


def _in_order(commands: Sequence[Command]) -> list[Command]:
    """Drop repeats, merge the lines that make one command, and sort each board's commands."""
    groups: dict[object, list[Command]] = {}
    for place, command in enumerate(commands):
        if command in commands[:place]:
            continue
        repeats = (other.lines for other in commands if other == command)
        command = replace(command, lines=command.lines.union(*repeats))
        group = groups.setdefault(command.board or object(), [])
        twins = (n for n, c in enumerate(group) if replace(c, args=command.args) == command)
        twin = next(twins, None) if command.verb == IF else None
        if twin is None:
            group.append(command)
        else:
            args, lines = group[twin].args + command.args, group[twin].lines | command.lines
            group[twin] = replace(command, args=args, lines=lines)
    for group in groups.values():
        if len({command.login for command in group}) == 1:  # Two players' commands stay as written.
            group.sort(key=lambda command: command.spec.order)
    return [command for group in groups.values() for command in group]


def _step(credentials: Credentials, command: Command) -> Step:
    try:
        return Step(command, credentials.actor_for(command))
    except Refusal as refusal:
        return Step(command, credentials.actor_for_error(command), refusal)
