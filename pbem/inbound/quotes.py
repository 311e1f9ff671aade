"""Finding the quotes that have no marks, and the lines that introduce any quote."""

import re
from itertools import takewhile

from pbem.inbound import our_text
from pbem.inbound import quote_signs as signs
from pbem.inbound.lines import BodyLine, Role

_NARROWEST_WRAP = 55
_UNFINISHED = re.compile(r"(?:[^\W\d]{2}|[a-zA-Z]\d+|\d\.)\"?[,;]?$")
_TIME_FIRST = re.compile(r"(?:at |um |à )?\d\d?:\d\d")
_NAME = re.compile(r"(?=.* )(?:\* )?[^\W\da-z][^\d@]{2,80}[^\W\d]")
_BRACKETED_ADDRESS = re.compile(r"<[^\s<>@]+@[^\s<>]+>")
_SHORT_ANSWER = re.compile(r"[^\s@]+(?: [^\s@]*[^\s@:])?")
_TITLE = re.compile(r" Board \d+")
_CELL_FIRST = re.compile(r"[a-zA-Z]{1,2}\d{1,2}\b")


def mark_quotes(lines: list[BodyLine]) -> bool:
    """Give quoted lines their role. Returns whether an unmarked quote runs to the end."""
    _mark_wrapped_tails_unsure(lines)
    for index, line in enumerate(lines):
        if line.role is Role.QUOTE and not signs.GROUPWISE.match(line.text):
            _mark_attribution(lines, index)
        elif line.text and line.role not in (Role.HELD, Role.UNSURE):
            start = _unmarked_quote_start(lines, index)
            if start is None and (
                our_text.opens_at(lines, index) or our_text.ends_at(lines, index)
            ):
                start = _start_of_our_text(lines, index)
            if start is not None:
                _mark_unmarked_quote(lines, _with_lead_in(lines, start))
                return True
    return False


def _unmarked_quote_start(lines: list[BodyLine], index: int) -> int | None:
    line = lines[index]
    text = line.text[: signs.LONGEST_SIGN]
    if line.role in (Role.QUOTE_START, Role.QUOTE):
        return index
    if signs.SEPARATOR.match(text):
        return None if _leads_to_marked_quote(lines, index) else index
    if _starts_header_block(lines, index):
        return index
    if not _is_marked_quote(lines, _next_nonblank(lines, index)):
        return _attribution_start(lines, index, before_quote=False)
    return None


def _mark_unmarked_quote(lines: list[BodyLine], start: int) -> None:
    """It runs to the end. What follows our last footer or a marked quote may be new, though."""
    unsure_from = len(lines)
    for index in range(start, len(lines)):
        line = lines[index]
        if our_text.ends_at(lines, index) or (line.role is Role.QUOTE and index > start):
            unsure_from = index + 1
        elif our_text.opens_at(lines, index) or _starts_header_block(lines, index):
            unsure_from = len(lines)
    for index in range(start, len(lines)):
        if index < unsure_from:
            lines[index].role = Role.UNMARKED_QUOTE
        elif lines[index].role is Role.NEW:
            lines[index].role = Role.HELD


def _start_of_our_text(lines: list[BodyLine], ours: int) -> int:
    """Where our quoted mail begins, given one of its lines and no known quote heading."""
    top = ours
    # We set a bar before each line of a player's message.
    while top and (lines[top - 1].role is not Role.QUOTE or lines[top - 1].text[0] == "|"):
        top -= 1
    _mark_attribution(lines, ours)
    for index in reversed(range(top, ours)):
        text = lines[index].text[-signs.LONGEST_SIGN :]
        if signs.RULE.fullmatch(text) or (text.endswith(":") and _BRACKETED_ADDRESS.search(text)):
            return index
    start = _loose_heading_start(lines, ours)
    if start == ours and not our_text.has_opening_mark(lines[ours]):
        _hold_all_but_an_answer(lines[top:ours])
    return start


def _hold_all_but_an_answer(lines: list[BodyLine]) -> None:
    """With no opening mark our mail may begin anywhere above, and only a short line is not it."""
    top = next((line for line in lines if line.text), None)
    for line in lines:
        is_short_answer = line is top and bool(_SHORT_ANSWER.fullmatch(line.text))
        if line.text and line.role is Role.NEW and not is_short_answer:
            line.role = Role.HELD


def _mark_wrapped_tails_unsure(lines: list[BodyLine]) -> None:
    """Some programs wrap a quoted line and leave its last words without a mark."""
    quoted = [index for index, line in enumerate(lines) if line.role is Role.QUOTE]
    width = max([_NARROWEST_WRAP, *(len(lines[index].text) - 4 for index in quoted)])
    pairs = [lines[index : index + 2] for index in quoted if _is_marked_quote(lines, index + 2)]
    overflowing = [
        (head, tail)
        for head, tail in pairs
        if tail.role is Role.NEW
        and tail.text
        and len(head.text) + 1 + len(tail.text.partition(" ")[0]) > width
    ]
    for head, tail in overflowing:
        if len(overflowing) > 2:
            tail.role = Role.UNSURE
        elif _UNFINISHED.search(head.text[-20:]):
            tail.role = Role.HELD


def _mark_attribution(lines: list[BodyLine], quote: int) -> None:
    end = _previous_nonblank(lines, quote)
    if end < 0 or lines[end].role is not Role.NEW:
        return
    start = _attribution_start(lines, end, before_quote=True)
    if start is not None and (cell := _CELL_FIRST.match(lines[start].text)):
        lines[start] = BodyLine(cell[0], Role.UNSURE)  # a move, perhaps, glued to the attribution
        start += 1
    for line in lines[_with_lead_in(lines, end + 1 if start is None else start) : end + 1]:
        line.role = Role.BOILERPLATE


def _attribution_start(lines: list[BodyLine], end: int, *, before_quote: bool) -> int | None:
    """Where an attribution that ends on this line begins. A quote below is a sign of one."""
    last = lines[end].text
    if len(last) > signs.LONGEST_SIGN:
        return None
    has_ending = signs.ENDS_AS_ATTRIBUTION.search(last[-30:].lower())
    if not has_ending and not (before_quote and "<" in last):
        return None
    start = _wrapped_from(lines, end)
    text = " ".join(line.text for line in lines[start : end + 1])
    has_address, has_date = bool(signs.ADDRESS.search(text)), bool(signs.DATE.search(text))
    if has_address and has_date:
        return start
    has_verb = bool(signs.WROTE.search(text))
    if before_quote:
        has_enough_signs = has_verb or has_date or (has_address and ">" in text)
    else:
        has_enough_signs = has_verb and has_address
    return start if has_ending and has_enough_signs else None


def _wrapped_from(lines: list[BodyLine], end: int) -> int:
    """An attribution wraps over up to four lines; one that has its date needs none before it."""
    last = lines[end].text
    is_whole = signs.OPENER.match(last) and signs.DATE.search(last) and not _TIME_FIRST.match(last)
    if is_whole and not (end and _is_author_of(lines[end - 1].text, [lines[end]])):
        return end
    start = end
    for index in range(end - 1, max(end - 4, -1), -1):
        text = lines[index].text
        if lines[index].role is not Role.NEW or not 0 < len(text) <= signs.LONGEST_SIGN:
            break
        if signs.OPENER.match(text) and (signs.DATE.search(text) or signs.WEEKDAY.match(text)):
            start = index
            if not _TIME_FIRST.match(text):
                break
        elif _is_author_of(text, lines[index + 1 : end + 1]) or (
            index == start - 1 and _wraps_onto(text, lines[start].text)
        ):
            start = index
    return start


def _wraps_onto(text: str, below: str) -> bool:
    if text.endswith("<") or (below.startswith("<") and _NAME.fullmatch(text)):
        return True
    if "@" in below and signs.DATE.search(below):
        return False
    if signs.DATE.search(text):
        return "@" in text or text.endswith(",")
    lacks_name = signs.WROTE.match(below) or signs.DATE.search(below) or not below.isascii()
    return "@" in text and "<" in text and "@" not in below and bool(lacks_name)


def _is_author_of(text: str, rest: list[BodyLine]) -> bool:
    """Many languages name the author first, and then the line may break anywhere in the date."""
    words = " ".join(line.text for line in rest)
    is_full = len(text) + len(words.partition(" ")[0]) >= _NARROWEST_WRAP - 10
    return is_full and "@" not in words and bool(_BRACKETED_ADDRESS.search(text))


def _starts_header_block(lines: list[BodyLine], index: int) -> bool:
    """A From field, two known fields under a rule, or any three with an address and a date."""
    first = signs.FIELD.match(lines[index].text)
    if not first:
        return False
    label = first[1].lower()
    block = [line.text[: signs.LONGEST_SIGN] for line in lines[index : index + 14]]
    is_titled = False
    if label in signs.FROM_LABELS:
        if "@" in block[0] and "<" in block[0]:
            return True
    else:
        # With no From field first, take care not to include a sender's own `Note: ...` line.
        above = lines[_previous_nonblank(lines, index)].text[: signs.LONGEST_SIGN]
        is_titled = bool(signs.TITLED_RULE.match(above) or signs.RULE.fullmatch(above))
        if not (label in signs.OTHER_LABELS or "@" in block[0] or is_titled):
            return False
        block = list(takewhile(signs.FIELD.match, filter(None, block) if is_titled else block))
    return _has_header_fields(block, is_titled=is_titled)


def _has_header_fields(block: list[str], *, is_titled: bool) -> bool:
    fields = [field for text in block if (field := signs.FIELD.match(text))]
    labels = {field[1].lower() for field in fields}
    has_author = is_titled or not labels.isdisjoint(signs.FROM_LABELS)
    text = "\n".join(field.string for field in fields)
    is_a_mails = is_titled or len(labels) >= 4 or signs.ADDRESS.search(text) or _TITLE.search(text)
    if has_author and len(labels) >= 2 and labels & signs.OTHER_LABELS and is_a_mails:
        return True
    return len(labels) >= 3 and bool(signs.ADDRESS.search(text) and signs.DATE.search(text))


def _loose_heading_start(lines: list[BodyLine], opening: int) -> int:
    """Lotus Notes sets the sender, the date and bare labels above the quoted text."""
    for index in range(opening - 1, max(opening - 25, 0), -1):
        above = lines[_previous_nonblank(lines, index)]
        if signs.DATE.search(lines[index].text, 0, 40) and "@" in above.text:
            return _previous_nonblank(lines, index) if above.role is Role.NEW else opening
    return opening


def _with_lead_in(lines: list[BodyLine], start: int) -> int:
    """Include the rules and titles that stand just above a quote."""
    while (above := _previous_nonblank(lines, start)) >= 0 and lines[above].role is Role.NEW:
        text = lines[above].text[: signs.LONGEST_SIGN]
        if not (
            signs.RULE.fullmatch(text)
            or signs.TITLED_RULE.match(text)
            or signs.SEPARATOR.match(text)
        ):
            break
        start = above
    return start


def _leads_to_marked_quote(lines: list[BodyLine], separator: int) -> bool:
    """Whether at most an attribution stands between a separator and a marked quote."""
    first = _next_nonblank(lines, separator)
    for index in range(first, min(first + 6, len(lines))):
        if lines[index].role is Role.QUOTE:
            end = _previous_nonblank(lines, index)
            return index == first or _attribution_start(lines, end, before_quote=True) == first
    return False


def _is_marked_quote(lines: list[BodyLine], index: int) -> bool:
    return index < len(lines) and lines[index].role is Role.QUOTE


def _next_nonblank(lines: list[BodyLine], index: int) -> int:
    index += 1
    while index < len(lines) and not lines[index].text:
        index += 1
    return index


def _previous_nonblank(lines: list[BodyLine], index: int) -> int:
    index -= 1
    while index >= 0 and not lines[index].text:
        index -= 1
    return index
