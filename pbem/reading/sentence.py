"""One sentence: what it says outright, and what it probably means."""

import re
from collections import Counter
from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

from pbem.reading.vocabulary import Vocabulary, vocabularies
from pbem.reading.words import cells_in, clauses_in, is_cell, simplified, spaced

_SOFT = "(?:<filler>|<courtesy>)"
_AROUND = f"<greeting>?{_SOFT}{{0,4}}(?:%s){_SOFT}{{0,4}}$"
_MOVE = _AROUND % r"<joining>?(?:<move>|<swap>|[a-z]{1,2}[0-9]+ )"
_LONGEST_CLAUSE = 200
_SURE = 0.6
_ODD_CELL = re.compile(r"\b(?:([a-z]) ([0-9]{1,2})|([0-9]{1,2}) ([a-z])|1([1-9][0-9])) ")


class Answer(NamedTuple):
    agreed: bool | None
    """None if it says both."""
    rest: str
    """The words of the sentence behind it."""


class Sentence:
    def __init__(self, text: str, lines: range, vocabulary: Vocabulary) -> None:
        self.text, self.lines, self.vocabulary = text, lines, vocabulary
        self._simple = simplified(text)
        self.words = spaced(self._simple)
        self.cells = cells_in(self.words)
        self.is_question = "?" in self._simple or "¿" in self._simple

    def without_cells(self, played: Set[str]) -> "Sentence":
        """In "to your g5 I answer i9", a cell that is played already is neither move nor plan."""
        if played.isdisjoint(self.cells) or played >= set(self.cells):
            return self
        text = re.sub(rf"(?<![a-z0-9])({'|'.join(played)})(?![a-z0-9])", " ", self._simple)
        sentence = self.part(text)
        sentence.text = self.text
        return sentence

    def has(self, phrases: str) -> bool:
        return self.vocabulary.has(phrases, self.words)

    def begins_with(self, phrases: str) -> bool:
        return self._matches(f"<{phrases}>", self.words)

    def part(self, words: str) -> "Sentence":
        return Sentence(words, self.lines, self.vocabulary)

    def chance(self, *meanings: str) -> float:
        """That the sentence as a whole means one of these."""
        return sum(map(self._chances.__getitem__, meanings))

    def best_chance(self, *meanings: str) -> float:
        """Likewise, or that one of its clauses does, as a wish often comes with its reason."""
        return max(each.chance(*meanings) for each in (self, *self._long_clauses))

    @cached_property
    def _chances(self) -> Counter[str]:
        if self.is_empty:
            return Counter(talk=1)
        return self.vocabulary.recogniser.chances(self._simple)

    @cached_property
    def _long_clauses(self) -> list["Sentence"]:
        *clauses, last = self._clauses or [""]
        parts = [*clauses, last + "?" * self.is_question] if clauses else []
        return [self.part(each) for each in parts if each.count(" ") >= 3]

    @cached_property
    def _clauses(self) -> list[str]:
        joining = self.vocabulary.pattern("(?=<joining>)")
        return [each for part in clauses_in(self._simple) for each in joining.split(part) if each]

    @cached_property
    def is_empty(self) -> bool:
        """It has only greetings, thanks and the like."""
        return not self.cells and all(map(self._is_soft, self._clauses))

    def _is_soft(self, clause: str) -> bool:
        return self._matches(f"<greeting>?{_SOFT}{{0,6}}$", clause) and (
            clause.count(" ") <= 5 or not self._matches("<greeting>", clause)
        )

    def _matches(self, template: str, words: str) -> bool:
        return bool(self.vocabulary.pattern(template).match(words[:_LONGEST_CLAUSE]))

    @cached_property
    def _move_clause(self) -> int | None:
        """The place of the first clause that is a move, or else of one that holds a move's form."""
        is_move = (n for n, each in enumerate(self._clauses) if self._matches(_MOVE, each))
        return next(is_move, self._clause_with_form)

    @cached_property
    def _clause_with_form(self) -> int | None:
        """With other words around the form, the recogniser must take it for a move too."""
        for place, clause in enumerate(self._clauses):
            if len(cells_in(clause)) == 1 and self.vocabulary.has("move_within", clause):
                part = self.part(clause)
                is_likely = part.chance("move") > 2 * part.chance("mention", "note")
                if is_likely and not (part.has("hedge") or part.has("harmless")):
                    return place
        return None

    @property
    def named_move(self) -> str | None:
        """The cell of such a clause, or "swap". The rest of the sentence may yet undo it."""
        if self._move_clause is None:
            return None
        return (cells_in(self._clauses[self._move_clause]) or ["swap"])[-1]

    @property
    def is_only_a_move(self) -> bool:
        others = (each for n, each in enumerate(self._clauses) if n != self._move_clause)
        fills_clause = self._move_clause is not None and self._matches(_MOVE, self._own_clause)
        return fills_clause and all(map(self._is_soft, others))

    @property
    def _own_clause(self) -> str:
        return self._clauses[self._move_clause or 0]

    @property
    def rejected_cells(self) -> list[str]:
        """As in "I was tempted by k10, but I play h14"."""
        before = map(self.part, self._clauses[: self._move_clause or 0] if self.has_verb else ())
        return [cell for each in before if each.chance("mention") > _SURE for cell in each.cells]

    @property
    def behind_move(self) -> "Sentence":
        return self.part(", ".join(self._clauses[(self._move_clause or 0) + 1 :]))

    @property
    def has_verb(self) -> bool:
        """Whether the clause of its move is more than a cell. "…and play c3" is too little."""
        clause = self._own_clause
        if self._matches(r"<joining>(?:\S+ ){1,2}$", clause):
            return False
        is_form = self._matches(_AROUND % "<joining>?(?:<move>|<swap>)", clause)
        return is_form or (self._move_clause or 0) == self._clause_with_form

    @property
    def states_move(self) -> bool:
        """Whether it gives its `named_move` outright, with no question, condition or doubt."""
        if (place := self._move_clause) is None or self.is_question or '"' in self._simple:
            return False
        *before, own = self._clauses[: place + 1]
        after, has = self._clauses[place + 1 :], self.vocabulary.has
        # A longer clause behind the move has a subject of its own: "c3, see you tomorrow".
        limits = (c for c in after if c.count(" ") <= 2 or self._matches("<condition>", c))
        if any(has("condition", each) for each in (*before, own, *limits)):
            return False
        if self.has_verb or (self.is_only_a_move and not has("hedge", own)):
            is_talk = self.chance("mention", "note") > 0.9 and not self.rejected_cells
            return self.is_only_a_move or not is_talk
        # A postcode stands behind a name that we do not know.
        name = "".join(before[-1:]).split()
        is_address = 0 < len(name) <= 2 and not any(map(self.vocabulary.knows, name))
        is_hedged = any(has("hedge", each) for each in (*before[-1:], own, *after[:1]))
        is_doubted = is_hedged or self.has("harmless") or is_address
        return not is_doubted and self.chance("move") > self.chance("mention", "note")

    @property
    def odd_cell(self) -> str | None:
        """The cell of a sentence that says no more than "my move is 12 L", or "111" for l11."""
        if self.cells or not re.search("[0-9]", self.words):
            return None
        words = self.vocabulary.pattern("<coordinate>").sub("", self.words[:_LONGEST_CLAUSE])
        for found in _ODD_CELL.finditer(words):
            cell = (found[1] or found[4] or "l") + (found[2] or found[3] or found[5])
            if self.part(words.replace(found[0], f"{cell} ")).is_only_a_move:
                return cell
        return None

    def split_before_plan(self) -> list["Sentence"]:
        """In "d7, and if e6 then d6" the condition does not bear on d7."""
        opening = "<joining>?<filler>?<condition>"
        for place, clause in enumerate(self._clauses if len(self.cells) > 2 else ()):
            parts = ", ".join(self._clauses[:place]), ", ".join(self._clauses[place:])
            if cells_in(parts[0]) and self._matches(opening, clause) and not self.is_question:
                move, plan = map(self.part, parts)
                return [move, plan] if plan.has("conditional") and move.states_move else [self]
        return [self]

    @cached_property
    def answer(self) -> Answer | None:
        """The yes or no with which it opens, if that fills a clause: "No idea" is no answer."""
        said, rest = set[bool](), list(self._clauses)
        while rest and not any(map(is_cell, rest[0].split())):
            if (agreed := self._yes_or_no(rest[0])) is not None:
                said.add(agreed)
            elif not self._is_soft(rest[0]):
                break
            del rest[0]
        return Answer(min(said) if len(said) == 1 else None, "".join(rest)) if said else None

    def _yes_or_no(self, clause: str) -> bool | None:
        """So short a text tells little of its language, so the others are tried too."""
        for vocabulary in (self.vocabulary, *vocabularies().values()):
            for word in ("yes", "no"):
                form = f"{_SOFT}{{0,3}}<{word}>(?:<{word}>|{_SOFT}){{0,4}}$"
                if vocabulary.has(word, clause) and vocabulary.pattern(form).match(clause):
                    return word == "yes"
            if self._is_soft(clause):
                break
        return None
