"""One line of text as commands.

In a form, lower-case words stand for themselves, `a|b` for either, and `=a|b` is also kept as an
argument. Capitals are slots, and `[X]` may be left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pbem.club.question import StoredCommand
from pbem.commands import slots
from pbem.commands.command import IF, Command, CommandSpec, Needs, Order
from pbem.commands.slots import SLOTS, Fields, Lookups, plain
from pbem.outbound.wording import help_pages
from pbem.reading.command_words import in_english, without_courtesy
from pbem.rules.notation import plain_characters

LONGEST_COMMAND = 2000
LONGEST_LIST = 16_000
_EMPHASIS = re.compile(r"[*_`]{1,2}([^*`]+?)[*_`]{1,2}[.!]?")
_BEFORE_CONDITION = re.compile(rf"(?i)[,;]? (?={IF} )")


def board_word_forms(words: str, *, alone: bool = True) -> list[str]:
    """The forms of a command that is one word about a board, with pbmserv's long ones."""
    long = [f"[GAME] {words} BOARD [LOGIN]", f"[GAME] move|play|board BOARD [LOGIN] {words}"]
    return [words, *long] if alone else long


def normal(line: str, longest: int = LONGEST_COMMAND) -> str:
    """A line without the look-alike characters and extra spaces that mail programs put in."""
    return " ".join(plain_characters(line[: longest + 1])[: longest + 1].split())


class _Part(NamedTuple):
    optional: bool
    slot: slots.Slot | None
    words: frozenset[str]
    kept: bool


class _Form:
    def __init__(self, spec: CommandSpec, pattern: str) -> None:
        self.spec = spec
        self.parts = [self._part(text) for text in pattern.split()]
        required = [part for part in self.parts if not (part.optional or part.slot is slots.login)]
        self.keywords = next((part.words for part in required if part.words), frozenset({""}))
        # Where two forms fit, the stricter wins. A command's own slots take nearly any words.
        has_own_slot = any(part.slot in spec.slots.values() for part in self.parts)
        self.rank = spec.replies_to is None, has_own_slot, -len(required)

    def _part(self, text: str) -> _Part:
        name = text.strip("[]")
        slot = {**SLOTS, **self.spec.slots}[name] if name.isupper() else None
        words = frozenset(() if slot else name.lstrip("=").split("|"))
        return _Part(text.startswith("["), slot, words, name.startswith("="))


class Grammar:
    """Reads lines by the forms of the commands that it is given."""

    def __init__(self, specs: Iterable[CommandSpec]) -> None:
        self.specs = {spec.verb: spec for spec in specs}
        forms = [_Form(spec, form) for spec in self.specs.values() for form in spec.forms]
        self._forms = sorted(forms, key=lambda form: form.rank)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, form in enumerate(self._forms):
            for word in form.keywords:
                self._places[word].append(place)
        general = [form for form in forms if form.spec.replies_to is None]
        self.keywords = set[str]().union(*(form.keywords for form in general)) - {""}
        self.no_reply_wordings = {
            spec.replies_to: spec.no_reply_wording
            for spec in self.specs.values()
            if spec.no_reply_wording
        }
        self.topics = _help_topics(general, self.specs.values())
        """The help page for each word that may follow `help`."""
        long = _any_keyword(form for form in forms if form.spec.names_players)
        self.long_command = re.compile(rf"(?i)(\S+ ){{1,2}}({long})\b")
        many = _any_keyword(form for form in forms if form.spec.names_many)
        self.list_command = re.compile(rf"(?i)(\S+ )?({many})\b")
        self._options_first = re.compile(rf"(?i)^((?:\S+ ){{1,2}}?)((?:-\S+ )+)((?:{long}) )")
        self.suggested: dict[str, list[CommandSpec]] = {}
        """The commands that each meaning of a sentence suggests."""
        for spec in self.specs.values():
            for meaning in spec.suggested_by:
                self.suggested.setdefault(meaning, []).append(spec)

    def longest(self, line: str) -> int:
        """How many characters a command that begins like this may have."""
        return LONGEST_LIST if self.list_command.match(line) else LONGEST_COMMAND

    def restore(self, stored: StoredCommand) -> Command:
        return Command(**vars(stored), spec=self.specs[stored.verb])

    def commands_in(self, line: str, lookups: Lookups) -> list[Command]:
        """The commands that this whole `normal` line is, if any. May raise a Refusal."""
        if not line or len(line) > self.longest(line):
            return []
        line = self._options_first.sub(r"\1\3\2", line)  # On pbmserv they may stand anywhere.
        if found := self._match(line, lookups):
            return found
        if (english := in_english(line)) and (found := self._match(line := english, lookups)):
            return found
        if emphasised := _EMPHASIS.fullmatch(line):  # Gmail spells bold and italic like this.
            return self._match(emphasised[1], lookups)
        if line.endswith("?") and (found := self._match(line.rstrip("? "), lookups)):
            return [replace(c, doubtful=c.spec.needs is not Needs.NOTHING) for c in found]
        if (curt := without_courtesy(line)) != line:  # A move with words is read as prose.
            found = self._match(in_english(curt) or curt, lookups)
            kept = (c for c in found if c.verb != "move" or not lookups.board or c.board)
            return [replace(c, doubtful=c.spec.takes_turn) for c in kept]
        return self._move_and_more(line, lookups)

    def _move_and_more(self, line: str, lookups: Lookups) -> list[Command]:
        """Read a line such as `c3, if b2 then d4`. The second part shares the first one's login."""
        first, *rest = _BEFORE_CONDITION.split(line, 1)
        match self._match(first, lookups) + self._match(rest[0], lookups) if rest else []:
            case [move, more] if move.spec.order is Order.MOVE and more.verb == IF:
                return [move, replace(move.as_other(more.spec), args=more.args, move_number=None)]
        return []

    def _match(self, line: str, lookups: Lookups) -> list[Command]:
        words = [word for word in line.removesuffix(" .").split() if word != "**"]
        keys = {"", *(plain(word).rstrip(":,") for word in words[:3])}
        for place in sorted({place for key in keys for place in self._places.get(key, ())}):
            spec, parts = self._forms[place].spec, self._forms[place].parts
            if spec.replies_to not in (None, lookups.purpose):
                continue
            for fields in _fits(parts, words, {}, lookups):
                shared = {name: value for name, value in fields.items() if name != "each"}
                each = fields.get("each", [{}])
                return [Command(spec.verb, spec=spec, **shared, **own) for own in each]
        return []


def _help_topics(forms: Sequence[_Form], specs: Iterable[CommandSpec]) -> dict[str, str]:
    by_form = {word: form.spec.help for form in reversed(forms) for word in form.keywords if word}
    by_name = {
        word: spec.help
        for spec in specs
        for word in (spec.verb, *spec.topics.split())
        if word.isalpha()
    }
    return by_form | by_name | {page: page for page in help_pages()}


def _any_keyword(forms: Iterable[_Form]) -> str:
    return "|".join(word for form in forms for word in form.keywords)


def _fits(
    parts: Sequence[_Part], words: Sequence[str], fields: Fields, lookups: Lookups
) -> Iterator[Fields]:
    if not parts:
        if not words:
            yield fields
        return
    part, rest = parts[0], parts[1:]
    # A word is never taken for an id or a password while the line makes sense without.
    skip_first = part.optional and part.slot is slots.login
    if skip_first:
        yield from _fits(rest, words, fields, lookups)
    if words and part.slot:
        for length, found in part.slot(words, fields, lookups):
            yield from _fits(rest, words[length:], {**fields, **found}, lookups)
    elif words and (word := plain(words[0]).rstrip(":,")) in part.words:
        kept = slots.with_args(fields, word) if part.kept else {}
        yield from _fits(rest, words[1:], {**fields, **kept}, lookups)
    if part.optional and not skip_first:
        yield from _fits(rest, words, fields, lookups)
