"""Options as people give them, turned into a setup and back."""

import re
from random import Random

from pbem.rules.errors import BadOption, Cause
from pbem.rules.game import Game, Options, Setup
from pbem.rules.notation import CELL, PASS, SWAP, excerpt, tidy

Value = str | int | bool

_SIMPLE_MOVE = re.compile(f"{CELL}|{SWAP}|{PASS}")
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")
_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


def read_number(name: str, value: Value, allowed: range, *, axis: int | None = None) -> int:
    """`axis` is 0 if the value is the columns of a size such as `3x11`, and 1 for its rows."""
    if _NUMBER.fullmatch(text := tidy(str(value))) and int(text) in allowed:
        return int(text)
    given = "" if value is True or not text else excerpt(str(value))
    raise BadOption(
        Cause.BAD_NUMBER, option=name, axis=axis, least=allowed[0], most=allowed[-1], given=given
    )


def read_flag(name: str, value: Value) -> bool:
    is_on = _BOOLEANS.get(tidy(str(value)))
    if is_on is None:
        raise BadOption(Cause.FLAG_WITH_VALUE, option=name)
    return is_on


def dimensions(setup: Setup) -> tuple[int, int]:
    """Columns and rows. A handicap above 0 takes columns away, one below 0 rows."""
    columns, _, rows = str(setup["size"]).partition("x")
    handicap = int(setup.get("handicap", 0))
    return int(columns) - max(handicap, 0), int(rows or columns) + min(handicap, 0)


def allows_swap(setup: Setup) -> bool:
    return not setup["noswap"] and "handicap" not in setup


class SizedGame(Game):
    """A game whose options are a size, `noswap`, and any `flags` and `numbers` that it lists.

    Its setup holds `size` and every flag; `handicap` only if one was given.
    """

    sizes: range
    default_size: int
    size_names: tuple[str, ...] = ("size",)
    flags: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    """Options that are absent unless given. Each of them makes a game unrated."""

    def __init__(self) -> None:
        self.option_names = (*self.size_names, *self.numbers, *self.flags, "noswap")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def resolve(self, options: Options, rng: Random, *, fair: bool = False) -> Setup:
        given = {name.strip().lstrip("-").lower(): value for name, value in options.items()}
        for name in given:
            if name not in self.option_names:
                raise BadOption(
                    Cause.UNKNOWN_OPTION,
                    game=self.title,
                    option=excerpt(name),
                    options=self.option_names,
                )
        sizes = {self.read_size(name, given[name]) for name in self.size_names if name in given}
        if len(sizes) > 1:
            raise BadOption(Cause.SIZE_GIVEN_TWICE, options=self.size_names)
        setup: dict[str, Value] = {"size": sizes.pop() if sizes else self.default_size}
        for name in self.numbers:
            if name in given:
                setup[name] = read_number(name, given[name], self.allowed(name, setup))
        for name in (*self.flags, "noswap"):
            setup[name] = read_flag(name, given.get(name, False))
        return setup

    def read_size(self, name: str, value: Value) -> int | str:
        columns, _, rows = tidy(str(value)).partition("x")
        return read_number(name, rows if rows and rows == columns else value, self.sizes)

    def allowed(self, number: str, setup: Setup) -> range:
        """The values of one of `numbers`. A handicap may cut the board down to the least size."""
        columns, rows = dimensions(setup)
        return range(self.sizes[0] - rows, columns - self.sizes[0] + 1)

    def describe(self, setup: Setup) -> str:
        numbers = [f"{name}={setup[name]}" for name in ("size", *self.numbers) if name in setup]
        return " ".join(numbers + [name for name in (*self.flags, "noswap") if setup.get(name)])

    def may_be_rated(self, setup: Setup) -> bool:
        return not any(name in setup for name in self.numbers)

    def is_move(self, text: str) -> bool:
        return _SIMPLE_MOVE.fullmatch(tidy(text)) is not None
