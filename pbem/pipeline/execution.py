"""Running a mail's commands, and recording what became of each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from pbem.addresses import is_listed
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command, CommandContext, Needs, Order
from pbem.features.accounts.leaving import stop
from pbem.features.accounts.mailboxes import add_alias
from pbem.features.budget import is_overdrawn
from pbem.features.catalog import grammar
from pbem.features.competitions.entries import decline_entry, join
from pbem.features.consequences import apply_consequences
from pbem.features.play.late_echo import echo_later
from pbem.outbound.events import Notice
from pbem.pipeline import rate_limits
from pbem.pipeline.decision import Decision, Situation, decide
from pbem.pipeline.resolution import ResolvedMail, Step
from pbem.transaction import Transaction


class LineStatus(Enum):
    """What became of a line."""

    CARRIED_OUT = auto()
    ASKED_ABOUT = auto()
    REFUSED = auto()
    PASSED_ON = auto()
    LEFT_OUT = auto()
    """As a signature."""
    HELD_BACK = auto()


@dataclass
class Outcome:
    """What became of a mail's commands and lines. The answers and the log are made from this."""

    done: list[Step] = field(default_factory=list)
    refused: list[Step] = field(default_factory=list)
    waiting: dict[tuple[Actor, int | None], list[Command]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The commands that need a yes: one question for each actor and board."""
    choices: list[list[Step]] = field(default_factory=list)
    ignored: list[Step] = field(default_factory=list)
    """Their actor is shut out, or may get no more answers."""
    postponed: list[Step] = field(default_factory=list)
    """The transaction was full, so they are left to a task."""
    answer_to_no: Notice | None = None
    message_takers: list[Callable[[str], object]] = field(default_factory=list)
    revisions_on_arrival: dict[int, int] = field(default_factory=dict)
    message: str = ""
    """The text that went on."""
    message_reader: str | None = None
    """The id of the opponent who got it, if no command took it."""
    kept: str = ""
    """The text that waits with a question."""
    statuses: dict[int, LineStatus] = field(default_factory=dict)
    """For each place in `Request.lines` that is not blank."""

    def __str__(self) -> str:
        parts = [f"{step.command.verb} {step.command.board or ''}".strip() for step in self.done]
        parts += [f"refused: {step.refusal}" for step in self.refused]
        parts += [f"{commands[0].verb}: waits for a yes" for commands in self.waiting.values()]
        parts += ["asked which move" for _ in self.choices]
        parts += [f"{step.command.verb}: ignored" for step in self.ignored]
        parts += [f"{len(self.postponed)} more to follow"] if self.postponed else []
        return "; ".join(parts)


class _Undo(Exception):
    """Rolls back commands that were only tried."""


def execute(tx: Transaction, resolved: ResolvedMail) -> Outcome:
    """Run what may run. Whatever else there is to tell the sender is left in the outcome."""
    outcome, holder = Outcome(), resolved.credentials.holder
    stranger = holder.number if holder and holder.kind == "stranger" else None
    _settle_question(tx, resolved, outcome)
    for step in resolved.steps:
        _decide_and_run(tx, resolved, step, outcome)
    apply_consequences(tx)
    if any(step.command.spec.carries_message for step in outcome.postponed):
        outcome.message_takers.append(lambda text: None)  # The task takes it along.
    for (actor, board), commands in list(outcome.waiting.items()):
        if not _would_run(tx, resolved, [Step(each, actor) for each in commands], outcome):
            del outcome.waiting[actor, board]
    for rivals in resolved.choices:
        _ask_which_move(tx, resolved, rivals, outcome)
    if stranger:
        _add_invitees_alias(tx, resolved, stranger, outcome)
    _note_signature(tx, resolved, outcome)
    return outcome


def refuse_if_overdrawn(tx: Transaction, resolved: ResolvedMail) -> None:
    """Raises TooMuchMail, unless the mail keeps a game going or says `stop`."""
    specs = (step.command.spec for step in resolved.steps)
    is_vital = any(spec.needs is Needs.POSITION or spec is stop for spec in specs)
    if resolved.speaker.trusted and not is_vital and is_overdrawn(tx):
        raise rate_limits.TooMuchMail


def _settle_question(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    question, agreed = resolved.reply.question, resolved.answered.agreed
    if question is None or agreed is None:
        return
    tx.store.questions.settle(question)
    for command in () if agreed else map(grammar().restore, question.commands):
        if command.spec is join:
            context = _context(tx, resolved, Step(command, resolved.reply.actor))
            outcome.answer_to_no = decline_entry(context)


def _decide_and_run(tx: Transaction, resolved: ResolvedMail, step: Step, outcome: Outcome) -> None:
    command, actor, _ = step
    if command.board and any(each.command.board == command.board for each in outcome.refused):
        return  # It may build on the command that failed.
    if step.refusal:
        outcome.refused.append(step)
        return
    if command.board and (actor, command.board) in outcome.waiting:
        outcome.waiting[actor, command.board].append(command)
        return
    if command.spec.order is not Order.BEFORE_REPLY:
        apply_consequences(tx)
    ctx = _context(tx, resolved, step)
    decision = decide(command, actor, _situation(ctx, resolved, outcome))
    # A last command is not left by itself, as an error would then say that nothing was done.
    may_wait = decision is not Decision.ASK and step not in resolved.steps[-1:]
    if outcome.postponed or (may_wait and _must_wait(tx, command, outcome)):
        _postpone(ctx, step, outcome)
        return
    match decision:
        case Refusal() as refusal:
            outcome.refused.append(step._replace(refusal=refusal))
        case Decision.ASK:
            outcome.waiting[actor, command.board].append(command)
        case Decision.IGNORE:
            outcome.ignored.append(step)
        case Decision.RUN:
            _run(ctx, step, outcome)


def _must_wait(tx: Transaction, command: Command, outcome: Outcome) -> bool:
    """Each transaction does something, and a move stays with the commands that surround it."""
    boards = [step.command.board for step in outcome.done + outcome.refused]
    may_part = command.spec.order is Order.LAST or command.board not in boards
    return bool(boards) and may_part and tx.is_full(more_mails=len(outcome.refused))


def _postpone(ctx: CommandContext, step: Step, outcome: Outcome) -> None:
    """What this mail has done to a board must not make its later commands stale."""
    board, command = ctx.found_board, step.command
    if board and command.revision == outcome.revisions_on_arrival[board.number]:
        command = replace(command, revision=board.revision)
    outcome.postponed.append(step._replace(command=command))


def _run(ctx: CommandContext, step: Step, outcome: Outcome) -> None:
    spec = step.command.spec
    try:
        with ctx.tx.attempt():
            is_free = spec is stop and not step.actor.trusted
            if not (spec.handler and (is_free or rate_limits.spend_answer(ctx.tx, step.actor))):
                outcome.ignored.append(step)
                return
            spec.handler(ctx)
    except Refusal as refusal:
        outcome.refused.append(step._replace(refusal=refusal))
        return
    outcome.done.append(step)
    if ctx.take_message:
        outcome.message_takers.append(ctx.take_message)


def _would_run(
    tx: Transaction, resolved: ResolvedMail, steps: Sequence[Step], outcome: Outcome
) -> bool:
    """Try the commands and undo them, so that nobody confirms what would then be refused."""
    if not rate_limits.has_answers_left(tx, steps[0].actor):
        outcome.ignored += steps  # This spares a flood of forged mail the work.
        return False
    if len(outcome.waiting) > 1 and tx.is_full(len(outcome.refused)):
        return True  # Any refusal then comes after the yes.
    trial = Outcome(revisions_on_arrival=outcome.revisions_on_arrival)
    with suppress(_Undo), tx.attempt():
        for command, actor, _ in steps:
            if not (trial.refused or trial.postponed):
                confirmed = Step(replace(command, confirmed=True), replace(actor, trusted=True))
                _decide_and_run(tx, resolved, confirmed, trial)
        raise _Undo
    outcome.refused += [step._replace(actor=steps[0].actor) for step in trial.refused]
    return not trial.refused


def _ask_which_move(
    tx: Transaction, resolved: ResolvedMail, rivals: list[Step], outcome: Outcome
) -> None:
    """Ask which move was meant, unless neither could be played."""
    command, actor, refusal = first = next(
        (step for step in rivals if step.command.spec.order is Order.MOVE), rivals[0]
    )
    board = tx.store.boards.find(command.board or 0)
    if refusal:
        outcome.refused.append(first)
    elif (
        board
        and not board.is_over
        and command.revision in (None, board.revision)
        and board.seat_of(actor.player) == board.turn
    ):
        outcome.choices.append(rivals)
    elif _would_run(tx, resolved, [first], outcome):
        outcome.refused.append(first._replace(refusal=Refusal("pipeline.name_the_move")))


def _add_invitees_alias(
    tx: Transaction, resolved: ResolvedMail, stranger: int, outcome: Outcome
) -> None:
    """A stranger who accepts an invitation from another address will write from there too."""
    player, mail = tx.store.players.get(stranger), resolved.mail
    answered = any(
        s.command.spec.answers_invitation for s in outcome.done if s.actor.player == stranger
    )
    if answered and player.kind == "member" and not resolved.credentials.from_holder:
        add_alias(tx, player, mail.parsed.sender, proven=False)


def _note_signature(tx: Transaction, resolved: ResolvedMail, outcome: Outcome) -> None:
    """Once an address signs its mail, its keys need a signature, until a yes comes without one."""
    mail, credentials, players = resolved.mail, resolved.credentials, tx.store.players
    sender, holder = mail.parsed.sender, credentials.holder
    is_alias = holder and credentials.from_holder and players.speaks_for(sender, holder.number)
    if holder and is_alias and mail.sender_proven and not players.by_address(sender):
        players.add_address(sender, holder.number, proven=True)
    if mail.is_signed:
        players.set_signs(sender, True)
    elif credentials.from_holder and credentials.answers_confirm and resolved.answered.agreed:
        players.set_signs(sender, False)
    elif mail.is_signed is False:
        for command, _, _ in outcome.done:
            if command.spec.order is Order.MOVE and command.board and command.login is None:
                echo_later(tx, tx.store.boards.get(command.board))


def _context(tx: Transaction, resolved: ResolvedMail, step: Step) -> CommandContext:
    """Fetch the command's player and board, as earlier commands of the mail have left them."""
    (command, actor, _), players, question = step, tx.store.players, resolved.reply.question
    player = players.get(actor.player) if actor.player else players.by_address(actor.address)
    board = tx.store.boards.find(command.board) if command.board else None
    name = resolved.mail.parsed.name or (question.name if question else "")
    return CommandContext(tx, command, actor, player, board, name)


def _situation(ctx: CommandContext, resolved: ResolvedMail, outcome: Outcome) -> Situation:
    tx, spec, board = ctx.tx, ctx.command.spec, ctx.found_board
    on_arrival = outcome.revisions_on_arrival
    return Situation(
        needs=spec.needs if isinstance(spec.needs, Needs) else spec.needs(tx.store, ctx.actor),
        player=ctx.to.player,
        board=board,
        revision_on_arrival=on_arrival.setdefault(board.number, board.revision) if board else None,
        answered_meanwhile=board is not None and tx.has_event(board, "planned"),
        sent_at=resolved.mail.parsed.date,
        is_listed=is_listed(ctx.actor.address, tx.config.members),
        is_shut_out=rate_limits.is_shut_out(tx, ctx.actor, despite_stop=spec.despite_stop),
    )
