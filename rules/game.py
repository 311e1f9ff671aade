"""What every game offers to the rest of the server.

A *person* is 0 for whoever made the game's first move and 1 for the other. It never changes.
A *side* is a colour: 0 is the one that starts. After a swap, person 0 may be playing side 1.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING

from pbem.languages.phrases import Phrase
from pbem.rules.errors import RuleError
from pbem.rules.notation import Cell
from pbem.rules.wording import goal_text

if TYPE_CHECKING:
    from pbem.rules.scene import Scene

Options = Mapping[str, str | int | bool]
"""As a person gave them: `{"size": "12", "pp": True}`."""

Setup = Mapping[str, str | int | bool]
"""Every option with its value, and the generated board if any. It is stored, so keys must stay."""


class IllegalMove(RuleError):
    """The move cannot be played here. The message says why."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended on the board."""

    winner: int | None
    """The person who won, or None."""
    how: str = "connection"
    """`connection`, `ring`, `bridge`, `fork`, `score`, `draw`, or `full` (no goal to reach)."""


class Position(ABC):
    """An immutable state of a game. Equal when the same, however it was reached."""

    @property
    @abstractmethod
    def to_move(self) -> int:
        """The person whose turn it is."""

    @property
    @abstractmethod
    def outcome(self) -> Outcome | None:
        """None while the game is on."""

    @abstractmethod
    def play(self, move: str) -> Position:
        """Return the position after `move`, or raise IllegalMove."""

    @abstractmethod
    def legal_moves(self) -> list[str]:
        """Every move that `play` takes, swap and pass included, but no long moves."""

    @abstractmethod
    def diagram(self) -> str:
        """The board in ASCII."""

    @property
    def links(self) -> tuple[tuple[str, str], ...]:
        """TwixT's links as pairs of holes, the left one first. Other games have none."""
        return ()

    @property
    def spaces(self) -> tuple[tuple[str, ...], ...]:
        """Each space as the names of its squares or its one cell. TwixT has none."""
        return ()

    # The members below are for the server. They are not part of the public library.

    @abstractmethod
    def scene(self) -> Scene:
        """The board as shapes, for pictures."""

    @property
    @abstractmethod
    def placed(self) -> int:
        """Pegs or stones placed so far; a swap or a pass adds none."""

    @property
    @abstractmethod
    def can_swap(self) -> bool:
        """Whether `swap` is legal now."""

    @property
    @abstractmethod
    def last_move(self) -> str:
        """The last move as a person would send it, in lower case; any swap is `swap`."""

    @property
    def last_move_in_full(self) -> str:
        """The last move with all its effects spelled out, as `Game.restore` takes it."""
        return self.last_move

    @abstractmethod
    def side_of(self, person: int) -> int:
        """The side that this person plays now."""

    @abstractmethod
    def example_move(self) -> str:
        """Some legal move near the centre, to show how one is written. Cheap."""

    @abstractmethod
    def set_up(
        self,
        first: Iterable[str] = (),
        second: Iterable[str] = (),
        *,
        side: int = 0,
        empty: Iterable[str] = (),
        links: Iterable[tuple[str, str]] | None = None,
    ) -> Position:
        """This board with pieces put on it out of turn, and with `side` to move.

        `first` and `second` name the cells of sides 0 and 1, and `empty` those to clear. They
        replace whatever is there. New TwixT pegs get their links as in play, unless `links` lists
        all the links that the board is to have. The result has no last move and allows no swap,
        and person 0 plays side 0. Raises IllegalMove for a piece or link that cannot be there.
        """

    @abstractmethod
    def pieces(self, side: int) -> tuple[str, ...]:
        """The cells of the side's pieces, as `set_up` takes them."""

    def blocked_links(self) -> tuple[BlockedLink, ...]:
        """The links that the last peg did not get because they would cross others."""
        return ()

    def link_repair(self) -> LinkRepair | None:
        """How the last peg can get the links that only its player's own links blocked."""
        return None

    def scores(self) -> tuple[int, int] | None:
        """Each side's points, in a game that counts them."""
        return None


@dataclass(frozen=True)
class BlockedLink:
    """A link that a new peg did not get, and the links in its way. Each is named like `d5e7`."""

    link: str
    by_opponent: tuple[str, ...]
    by_own: tuple[str, ...]


@dataclass(frozen=True)
class LinkRepair:
    """Links that the last peg missed, and the long move that would have made them."""

    missed: tuple[str, ...]
    blockers: tuple[str, ...]
    instead: str
    """The whole long move, in place of the last move."""
    later: str
    """What to write behind a later peg for the same effect, such as `-d5e7+d6f5`."""


class Game(ABC):
    """One kind of game, such as Hex: its names, its options and its empty board.

    The catalog holds one instance of each. The state of a game being played is a `Position`.
    """

    name: str
    """Lower case, one word: `randomlinks`. Stored, and shown in X-PBeM-Game."""
    title: str
    aliases: tuple[str, ...] = ()
    """Other spellings, in lower case: `random links`."""
    sides: tuple[str, str]
    """The colours' names, in order of play."""
    can_draw: bool
    is_rectangular = False
    """Whether its size counts columns and rows, rather than the cells on a side."""
    option_names: tuple[str, ...]
    small_size: int
    """Of a beginner's first game."""
    puzzle_size: int | None = None
    """Small enough for the solver. None for a game without puzzles."""

    @cached_property
    def goals(self) -> tuple[str, str]:
        """For each side, words that follow "you must": `join top and bottom`."""
        return self.goal(0, {}), self.goal(1, {})

    def goal(self, side: int, setup: Setup) -> str:
        """On a board with these options."""
        names = (vars(each)["name"] for each in (self, *type(self).__mro__) if "name" in vars(each))
        return Phrase(partial(goal_text, tuple(names), side, tuple(setup.items())))

    @abstractmethod
    def resolve(self, options: Options, rng: Random, *, fair: bool = False) -> Setup:
        """Fill in defaults and make the board; raise BadOption for a bad option.

        With `fair`, a board made at random must pass the fairness filter.
        """

    @abstractmethod
    def start(self, setup: Setup) -> Position:
        """The empty board."""

    @abstractmethod
    def restore(self, setup: Setup, moves_in_full: Sequence[str]) -> Position:
        """Rebuild a stored game quickly, without checking that its moves are legal."""

    @abstractmethod
    def is_move(self, text: str) -> bool:
        """Whether `text` has the shape of a move, legal or not. `swap` and `pass` do."""

    @abstractmethod
    def describe(self, setup: Setup) -> str:
        """The options that give this setup, as text: `size=12 pp`."""

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        """Where a cell lies under each turn or mirror of the board that keeps this side's goal.

        Puzzles that differ only so count as one. Their ids rest on this, so it must stay.
        """
        return [(x, y)]

    def may_be_rated(self, setup: Setup) -> bool:
        """False for setups that favour one side, such as a handicap."""
        return True
