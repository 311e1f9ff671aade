"""Lines that are no command, but were plainly meant as one."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from pbem.club.refusal import Refusal
from pbem.commands import slots
from pbem.commands.answers import EVERYDAY_ANSWERS
from pbem.commands.command import Needs, Typos
from pbem.commands.grammar import Grammar
from pbem.commands.slots import Lookups, game_spellings, plain

_LIKE_A_PASSWORD = re.compile(r"(?!.*@)(?=.{6}).*(?:[0-9]|[a-z][A-Z])")
_LIKE_AN_ARGUMENT = re.compile(r"[a-z]{0,2}[0-9]+|\S+/\S+")
BOARD_NUMBER = re.compile(r"#?[0-9]{3,9}\b")
CLOSE, CLOSER_THAN_TALK = 0.75, 0.81
"""At the first, one letter in four may differ, so that "drat" is near "draw"."""


def misuse(word: str, typo: bool = False, game: str | None = None) -> Refusal:
    """A known or mistyped `word`, with something amiss behind it."""
    return Refusal("commands.misuse", word=word, typo=typo, game=game, topic="commands")


def nearest(word: str, words: Collection[str], cutoff: float = CLOSE) -> str | None:
    if word in words:
        return word
    if not 3 <= len(word) <= 15:
        return None
    alike = [other for other in words if other[0] == word[0]]
    jumbled = (other for other in alike if sorted(other) == sorted(word))
    return next(jumbled, None) or next(iter(get_close_matches(word, alike, 1, cutoff)), None)


@lru_cache(maxsize=1)  # Each command's detector asks about the same line.
def plain_words(line: str) -> Sequence[str]:
    return [plain(word).rstrip(":,") for word in line.split()]


class TypoFinder:
    """Tells a failed command from talk, by the `Typos` that each command declares."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._keywords = grammar.keywords - EVERYDAY_ANSWERS
        typos = [spec.typos for spec in grammar.specs.values()]
        self._detectors = [each.detect for each in typos if each.detect]
        self._words = {
            name: " ".join(getattr(each, name) for each in typos).split()
            for name in Typos._fields[:-1]
        }

    def failed_command(self, line: str, lookups: Lookups) -> Refusal | None:
        """Such a line may hold a password or a plan, so it must go to nobody."""
        words = plain_words(line)
        if len(words) < 2:
            return None
        if refusal := self._for_a_game(words, lookups):
            return refusal
        if refusal := next(filter(None, (each(line, lookups) for each in self._detectors)), None):
            return refusal
        if words[0] in self._words["before_password"] and len(words) <= 5:
            return misuse(words[0])
        return self._with_a_login(line, lookups)

    def _for_a_game(self, words: Sequence[str], lookups: Lookups) -> Refusal | None:
        if fit := next(slots.game(words, {}, lookups), None):
            return self._after_a_game(words[fit[0] :], fit[1]["game"], lookups)
        names_address = any("@" in word for word in words)
        is_talk = lookups.board and len(words) == 2 and not names_address  # "Stay clear"
        fits_a_game = words[1] in self._keywords or BOARD_NUMBER.match(words[1]) or names_address
        near = nearest(words[0], game_spellings()) if fits_a_game and not is_talk else None
        if near and self._after_a_game(words[1:], near, lookups):
            return Refusal("commands.unknown_game", near=game_spellings()[near])
        return None

    def _after_a_game(self, words: Sequence[str], game: str, lookups: Lookups) -> Refusal | None:
        if words and (BOARD_NUMBER.match(words[0]) or "@" in words[0]):
            return Refusal("commands.missing_verb", game=game, has_board="@" not in words[0])
        meant = nearest(words[0], self._keywords) if words else None
        if meant is None:
            return None
        if len(words) == 1:
            is_command = not lookups.board or meant == words[0]  # and not "Star player"
        else:
            is_command = (
                (meant in self._words["after_game"] and len(words) < 12)
                or any(map(BOARD_NUMBER.match, words[1:3]))
                or (2 < len(words) < 6 and lookups.is_member(words[1]))
            )
        return misuse(meant, meant != words[0], game) if is_command else None

    def _with_a_login(self, line: str, lookups: Lookups) -> Refusal | None:
        """Only a password that is no word tells such a line from "stop doing that"."""
        typed, words = line.split(), plain_words(line)
        places = [place for place, word in enumerate(typed[1:6]) if _LIKE_A_PASSWORD.match(word)]
        if not places:
            return None
        with suppress(Refusal):
            any_id = replace(lookups, is_member=lambda handle: True)
            for command in self._grammar.commands_in(line, any_id):
                if command.login and _LIKE_A_PASSWORD.match(command.password or ""):
                    return Refusal("club.unknown_player", handle=command.login)
        has_verb = words[0] in self._keywords
        opens_like_command = has_verb or BOARD_NUMBER.match(words[0])
        if any((at == 0 or opens_like_command) and lookups.is_member(words[at]) for at in places):
            return (
                misuse(words[0])
                if has_verb
                else Refusal("commands.missing_verb", game=None, has_board=True)
            )
        return None

    def mistyped_opening(self, line: str, lookups: Lookups) -> Refusal | None:
        """For the first line of a mail without a command: whether it is a typo away from one."""
        words = [plain(word) for word in line.split()]
        if not words:
            return None
        return self._in_a_reply(words, lookups) if lookups.board else self._in_a_new_mail(words)

    def _in_a_new_mail(self, words: list[str]) -> Refusal | None:
        first, known = words[0], self._words
        if len(words) == 1 and first in game_spellings():
            return Refusal("commands.missing_verb", game=game_spellings()[first], has_board=False)
        if len(words) == 1 and (meant := nearest(first, known["in_reply"] + known["alone"])):
            return Refusal("commands.typo", word=meant)
        candidates = known["before_password" if len(words) > 2 else "before_argument"]
        meant = nearest(first, candidates) if len(words) <= 4 else None
        is_talk = len(words) == 2 and words[1] in slots.LITTLE_WORDS  # "Block that"
        return misuse(meant, meant != first) if meant and not is_talk else None

    def _in_a_reply(self, words: list[str], lookups: Lookups) -> Refusal | None:
        """Here a few words are most likely talk, which a false alarm would hold back."""
        if len(words) == 1:
            meant = nearest(words[0], self._words["in_reply"], CLOSER_THAN_TALK)
            return Refusal("commands.typo", word=meant) if meant else None
        meant = nearest(words[0], self._words["before_argument"], CLOSER_THAN_TALK)
        if meant is None or len(words) > 2:
            return None
        is_switch = words[1] in ("on", "of", "off") and any(
            command.args == ("off",) and command.spec.needs is not Needs.NOTHING
            for command in self._grammar.commands_in(f"{meant} off", lookups)
        )
        is_command = is_switch or _LIKE_AN_ARGUMENT.fullmatch(words[1])
        return misuse(meant, meant != words[0]) if is_command else None
