"""What a mail's prose does: it may give a move, take a command back, hold a plan or a wish."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pbem.club.board import Board
from pbem.commands.actor import Reply
from pbem.commands.command import Command, Order
from pbem.commands.request import LineKind
from pbem.commands.wish import Wish
from pbem.features.accounts.leaving import stop
from pbem.features.catalog import grammar
from pbem.features.messages import answer_message, chat
from pbem.features.play.moves import move
from pbem.features.play.moves_in_prose import (
    moves_for_list,
    moves_in,
    plan_in,
    played_cells,
    unsure_moves,
)
from pbem.pipeline.checked_mail import CheckedMail
from pbem.pipeline.rate_limits import has_room_for_idle_mail
from pbem.pipeline.yes_or_no import Answered, is_taken_back
from pbem.reading.prose import is_wrapped, read_prose, without
from pbem.reading.sentence import Sentence
from pbem.transaction import Transaction

_WISH_IN_A_REPLY, _WISH_BESIDE_A_MOVE, _WISH_IN_A_NEW_MAIL = 0.5, 0.7, 0.25
"""The chance from which a wish counts. In a new mail there is nobody else to talk to."""
_ALIKE = (("vacation", "away_notice"), ("challenge", "seek", "computer"), ("rules", "help"))
"""Meanings that count together, so that doubt between them loses no wish."""
_SHORT = 100
_TELEPHONE_BEHIND_SENTENCE = re.compile(r"\. .*[0-9]{3}[ ./-]?[0-9]{4}")


def sentences_of(tx: Transaction, mail: CheckedMail, reply: Reply) -> list[Sentence]:
    """No more is read than could go on as a message. A new mail's Subject is its line -1."""
    request, room = mail.request, 2 * tx.config.limits.message_characters
    may_be_junk = not (mail.key or request.commands or request.board)
    if may_be_junk and not has_room_for_idle_mail(tx, reply.actor):
        return []  # It gets no answer, whatever it says.
    has_subject = not (mail.parsed.is_reply or request.commands or request.board)
    lines = {}
    for place, line in (({-1: mail.parsed.subject} if has_subject else {}) | request.prose).items():
        if text := " ".join(line.split())[:room]:
            lines[place], room = text, max(0, room - len(text))
    player = tx.store.players.find(reply.actor.player or 0) if lines else None
    return read_prose(lines, player.preferences.language.tag if player else None)


@dataclass
class OwnWords:
    """Reads the prose beside a mail's commands, and changes both."""

    tx: Transaction
    mail: CheckedMail
    reply: Reply
    answered: Answered
    commands: list[Command]

    def __post_init__(self) -> None:
        self.prose, self._sentences = self.answered.prose, self.answered.sentences
        """What is left of it is the message."""
        self._text = "\n".join(self.prose.values()).strip()
        self._board = self.tx.store.boards.find(self.reply.board or 0)

    def read(self) -> None:
        board, written = self._board, list(self.commands)
        self.commands = [replace(c, doubtful=True) if self._is_doubted(c) else c for c in written]
        if all(each.spec is answer_message for each in written) and self._is_away_notice():
            self.commands = []
            self._add_wish(["away_notice"], self._sentences[0])
            self.prose = {}  # It gives names and telephone numbers away.
            return
        if any(c.spec.carries_message or c.spec is chat for c in written):
            return
        seat = board.seat_of(self.reply.actor.player) if board else None
        is_list = self.reply.question is not None and len(self.reply.question.revisions) > 1
        if is_list and not self.answered.agreed:
            self._read_moves_for_list()
        if board and seat is not None and not board.is_over:
            if any(each.cells for each in self._sentences):
                played = played_cells(board)
                self._sentences = [each.without_cells(played) for each in self._sentences]
            if not is_list:
                self._read_moves(board, seat)
            self._read_plan(board, seat)
        is_free = all(c.spec is move and not c.doubtful for c in self.commands)
        if is_free and self.answered.agreed is None:
            self._read_wish()

    def _is_doubted(self, command: Command) -> bool:
        """What cannot be undone is asked about if other words come with it."""
        spec, above = command.spec, min(command.lines, default=0) - 1
        is_final = spec.needs_plain_yes and not (spec.carries_message or spec is stop)
        if is_final and command.lines and command.login is None and self._text:
            return True
        ends_sentence = is_wrapped(self.prose.get(above, "")) and command.board == self.reply.board
        return spec.takes_turn and (ends_sentence or is_taken_back(command, self._sentences))

    def _is_away_notice(self) -> bool:
        """In any language, one quotes nothing, says that its sender is away, and whom to ring."""
        parsed = self.mail.parsed
        if self.answered.agreed is not None or not (self._sentences and parsed.is_reply):
            return False
        if any(each.best_chance("away_notice") > _WISH_IN_A_REPLY for each in self._sentences):
            return not (parsed.has_quote and any(each.states_move for each in self._sentences))
        rings = _TELEPHONE_BEHIND_SENTENCE.search(" ".join(self._text[:2000].split()))
        has_move = any(each.states_move for each in self._sentences)
        return bool(rings) and not (parsed.has_quote or has_move)

    def _read_moves(self, board: Board, seat: int) -> None:
        own = [each for each in self.commands if each.board == board.number]
        orders = {each.spec.order for each in own}
        written = next((each for each in own if each.spec is move), None)
        if self.answered.agreed or not (written or orders <= {Order.ANSWER, Order.BEFORE_REPLY}):
            return
        found = moves_in(board, seat, self._sentences, written)
        place = self.commands.index(written) if written else len(self.commands)
        self.commands[place : place + 1] = found.commands
        if orders <= {Order.MOVE}:
            lines = self.mail.request.lines
            signature = {line.text for line in lines if line.kind is LineKind.SIGNATURE}
            unsure = [text for text in self.mail.parsed.unsure_lines if text not in signature]
            self.commands += unsure_moves(board, unsure)
        self.prose = without(self.prose, self._sentences, found.private)
        self._sentences = [each for each in self._sentences if each not in found.sources]

    def _read_moves_for_list(self) -> None:
        listed = self.reply.question.revisions if self.reply.question and self._text else {}
        boards = {each.number: each for each in map(self.tx.store.boards.find, listed) if each}
        self.commands += (found := list(moves_for_list(self.prose, boards)))
        used = {place for each in found for place in each.lines}
        self._sentences = [each for each in self._sentences if used.isdisjoint(each.lines)]

    def _read_plan(self, board: Board, seat: int) -> None:
        """The other sentences may belong to the plan, so none of them goes on."""
        turns = [c for c in self.commands if c.spec.takes_turn and c.board == board.number]
        text = "\n".join(self.prose.values()).strip()
        waits = board.stage == "open" and (seat != board.turn or bool(turns))
        if plan := plan_in(board, self._sentences, text, waits=waits):
            if not any(each.doubtful for each in turns):
                self.commands.append(replace(plan, lines=frozenset(self.prose)))
            self.prose = {}

    def _read_wish(self) -> None:
        least = _WISH_IN_A_REPLY if self.reply.key or self._board else _WISH_IN_A_NEW_MAIL
        least = _WISH_BESIDE_A_MOVE if self.commands else least
        for _, meanings, sentence in sorted(self._wishes(least), key=lambda each: -each[0]):
            if self._add_wish(meanings, sentence):
                return

    def _wishes(self, least: float) -> Iterator[tuple[float, list[str], Sentence]]:
        any_wish = set(grammar().suggested).union(*_ALIKE)
        sentences = [each for each in self._sentences if each.best_chance(*any_wish) > least]
        meanings = ("vacation", "draw") if self.commands else grammar().suggested
        groups = (next((each for each in _ALIKE if m in each), (m,)) for m in meanings)
        for alike in dict.fromkeys(groups):
            found = [(chance, s) for s in sentences if (chance := s.best_chance(*alike)) > least]
            best = {m: max((s.best_chance(m) for _, s in found), default=0) for m in alike}
            likeliest_first = sorted(alike, key=lambda each: (-best[each], each))
            yield from ((chance, likeliest_first, sentence) for chance, sentence in found)

    def _add_wish(self, meanings: Sequence[str], sentence: Sentence) -> bool:
        purpose = self.mail.key.purpose if self.mail.key else None
        specs = ((m, s) for m in meanings for s in grammar().suggested.get(m, ()))
        for meaning, spec in ((m, s) for m, s in specs if s.replies_to in (None, purpose)):
            wish = Wish(spec, self.tx, self._text, self.reply, sentence.vocabulary, self._board)
            if command := spec.suggested_by[meaning](wish):
                self._take(command)
                return True
        return False

    def _take(self, command: Command) -> None:
        """Words that are only for us are no message."""
        spec = command.spec
        is_whole = (spec is stop or not command.doubtful) and len(self._text) <= _SHORT
        is_for_us = is_whole or spec.carries_message or not self._board
        self.commands.append(replace(command, lines=frozenset(self.prose if is_for_us else ())))
        self.prose = {} if is_for_us else self.prose
