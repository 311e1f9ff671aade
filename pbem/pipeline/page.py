"""The site's way in. A player's text takes the steps of a mail, and is answered on the page."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from pbem.addresses import counted, is_listed
from pbem.club.keys import Key, Purpose
from pbem.club.parsed_mail import ParsedMail
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import Command
from pbem.features.accounts.sessions import holder_of, open_session
from pbem.features.challenges.challenges import rematch
from pbem.features.challenges.invitations import invitation_for
from pbem.features.challenges.visitors import VISITORS_VERBS
from pbem.features.consequences import apply_consequences
from pbem.features.questions import open_question
from pbem.outbound import markup
from pbem.outbound.events import Footnote, Notice
from pbem.outbound.view import BoardView
from pbem.outbound.wording import Wording
from pbem.pipeline import answering, message, rate_limits
from pbem.pipeline.checked_mail import find_commands
from pbem.pipeline.execution import Outcome, execute, refuse_if_overdrawn
from pbem.pipeline.postponed import schedule_rest
from pbem.pipeline.resolution import ResolvedMail, resolve
from pbem.pipeline.robots import REMEMBERED_FOR, digest
from pbem.transaction import Transaction

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Done(Generic[T]):
    """What an action returned, and the answers that a mail would have brought, as paragraphs."""

    value: T
    notes: list[str]


@dataclass(frozen=True)
class Refused:
    """Nothing was changed. `text` tells the player why."""

    cause: str
    text: str


def run_for_visitor(
    tx: Transaction, wording: Wording, action: Callable[[Transaction], T]
) -> Done[T] | Refused:
    try:
        with tx.attempt():
            return Done(action(tx), [])
    except Refusal as refusal:
        return _refused(wording, refusal, None)


def run_for_player(
    tx: Transaction,
    wording: Wording,
    action: Callable[[Transaction, Player], T],
    session: str,
    board: int | None,
) -> Done[T] | Refused:
    """All of the action or none of it. It counts against the player's rate like a mail."""
    player = holder_of(tx.store, session, tx.now, board)
    if player is None:
        return _refused(wording, Refusal("pipeline.not_signed_in"), None)
    if not is_listed(player.address or "", tx.config.members):
        return _refused(wording, Refusal("pipeline.not_listed"), None)
    tx.news.page_player = player.number
    try:
        rate_limits.admit_mail(tx, _actor(player), is_idle=False)
        with tx.attempt():
            value = action(tx, player)
            apply_consequences(tx)
    except rate_limits.TooMuchMail:
        return _refused(wording, Refusal("pipeline.too_many_requests"), None)
    except Refusal as refusal:
        return _refused(wording, refusal, _view(tx, player, board))
    return Done(value, _take_notes(tx, wording, player))


def reply_on_board(
    tx: Transaction,
    player: Player,
    *,
    text: str,
    number: int,
    revision: int,
    offer: int | None,
    nonce: str,
    only_this_board: bool = False,
) -> list[int]:
    """Take the text as a reply to the mail of that revision. It proves no more than that would.

    `offer` is the one that the player saw, if that is known. Returns the boards that changed.
    """
    board = tx.store.boards.get(number)
    if player.number not in board.players:
        raise Refusal("pipeline.not_your_board", number=number)
    made = board.offer if board.asks(player.number) else None
    if offer is None:
        offer = made.question if made else 0
    is_old = revision != board.revision
    key = Key(Purpose.BOARD, player.number, number, revision, offer)
    try:
        _process(tx, player, text, key, nonce, only_this_board=only_this_board)
    except Refusal:
        if is_old:
            raise Refusal("pipeline.board_changed") from None
        raise
    has_moved = tx.has_event(board, "moved")
    if made and made.question != offer and has_moved:
        if not board.terms.is_live:  # There, offers could hold a move until its time is up.
            raise Refusal("pipeline.unseen_offer")
        tx.footnote(player, "offer_missed", board, offer=made.kind)
    if board.terms.is_live and has_moved:  # The rate must lose nobody a game.
        tx.store.counters.take_back("proven", counted(player.address or ""))
    return _changed_boards(tx)


def answer_question(
    tx: Transaction,
    player: Player,
    *,
    number: int,
    question: int,
    agreed: bool,
    nonce: str,
    only_this_board: bool = False,
) -> list[int]:
    """Say yes or no to the question that the board's page showed. Returns the changed boards."""
    board = tx.store.boards.get(number)
    shown = open_question(tx.store, player.number, board)
    if shown is None or shown.number != question:
        raise Refusal("pipeline.question_closed")
    key = Key(Purpose.CONFIRM, player.number, number, board.revision, question)
    _process(tx, player, "yes" if agreed else "no", key, nonce, only_this_board=only_this_board)
    return _changed_boards(tx)


def give_command(tx: Transaction, player: Player, *, text: str, nonce: str) -> list[int]:
    """Take the text as a new, proven mail. Returns the boards that it changed."""
    _process(tx, player, text, None, nonce)
    return _changed_boards(tx)


def _changed_boards(tx: Transaction) -> list[int]:
    return list(dict.fromkeys(event.board for event in tx.news.board_events()))


def accept_invitation(tx: Transaction, token: str, session: str) -> bool:
    """Whether it opened that session: for this board alone, as invitations get forwarded."""
    if (board := invitation_for(tx.store, token)) is None:
        raise Refusal("accounts.link_used_up")
    player = tx.player_at(board, 1 - board.challenger)
    if is_stranger := player.kind == "stranger":
        open_session(tx, player, board.number, session)
    _process(tx, player, "accept", Key(Purpose.INVITE, player.number, board.number), "")
    return is_stranger


def _process(
    tx: Transaction,
    player: Player,
    text: str,
    key: Key | None,
    nonce: str,
    *,
    only_this_board: bool = False,
) -> None:
    """A form that is sent again has the same `nonce`, and then does nothing."""
    fingerprint = digest(repr((player.number, key, text, nonce)).encode())
    if nonce and not tx.store.counters.is_new(fingerprint, tx.now + REMEMBERED_FOR):
        return
    lines = tuple(text.splitlines())
    parsed = ParsedMail(player.address or "", fingerprint, is_reply=bool(key), lines=lines)
    mail = replace(find_commands(tx.store, parsed, key, tx.config.limits), sender_proven=not key)
    if any(command.password or command.new_password for command in mail.request.commands):
        raise Refusal("pipeline.password_on_page")
    resolved = resolve(tx, mail)
    if only_this_board and any(_reaches_further(step.command, key) for step in resolved.steps):
        raise Refusal("pipeline.only_this_board")
    if player.is_visitor and key and {s.command.verb for s in resolved.steps} - VISITORS_VERBS:
        raise Refusal("pipeline.only_this_board")
    refuse_if_overdrawn(tx, resolved)
    outcome = execute(tx, resolved)
    _raise_what_failed(resolved, outcome)
    answering.send_questions(tx, resolved, outcome)
    passed = message.pass_on(tx, resolved, outcome)
    schedule_rest(tx, resolved, outcome)
    did_something = any(not step.command.spec.takes_text for step in outcome.done)
    did_something |= resolved.answered.agreed is not None
    if not (passed or did_something or outcome.waiting or tx.news.events):
        raise Refusal("pipeline.nothing_on_page")
    log.info("page from <%s>: %s", player.address, str(outcome) or "a message")


def _reaches_further(command: Command, key: Key | None) -> bool:
    return key is None or command.board != key.board or command.spec is rematch


def _raise_what_failed(resolved: ResolvedMail, outcome: Outcome) -> None:
    """Where a mail would be asked what it meant, the player can simply write it again."""
    for refusal in (*resolved.faults, *(step.refusal for step in outcome.refused)):
        if refusal:
            raise refusal
    unclear = [step.command for rivals in outcome.choices for step in rivals]
    waiting = (each for commands in outcome.waiting.values() for each in commands)
    unclear += [each for each in waiting if each.doubtful and each.spec.takes_turn]
    if unclear:
        written = [" ".join(command.args) or command.verb for command in unclear]
        raise Refusal("pipeline.unclear_on_page", commands=written)


def _take_notes(tx: Transaction, wording: Wording, player: Player) -> list[str]:
    """Take the player's plain answers out of the news. Questions and files still go by mail."""
    notes = []
    for event in list(tx.news.events):
        if not isinstance(event, Notice | Footnote) or event.to.address != player.address:
            continue
        if isinstance(event, Footnote):
            notes += _paragraphs(wording.say(f"footnotes.{event.kind}", event.facts))
            is_answered = event.board is None
        elif is_answered := _is_plain(event):
            view = _view(tx, player, event.board)
            notes += _paragraphs(wording.say(event.wording, event.facts, view))
        else:
            notes += _paragraphs(wording.say("page.answer_mailed", {}))
        if is_answered:
            tx.news.events.remove(event)
    return notes


def _is_plain(notice: Notice) -> bool:
    has_more = notice.question or notice.attachments or notice.position or notice.urgent
    return notice.event == "info" and not has_more


def _refused(wording: Wording, refusal: Refusal, view: BoardView | None) -> Refused:
    text = wording.say(refusal.wording, refusal.facts, view)
    return Refused(refusal.cause, " ".join(_paragraphs(text)))


def _paragraphs(rendered: str) -> list[str]:
    blocks = markup.blocks_of(rendered)
    return [block.text for block in blocks if block.kind not in ("subject", "picture", "link")]


def _view(tx: Transaction, player: Player, number: int | None) -> BoardView | None:
    board = tx.store.boards.find(number or 0)
    is_shown = board and board.is_visible_to(player.number)
    return BoardView(tx.store, board, player, tx.now) if board and is_shown else None


def _actor(player: Player) -> Actor:
    return Actor(player.address or "", player.number, proven=True, trusted=True)
