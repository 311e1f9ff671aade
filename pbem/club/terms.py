"""The options of a board that are the same for every game."""

from dataclasses import dataclass, replace

from pbem.club.refusal import Refusal
from pbem.rules.game import Options

LEVELS = range(1, 6)
DEFAULT_LEVEL = 3
COMPUTERS = {f"computer{level}": level for level in LEVELS}
"""The ids of our own engine, from the weakest up, with their levels."""
DAYS = range(1, 366)
MINUTES = range(1, 181)
INCREMENTS = range(181)
_CLOCKS = ("days", "forfeittime", "totaltime", "noclock", "minutes")
TERM_OPTIONS = (*_CLOCKS, "increment", "nagtime", "rated", "unrated", "private")


@dataclass(frozen=True)
class Terms:
    """A board's clock, and whether it is rated and public."""

    days: int | None = 10
    """Each player's bank at the start; None for a live clock, or for none."""
    gain: int = 2
    cap: int = 21
    nag_days: int | None = None
    """Days into a turn at which to add a reminder."""
    rated: bool = True
    private: bool = False
    minutes: int | None = None
    """Each player's bank in a live game."""
    increment: int = 0
    """The seconds that a move adds to it."""

    @property
    def is_live(self) -> bool:
        return self.minutes is not None

    def describe(self) -> str:
        """As options that would ask for the same again: `days=3 unrated`."""
        if self.is_live:
            words = [f"minutes={self.minutes}", f"increment={self.increment}"]
        elif self.days is None:
            words = ["noclock"]
        elif self.gain == self.cap:
            words = [f"days={self.days}"]
        else:
            words = [] if self.gain else [f"totaltime={self.days}"]
        words += [f"nagtime={self.nag_days}"] if self.nag_days else []
        if self.rated == self.private:
            words.append("rated" if self.rated else "unrated")
        return " ".join([*words, *["private"] * self.private])


def number_option(options: Options, name: str, allowed: range) -> int | None:
    if name not in options:
        return None
    value = str(options[name])
    if not (value.isascii() and value.isdecimal() and len(value) < 9 and int(value) in allowed):
        raise Refusal("club.bad_number_option", name=name, low=allowed[0], high=allowed[-1])
    return int(value)


def flag_option(options: Options, name: str) -> bool:
    if options.get(name, True) is not True:
        raise Refusal("club.option_takes_no_value", name=name)
    return name in options


def terms_from(options: Options) -> Terms:
    clocks = [name for name in _CLOCKS if name in options]
    if len(clocks) > 1:
        raise Refusal("club.two_clocks", names=clocks)
    rated, unrated, private = (flag_option(options, n) for n in ("rated", "unrated", "private"))
    if rated and unrated:
        raise Refusal("club.rated_and_unrated")
    terms = Terms(
        nag_days=number_option(options, "nagtime", DAYS),
        rated=rated or not (unrated or private),  # Ratings are public, and would show who won.
        private=private,
    )
    if minutes := number_option(options, "minutes", MINUTES):
        increment = number_option(options, "increment", INCREMENTS) or 0
        return replace(terms, days=None, gain=0, cap=0, minutes=minutes, increment=increment)
    if "increment" in options:
        raise Refusal("club.increment_needs_minutes")
    if each := number_option(options, "days", DAYS) or number_option(options, "forfeittime", DAYS):
        return replace(terms, days=each, gain=each, cap=each)
    if total := number_option(options, "totaltime", DAYS):
        return replace(terms, days=total, gain=0, cap=total)
    if flag_option(options, "noclock"):
        return replace(terms, days=None, gain=0, cap=0)
    return terms
