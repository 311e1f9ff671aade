"""Why the rules refuse a move or an option."""

from collections.abc import Mapping
from enum import StrEnum, auto
from types import MappingProxyType

from pbem.languages.phrases import Phrase, Translatable, shown
from pbem.rules.wording import macro_text


class Cause(StrEnum):
    """Each is worded by the macro of the same name in `mail_templates/rules.j2`."""

    # Moves in any game
    GAME_OVER = auto()
    MOVE_NOT_TEXT = auto()
    NOT_A_MOVE = auto()
    OFF_BOARD = auto()
    TAKEN = auto()
    NO_PASSING = auto()
    SWAP_RULE_OFF = auto()
    SWAP_OUT_OF_TURN = auto()

    # Moves in TwixT
    CORNER = auto()
    OPPONENTS_BORDER = auto()
    NOT_A_KNIGHTS_MOVE = auto()
    LINK_OFF_BOARD = auto()
    NO_LINK_THROUGH = auto()
    LINKS_ARE_PERMANENT = auto()
    OPPONENTS_LINK = auto()
    NO_SUCH_LINK = auto()
    LINK_WITHOUT_PEG = auto()
    LINK_EXISTS = auto()
    LINK_CROSSES = auto()

    # Set-up pieces
    LINK_NOT_OWNED = auto()
    SET_UP_LINKS_CROSS = auto()
    GAME_HAS_NO_LINKS = auto()

    # Games and their options
    NAME_NOT_TEXT = auto()
    UNKNOWN_GAME = auto()
    UNKNOWN_OPTION = auto()
    BAD_NUMBER = auto()
    FLAG_WITH_VALUE = auto()
    SIZE_GIVEN_TWICE = auto()

    # Records
    FILE_TOO_LARGE = auto()
    NO_GAME_IN_FILE = auto()
    FAULT_IN_MOVE = auto()
    TOO_MANY_PIECES = auto()
    TOO_MANY_MOVES = auto()
    MOVE_TOO_LONG = auto()
    ENDS_INSIDE_MOVE = auto()
    ENDS_AT_NEXT_GAME = auto()
    VALUE_WITHOUT_NAME = auto()
    ENDS_INSIDE_GAME = auto()
    MOVE_MISSING = auto()
    UNNUMBERED_MOVE = auto()
    TWO_GAMES_NAMED = auto()
    NO_GAME_NAMED = auto()
    UNKNOWN_GAME_NUMBER = auto()
    BOARD_DAMAGED = auto()
    SIZE_MISSING = auto()
    NOT_A_PLACE_IN_ROW = auto()
    SET_UP_WITH_OTHER_TAGS = auto()
    UNKNOWN_SIDE_TO_MOVE = auto()
    NOT_A_CELL = auto()
    REFUSED_MOVE = auto()
    REFUSED_SET_UP = auto()
    UNKNOWN_TAG = auto()
    MOVE_AFTER_THE_END = auto()
    OUT_OF_TURN = auto()
    WRONG_SIDE_STARTS = auto()
    CANNOT_MIRROR = auto()


class RuleError(Translatable, ValueError):
    """Something that the rules refuse. `str()` of it says why, in English.

    It is made from a `Cause` and the values that its wording needs, and is worded only when it
    is shown. It can also be made from text, and then has no cause.
    """

    cause: Cause | None = None
    values: Mapping[str, object] = MappingProxyType({})

    def __init__(self, *args: object, **values: object) -> None:
        if args and isinstance(args[0], Cause):
            self.cause, self.values = args[0], values
        super().__init__(*args)

    def __str__(self) -> str:
        return Phrase(self.in_language)

    def in_language(self, language: str) -> str:
        if self.cause:
            return macro_text(self.cause, self.values, language)
        return " ".join(str(shown(each, language)) for each in self.args)


class BadOption(RuleError):
    """There is no such game, or it cannot be set up with these options."""
