"""A mail's commands and proofs, which are found before its transaction because that can be slow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from pbem.club.keys import Key
from pbem.club.parsed_mail import ParsedMail
from pbem.club.player import Player
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.command import Command
from pbem.commands.grammar import normal
from pbem.commands.request import EITHER_SEAT, Request, RequestReader
from pbem.commands.slots import Lookups
from pbem.config import Limits
from pbem.features.catalog import grammar
from pbem.features.messages import answer_to_writer
from pbem.store.store import Store


@dataclass(frozen=True)
class PasswordAttempt:
    """A password to check against a player's hash."""

    player: int
    password_hash: str = field(repr=False)
    password: str = field(repr=False)


@dataclass(frozen=True)
class CheckedMail:
    """A parsed mail with its genuine key, its commands, and the results of the slow checks."""

    parsed: ParsedMail
    key: Key | None
    request: Request
    sender_proven: bool = False
    is_signed: bool | None = None
    """Whether it has an aligned DKIM signature, even one that is no proof. None on the site."""
    verdicts: Mapping[PasswordAttempt, bool] = field(default_factory=dict)
    """An attempt that is missing was not checked, as there had been too many."""
    hashes: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The hash of each new password."""


@cache
def _reader() -> RequestReader:
    return RequestReader(grammar())


def find_commands(
    store: Store,
    mail: ParsedMail,
    key: Key | None,
    limits: Limits,
    pause: Callable[[], object] = lambda: None,
) -> CheckedMail:
    def is_member(handle: str) -> bool:
        player = store.players.by_handle(handle)
        return player is not None and player.kind in ("member", "computer")

    board, purpose = (key.board or None, key.purpose) if key else (None, None)
    lookups = Lookups(is_member, cache(store.boards.game_of), board, purpose, pause)
    if mail.over_limit:
        what, limit = mail.over_limit
        request = Request(board, faults=[Refusal("pipeline.over_limit", what=what, limit=limit)])
    elif hash_to_repeat(store, question_of(store, key)):
        request = _reader().read_password_answer(mail, lookups)
    else:
        request = _reader().read(mail, lookups, limits.commands)
        request.commands = _without_new_logins(request.commands)
        has_command = any(command.spec.handler for command in request.commands)  # "Yes" is none.
        if mail.is_reply and not (has_command or request.faults or request.board):
            request.commands += answer_to_writer(normal(mail.subject))
    if mail.unread_part and not request.commands:
        request.faults.append(Refusal("pipeline.unread_part", kind=mail.unread_part))
    return CheckedMail(mail, key, request)


def question_of(store: Store, key: Key | None) -> Question | None:
    return store.questions.find(key.question) if key else None


def asked_player(store: Store, question: Question) -> Player | None:
    """The player whom a question is for. An address may have become a player's since."""
    players = store.players
    return (
        players.find(question.player) if question.player else players.by_address(question.address)
    )


def hash_to_repeat(store: Store, question: Question | None) -> tuple[int, str] | None:
    """The member and hash of a new password that a yes must repeat, as a forger may have set it."""
    hashes = [c.new_password_hash for c in question.commands] if question else []
    wanted = next(filter(None, reversed(hashes)), None)
    player = asked_player(store, question) if question and wanted else None
    return (player.number, wanted) if wanted and player and player.kind == "member" else None


def password_owners(store: Store, mail: CheckedMail, command: Command) -> list[Player]:
    """The players whose password the command's may be, the likeliest first."""
    if command.login != EITHER_SEAT:
        player = store.players.by_handle(command.login or "")
        return [player] if player and player.kind == "member" else []
    board = store.boards.find(command.board or 0)
    if board is None:
        return []

    def unlikeliness(number: int) -> tuple[bool, ...]:
        holds_key = mail.key is not None and mail.key.player == number
        is_sender = store.players.speaks_for(mail.parsed.sender, number)
        return not holds_key, not is_sender, board.players[board.turn] != number

    return [store.players.get(number) for number in sorted(set(board.players), key=unlikeliness)]


def password_attempts(store: Store, mail: CheckedMail) -> list[tuple[PasswordAttempt, ...]]:
    """For each password in the mail, the hashes to try until one fits."""
    found = []
    for command in mail.request.commands:
        if command.password is None:
            continue
        if command.login is None:
            repeat = hash_to_repeat(store, question_of(store, mail.key))
            hashes = [repeat] if repeat else []
        else:
            owners = password_owners(store, mail, command)
            hashes = [(each.number, each.password_hash) for each in owners if each.password_hash]
        found.append(tuple(PasswordAttempt(*each, command.password) for each in hashes))
    return list(dict.fromkeys(filter(None, found)))


def _without_new_logins(commands: list[Command]) -> list[Command]:
    """A password that the same mail only just chooses proves nothing yet."""
    chosen = {(c.args[0], c.new_password) for c in commands if c.args and c.new_password}
    return [
        replace(c, login=None, password=None) if (c.login, c.password) in chosen else c
        for c in commands
    ]
