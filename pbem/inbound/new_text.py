"""Separates what the sender newly wrote from the rest of the body."""

import re
from dataclasses import dataclass

from pbem.inbound.boilerplate import mark_boilerplate
from pbem.inbound.lines import Body, BodyLine, Role
from pbem.inbound.quote_signs import RULE, split_joined_line
from pbem.inbound.quotes import mark_quotes

_FEW_LINES = 100
_FEW_WORDS = re.compile(r"[^\W\d_][^\s:]{0,60}(?: [^\s:]{1,20})?")


@dataclass(frozen=True, slots=True)
class NewText:
    """The lines that the sender wrote, and those that may instead be quoted or automatic."""

    lines: tuple[str, ...] = ()
    unsure_lines: tuple[str, ...] = ()
    held_lines: tuple[str, ...] = ()
    has_quote: bool = False
    is_too_long: bool = False


def find_new_text(body: Body) -> NewText:
    lines = [piece for line in body.lines for piece in split_joined_line(line)]
    ends_in_quote = mark_quotes(lines)
    mark_boilerplate(lines)
    new = _paragraphs(lines)
    filled = [line for line in lines if line.text and not RULE.fullmatch(line.text)]
    held = tuple(line.text for line in filled if line.role is Role.HELD)
    unsure = [line.text for line in filled if line.role in (Role.HELD, Role.UNSURE)]
    if not body.complete and not ends_in_quote:
        # The unread rest might contradict these lines, so none of them is certain.
        own = tuple(filter(None, new))
        return NewText((), (*own, *unsure), own + held, is_too_long=len(own) > _FEW_LINES)
    if not new and not unsure:
        # The sender presumably typed something, perhaps inside the quote or the signature.
        held = tuple(body.in_quote)
        unsure = body.in_quote + [
            line.text
            for line in lines
            if line.role in (Role.UNMARKED_QUOTE, Role.ADDED_BLOCK)
            and _FEW_WORDS.fullmatch(line.text)
        ]
    has_quote = ends_in_quote or any(line.role is Role.QUOTE for line in lines)
    return NewText(tuple(new), tuple(unsure), held, has_quote)


def _paragraphs(lines: list[BodyLine]) -> list[str]:
    """The new lines, with one blank line wherever there was a gap or a quote between them."""
    kept: list[str] = []
    for line in lines:
        text = line.text if line.role is Role.NEW else ""
        if (text and (kept or not RULE.fullmatch(text))) or (kept and kept[-1]):
            kept.append(text)
    while kept and (not kept[-1] or RULE.fullmatch(kept[-1])):
        kept.pop()
    return kept
