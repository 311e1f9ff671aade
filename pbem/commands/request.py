"""A whole mail as commands, faults and prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from pbem.club.parsed_mail import ParsedMail
from pbem.club.refusal import Refusal
from pbem.commands.answers import YES, YES_WORDS
from pbem.commands.command import NOTE, Command, Order
from pbem.commands.entrant_lists import take_entrants
from pbem.commands.grammar import Grammar, normal
from pbem.commands.slots import Lookups, game_spellings, plain
from pbem.commands.typos import TypoFinder
from pbem.reading.command_words import behind_note_opening

EITHER_SEAT = ""
"""The login of a command in a board's Subject, which gives a password and no id."""

_TITLE = re.compile(r"(?i)(?:new |nag: )?(.{1,30}?) board ([0-9]{3,9})\b(:? \S+ vs \S+)?(.*)")
_IN_QUOTES = re.compile(r"""["']([^"]+)["'][.!]?""")
_CONTINUATION = re.compile(r"<\S+@|--?[a-z]{2,}(=\S+)?( |$)")


class LineKind(Enum):
    """How a line was read."""

    COMMAND = auto()
    FAULT = auto()
    PROSE = auto()
    UNSURE = auto()
    """It may be a signature or a quote, or else the sender's own words."""
    SIGNATURE = auto()


class Line(NamedTuple):
    text: str
    kind: LineKind


@dataclass
class Request:
    """What a mail, or one line of it, asks for."""

    board: int | None = None
    """The board that its key or else its Subject names."""
    commands: list[Command] = field(default_factory=list)
    faults: list[Refusal] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """All of the body that is not plainly a quote or a signature."""
    is_addressed_to_us: bool = False
    """Whether it would be ours even in somebody's own mailbox, and without a key."""

    @property
    def prose(self) -> dict[int, str]:
        return {n: line.text for n, line in enumerate(self.lines) if line.kind is LineKind.PROSE}

    def add(self, other: "Request") -> None:
        self.commands += other.commands
        self.faults += other.faults
        self.lines += other.lines
        self.is_addressed_to_us |= other.is_addressed_to_us

    def add_line(self, text: str, found: "Request") -> None:
        """Add a line of the body, and what was found in it."""
        kind = LineKind.FAULT if found.faults else LineKind.COMMAND
        place = frozenset([len(self.lines)])
        self.add(replace(found, commands=[replace(each, lines=place) for each in found.commands]))
        self.lines.append(Line(text, kind if found.commands or found.faults else LineKind.PROSE))


class RequestReader:
    """Reads the Subject and the lines of a mail by a grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._typos = grammar, TypoFinder(grammar)

    def read(self, mail: ParsedMail, lookups: Lookups, most_commands: int) -> Request:
        subject = normal(mail.subject)
        title = _TITLE.fullmatch(subject)
        if title and title[1].lower() not in game_spellings():
            title = None
        if title and not lookups.board:
            lookups = replace(lookups, board=int(title[2]))
        mail = self._with_held_list(mail, lookups)
        if not mail.is_reply and self._grammar.list_command.match(subject):
            subject, *lines = self._with_entrants([subject, *mail.lines], lookups)
            mail = replace(mail, lines=tuple(lines))
        request = self._subject(subject, title, mail.is_reply, lookups)
        body = self._body(mail, request.commands, lookups, most_commands)
        if len(request.commands + body.commands) + len(body.faults) > most_commands:
            too_many = Refusal("commands.too_many_commands", limit=most_commands)
            return Request(lookups.board, faults=[too_many], is_addressed_to_us=True)
        _drop_what_the_body_repeats(request, body, subject)
        request.add(body)
        if not (request.commands or request.faults):
            self._look_for_a_typo(request, "" if mail.is_reply else subject, lookups)
        request.lines += [Line(text, LineKind.UNSURE) for text in mail.held_lines]
        for fault in request.faults:
            if fault.cause == "misuse":
                fault.facts["topic"] = self._grammar.topics.get(
                    str(fault.facts["word"]), "commands"
                )
        request.board = lookups.board
        request.is_addressed_to_us |= bool(title and request.commands)
        return request

    def read_password_answer(self, mail: ParsedMail, lookups: Lookups) -> Request:
        """Read the answer to a question that wants a password repeated. None of it is passed on."""
        first, second = (*filter(None, map(normal, mail.lines)), "", "")[:2]
        words, request = first.split(), self._line(first, lookups, opens=True)
        command = next(iter(request.commands), None)
        if command and command.spec is not YES and command.spec.order is not Order.MOVE:
            if (password := command.new_password) is None:
                return request
        elif words and plain(words[0]).rstrip(",:") in YES_WORDS.split("|"):
            password = next(iter(words[1:] or second.split()), None)
        else:
            password = words[0] if len(words) == 1 else None
        return Request(commands=[replace(Command.of(YES, "yes"), password=password)])

    def _subject(
        self, subject: str, title: re.Match[str] | None, is_reply: bool, lookups: Lookups
    ) -> Request:
        """The Subject of a reply is ours, so a command in it counts only with a password."""
        if title and title[3]:
            return self._behind_title(title[4], int(title[2]), lookups)
        is_bare_title = title and len(title[4].split()) < 2
        found = self._line(subject, lookups, leads=True)
        if is_reply:
            commands = [each for each in found.commands if each.password and not is_bare_title]
            commands = commands or _lone_move(found, lookups)
            return Request(commands=commands, is_addressed_to_us=bool(commands))
        faults = [] if is_bare_title else found.faults
        return Request(None, found.commands, faults, [], found.is_addressed_to_us)

    def _behind_title(self, text: str, board: int, lookups: Lookups) -> Request:
        """pbmserv takes a password and a command behind the Subject of a board."""
        password, _, rest = text.strip().partition(" ")
        if not rest:
            return Request(commands=_lone_move(self._line(password, lookups), lookups))
        commands = self._line(rest, lookups).commands
        if commands and commands[0].spec.handler is None:  # `accept` needs no question here.
            commands = self._line(f"{rest} {board}", lookups).commands or commands
        commands = [replace(c, board=board, login=EITHER_SEAT, password=password) for c in commands]
        return Request(commands=commands, is_addressed_to_us=bool(commands))

    def _body(
        self, mail: ParsedMail, in_subject: Sequence[Command], lookups: Lookups, most: int
    ) -> Request:
        body, opens = Request(), True
        is_text = any(command.spec.takes_text for command in in_subject)
        lines = self._with_entrants(list(self._unwrapped(mail.lines)), lookups)
        for line in lines:
            found = self._line(line, lookups, leads=opens and not mail.is_reply, opens=opens)
            if private := self._private_text(line, found, lines, lookups):
                body.add_line("\n".join([line, *(c.args[0] for c in private.commands)]), private)
                break
            body.add_line(line, _as_text(found, lookups) if is_text else found)
            is_text |= any(command.spec.takes_text for command in found.commands)
            opens &= not line.strip()
            if len(body.commands) + len(body.faults) > most:
                break
        return body

    def _private_text(
        self, line: str, found: Request, rest: Iterator[str], lookups: Lookups
    ) -> Request | None:
        """If this line begins a private text, its command takes all that follows."""
        whole = next((command for command in found.commands if command.verb == NOTE), None)
        first = None if found.commands else behind_note_opening(line)
        if whole is None and first is None:
            return None
        lines = [first or "", *rest]
        if any(_as_text(self._line(each, lookups), lookups).faults for each in lines):
            return Request(faults=[Refusal("commands.password_in_message")])
        command = whole or Command.of(self._grammar.specs[NOTE])
        command = replace(command, args=("\n".join(lines).strip(),))
        return Request(commands=[command], is_addressed_to_us=found.is_addressed_to_us)

    def _line(
        self, line: str, lookups: Lookups, *, leads: bool = False, opens: bool = False
    ) -> Request:
        """The line that `opens` a body may be in quotes. One that `leads` a new mail is for us."""
        lookups.pause()
        text = normal(line, self._grammar.longest(line))
        quoted = _IN_QUOTES.fullmatch(text) if opens else None
        try:
            commands = self._grammar.commands_in(quoted[1] if quoted else text, lookups)
            if not commands and (fault := self._typos.failed_command(text, lookups)):
                raise fault
        except Refusal as refusal:
            return Request(faults=[refusal], is_addressed_to_us=leads)
        if quoted:  # Our own mail puts its examples in quotes.
            commands = [
                replace(c, doubtful=True) if c.spec.takes_turn and not c.password else c
                for c in commands
            ]
        is_ours = any(
            c.game or c.password or (leads and (c.board or not c.spec.everyday_word))
            for c in commands
        )
        return Request(None, commands, is_addressed_to_us=is_ours)

    def _look_for_a_typo(self, request: Request, subject: str, lookups: Lookups) -> None:
        place, first = next((each for each in request.prose.items() if normal(each[1])), (0, ""))
        if typo := self._typos.mistyped_opening(normal(first), lookups):
            request.lines[place] = Line(first, LineKind.FAULT)
        if typo := typo or self._typos.mistyped_opening(subject, lookups):
            request.faults.append(typo)

    def _with_held_list(self, mail: ParsedMail, lookups: Lookups) -> ParsedMail:
        """Names above addresses look like a signature, but below a command they are its list."""
        entrants, left = take_entrants(mail.held_lines, lookups.is_member)
        commands = filter(self._grammar.list_command.match, (mail.subject, *mail.lines))
        if len(entrants) > 1 and self._takes_names(next(commands, ""), lookups):
            return replace(mail, lines=(*mail.lines, *entrants), held_lines=tuple(left))
        return mail

    def _with_entrants(self, lines: list[str], lookups: Lookups) -> Iterator[str]:
        """Put a list of people on the line of the command above it."""
        starts = [
            n for n, line in enumerate(lines) if self._grammar.long_command.match(normal(line))
        ]
        yield from lines[: starts[0]] if starts else lines
        for start, end in pairwise([*starts, len(lines)]):
            command, *below = lines[start:end]
            entrants, left = take_entrants(below, lookups.is_member)
            # A challenge takes no list, and must be refused rather than pass the addresses on.
            least = 1 if self._grammar.list_command.match(normal(command)) else 2
            if len(entrants) >= least and self._takes_names(command, lookups):
                command, below = f"{command} {', '.join(entrants)}", left
            yield from (command, *below)

    def _takes_names(self, line: str, lookups: Lookups) -> bool:
        with_a_name = self._line(f"{line} name@example.org", lookups)
        return any(command.spec.names_players for command in with_a_name.commands)

    def _unwrapped(self, lines: Sequence[str]) -> Iterator[str]:
        """Rejoin a long command that the mail program has broken before an address or option."""
        held = None
        for line in lines:
            if held is not None:
                is_list = self._grammar.list_command.match(normal(held))
                if (_continues_list if is_list else _continues)(held, line):
                    held = f"{held} {line}"
                    continue
                yield held
            held = line.strip() if self._grammar.long_command.match(normal(line)) else None
            if held is None:
                yield line
        if held is not None:
            yield held


def _continues(held: str, line: str) -> bool:
    lacks_address = "@" not in held and "<" in line and "@" in line
    return bool(lacks_address or _CONTINUATION.match(normal(line)) or held.endswith(("<", ",")))


def _continues_list(held: str, line: str) -> bool:
    """Whether the line closes a quote, gives an option, or goes on in the middle of a name."""
    if normal(held).count('"') % 2:
        return '"' in normal(line)
    is_cut = held.endswith("<") or ("<" in held and held[-1].isalpha() and "<" in line)
    return is_cut or bool(_CONTINUATION.match(normal(line)))


def _as_text(found: Request, lookups: Lookups) -> Request:
    """Below a command such as `chat` nothing is run, but a lone move is still asked about."""
    if any(command.login and lookups.is_member(command.login) for command in found.commands):
        return Request(faults=[Refusal("commands.password_in_message")])
    return Request(commands=_lone_move(found, lookups))


def _lone_move(found: Request, lookups: Lookups) -> list[Command]:
    """A move where no command belongs, which we ask about."""
    match found.commands:
        case [move] if move.spec.order is Order.MOVE and move.board is None and lookups.board:
            return [replace(move, doubtful=True)]
    return []


def _drop_what_the_body_repeats(in_subject: Request, body: Request, subject: str) -> None:
    """A Subject may only announce the body's command, as "Hex challenge" does, or shorten it."""
    if any(command.game for command in body.commands) and not re.search("[0-9@]", subject):
        in_subject.faults = []
    in_subject.commands = [
        short
        for short in in_subject.commands
        if not any(_says_as_much(command, short) for command in body.commands)
    ]


def _says_as_much(command: Command, short: Command) -> bool:
    has_its_options = short.options.items() <= command.options.items()
    return has_its_options and replace(command, options=short.options) == short
