"""What a command is: its description, one use of it, and what its handler is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from pbem.club.board import Board
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.question import StoredCommand
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor, Reply
from pbem.commands.slots import Lookups, Slot
from pbem.outbound.events import Addressee, Notice
from pbem.rules.catalog import game_named
from pbem.rules.game import Game
from pbem.store.store import Store
from pbem.transaction import Transaction

if TYPE_CHECKING:
    from pbem.commands.wish import Wish


IF, NOTE = "if", "note"
"""The verbs that shape a mail: `if` may stand behind a move, and `note` takes all below it."""


class Needs(Enum):
    """What must hold before a command runs."""

    NOTHING = auto()
    PROOF = auto()
    """Proof of who gives it: a key, a DKIM signature, a password or a yes."""
    SEAT = auto()
    """Proof, and a seat at its board."""
    POSITION = auto()
    """Proof, a seat, and that the player has seen the board as it is now."""
    CONFIRMATION = auto()
    """A yes, whatever other proof there is."""


class KeyScope(Enum):
    """Which reply keys prove a command."""

    BOARD = auto()
    """A key for the command's board, sent from one of its player's addresses."""
    PLAYER = auto()
    """Any key of the player, sent from one of their addresses."""
    NO_FINISHED_BOARD = auto()
    """Likewise, but not the key of a finished game."""
    ANY_SENDER = auto()
    """Any key of the player but a question's, from any address."""


class Order(IntEnum):
    """The order in which one mail's commands for one board run, however they were written."""

    ANSWER = auto()
    BEFORE_MOVE = auto()
    MOVE = auto()
    BEFORE_REPLY = auto()
    """After the move, and before the opponent's conditional move answers it."""
    LAST = auto()


class Typos(NamedTuple):
    """The words of a command whose misspellings get an error, each list parted by spaces."""

    in_reply: str = ""
    """Alone on the first line of any mail."""
    alone: str = ""
    """Likewise, but not in a reply about a board, where a near miss is more likely talk."""
    before_argument: str = ""
    before_password: str = ""
    after_game: str = ""
    """Behind a game's name these are never talk, whatever follows."""
    detect: Callable[[str, Lookups], Refusal | None] | None = None
    """Finds a failed attempt at this command in a line that is no command."""


@dataclass(frozen=True, eq=False)
class CommandSpec:
    """All that the server knows of one command. Use it as the decorator of the handler.

    Any module in pbem.features may define one, and the catalog finds it there.
    """

    verb: str
    """Its name in logs and stored questions, so it never changes."""
    forms: Sequence[str]
    """The ways to write it, in the notation of grammar.py."""
    help: str
    """Its page in mail_templates/help, which is also found by the words of its forms."""
    needs: Needs | Callable[[Store, Actor], Needs] = Needs.PROOF
    key_scope: KeyScope = KeyScope.BOARD
    order: Order = Order.LAST
    topics: str = ""
    """More words, parted by spaces, that lead to its help page."""
    slots: Mapping[str, Slot] = field(default_factory=dict)
    """Slots of its own, beside those of slots.py."""
    text_options: Sequence[str] = ()
    """Its options whose value is free text, which no question or error repeats."""
    typos: Typos = field(default_factory=Typos)
    suggested_by: "Mapping[str, Callable[[Wish], Command | None]]" = field(default_factory=dict)
    """The meanings in examples.txt that suggest it, each with the function that fills it in."""
    question_wording: str | None = None
    """The macro that describes it in a question, in place of the command as written."""
    replies_to: Purpose | None = None
    """It is read only in reply to a mail with such a key, and there before any other command."""
    no_reply_wording: str | None = None
    """The macro that answers such a reply if it has no command."""

    takes_turn: bool = False
    """It cannot be undone, so any sign of doubt makes us ask, and two of them are rivals."""
    takes_text: bool = False
    """The rest of the mail is its text, and holds no commands."""
    needs_plain_yes: bool = False
    """It cannot be undone: other words beside it make us ask, and a likely yes is not enough."""
    carries_message: bool = False
    """The mail's message belongs to it, and not to the board that the mail answers."""
    message_to_entrants: bool = False
    """That message goes to a tournament's people, who must not learn each other's addresses."""
    names_players: bool = False
    """Its line may be so long that mail programs break it."""
    names_many: bool = False
    """With `names_players`: a list of people below it belongs to it too."""
    everyday_word: bool = False
    """People write it to each other too, so in a shared mailbox it is no sign of a command."""
    answers_invitation: bool = False
    """The invitation's key proves it from any address."""
    despite_stop: bool = False
    """It is answered although its sender has said `stop`."""

    resolve: "Callable[[Store, Command, Reply], Command] | None" = None
    """Completes the command from the mail that was answered."""
    speaks_for: "Callable[[Store, Command, Actor], str | Player | None] | None" = None
    """Names the address or player who must prove the command, if that is not its sender."""
    on_reply: "Callable[[Command, Command], Command | None] | None" = None
    """Given this command as a question holds it, and one written in reply: what that settles."""
    handler: "Callable[[CommandContext], None] | None" = None
    """None for a word that the pipeline reads by itself, such as `yes`."""

    def __call__(self, handler: "Callable[[CommandContext], None]") -> Self:
        return replace(self, handler=handler)

    @cached_property
    def on_board(self) -> bool:
        return any("BOARD" in form for form in self.forms)


@dataclass(frozen=True)
class Command(StoredCommand):
    """One command of a mail, as parsed. Make one with `Command.of`."""

    spec: CommandSpec = field(kw_only=True, repr=False)
    login: str | None = None
    """The id that the password is for."""
    password: str | None = field(default=None, repr=False)
    new_password: str | None = field(default=None, repr=False)
    has_bare_number: bool = False
    """Its board is only a number before it, as in a reply to a list."""
    confirmed: bool = False
    """Its player has said yes to a question that held it."""
    lines: frozenset[int] = field(default=frozenset(), compare=False)
    """The places in `Request.lines` of the lines that it was read from."""

    @classmethod
    def of(cls, spec: CommandSpec, *args: str, board: int | None = None) -> Self:
        return cls(spec.verb, board=board, args=args, spec=spec)

    def as_other(self, spec: CommandSpec) -> Self:
        return replace(self, verb=spec.verb, spec=spec)

    def stored(self) -> StoredCommand:
        return StoredCommand(*(getattr(self, each.name) for each in fields(StoredCommand)))

    @property
    def spelled(self) -> str:
        """The command as we understood it, with no password and no unchecked word."""
        if self.spec.handler is None:
            return self.verb
        args = ("; " if self.verb == IF else " ").join(() if self.verb == NOTE else self.args)
        if self.spec.order is Order.MOVE and self.move_number:
            args += f"#{self.move_number}"
        shown = {k: "..." if k in self.spec.text_options else v for k, v in self.options.items()}
        options = (f"-{k}" if v is True else f"-{k}={v}" for k, v in shown.items())
        hidden = "********" if self.new_password or self.new_password_hash else None
        words = (self.game, self.verb.replace("_", " "), self.board, args, hidden, *options)
        return " ".join(str(word) for word in words if word)


@dataclass
class CommandContext:
    """What a handler works with. The pipeline has checked all that the command `needs`."""

    tx: Transaction
    command: Command
    actor: Actor
    player: Player | None
    """None for an address that we have never heard of."""
    found_board: Board | None = None
    name: str = ""
    """What the mail's From calls its sender."""
    take_message: Callable[[str], object] | None = None
    """A handler sets this to get the mail's message, which is empty if it was held back."""

    @property
    def args(self) -> tuple[str, ...]:
        return self.command.args

    @property
    def to(self) -> Addressee:
        return Addressee(self.actor.address, self.player.number if self.player else None)

    @property
    def game(self) -> Game:
        return game_named(self.command.game or "")

    @property
    def board(self) -> Board:
        if self.found_board is None:
            raise LookupError(f"{self.command.verb} has no board")
        return self.found_board

    @property
    def seat(self) -> int:
        return self.board.seat_of(self.to.player) or 0

    def tell(self, wording: str, /, **facts: object) -> None:
        self.tx.tell(self.to, wording, **facts)

    def tell_with_board(self, wording: str, /, **facts: object) -> None:
        self.tx.send(Notice(self.to, wording, facts, board=self.board.number))
