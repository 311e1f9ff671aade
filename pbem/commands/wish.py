"""A wish in someone's own words, from which a feature makes the command that would fulfil it."""

from dataclasses import dataclass

from pbem.addresses import clean_address, folded
from pbem.club.board import Board
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandSpec, Needs
from pbem.commands.slots import game_spellings
from pbem.reading.command_words import with_english_games
from pbem.reading.vocabulary import Vocabulary
from pbem.reading.words import ADDRESS
from pbem.transaction import Transaction


@dataclass(frozen=True)
class Wish:
    """What a function in a command's `suggested_by` gets. It returns None if nothing fits."""

    spec: CommandSpec
    tx: Transaction
    text: str
    """All of the mail's prose."""
    reply: Reply
    vocabulary: Vocabulary
    board: Board | None
    """The one that the mail answers."""

    def command(self, *args: str, game: str | None = None) -> Command:
        """What only shows something is just sent. Anything else is asked about."""
        board = self.board.number if self.board and self.spec.on_board else None
        doubtful = self.spec.needs is not Needs.NOTHING
        return Command(self.spec.verb, game, board, args, doubtful=doubtful, spec=self.spec)

    @property
    def seat(self) -> int | None:
        return self.board.seat_of(self.reply.actor.player) if self.board else None

    @property
    def running_board(self) -> Board | None:
        is_running = self.board and self.board.stage == "open" and self.seat is not None
        return self.board if is_running else None

    @property
    def addresses(self) -> list[str]:
        """Those that the mail names, besides its writer's own."""
        named = map(clean_address, ADDRESS.findall(f"{self.text} {self.reply.subject}"))
        own = folded(self.reply.actor.address), folded(self.tx.config.address)
        return [each for each in named if each and folded(each) not in own]

    @property
    def game(self) -> str | None:
        """The one that the mail names. A name such as Y is also a word, so it comes last."""
        words, spellings = with_english_games(f"{self.text} {self.reply.subject}"), game_spellings()
        named = [name for name in spellings if f" {name} " in f" {words}"]
        return spellings[max(named, key=len)] if named else None


def while_playing(wish: Wish) -> Command | None:
    return wish.command() if wish.running_board else None
