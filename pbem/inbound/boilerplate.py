"""Finding what programs and employers add: signatures, legal footers and gateway banners.

Only a mark or a program's own words cut text. What merely looks like a signature is held back,
and its sender is told.
"""

import re
from itertools import groupby

from pbem.inbound import boilerplate_signs as signs
from pbem.inbound.lines import BodyLine, Role
from pbem.inbound.quote_signs import LONGEST_SIGN, RULE
from pbem.inbound.subjects import GATEWAY_TAG

_WRAPPED_LENGTH = 55
_LONGEST_CARD = 12
_QUOTED = (Role.QUOTE, Role.UNMARKED_QUOTE)
_LIKE_A_COMMAND = re.compile(r"(?:\S+ )?\S*\d\S*|\w+")
_LINK_NUMBER = re.compile(r"\[\d+\]")


def mark_boilerplate(lines: list[BodyLine]) -> None:
    for end, line in enumerate(lines[:40]):
        if line.role is Role.NEW and signs.BANNER_END in line.text:
            _mark(lines[: end + 1], Role.BOILERPLATE)
    # A signature reaches no further than the next quote.
    sections = [
        [line for line in group if line.role in (Role.NEW, Role.HELD, Role.UNSURE)]
        for is_quote, group in groupby(lines, lambda line: line.role in _QUOTED)
        if not is_quote
    ]
    _drop_link_list([line for section in sections for line in section])
    has_text = False
    for section in sections:
        _mark_section(section, has_text=has_text)
        new = [line for line in section if line.role is Role.NEW]
        _hold_contact_card(new, may_open=has_text)
        has_text |= any(line.text for line in new)


def _mark_section(lines: list[BodyLine], *, has_text: bool) -> None:
    for index, line in enumerate(lines):
        if not line.text or line.role is Role.BOILERPLATE:
            continue
        if signs.SIGNATURE_MARK.fullmatch(line.text):
            _mark(lines[index:], Role.BOILERPLATE)
            return
        _trim(line)
        opening = " ".join(each.text[:LONGEST_SIGN] for each in _paragraph_at(lines, index, 2))
        _cut_phone_signature(line)
        is_banner = signs.BANNER.match(opening)
        if signs.SCANNER.match(opening) or (is_banner and not has_text):
            near = lines[max(0, index - 2) : index + 4]  # a scanner's badge is a link
            links = [each for each in near if signs.BRACKETED_LINK.fullmatch(each.text)]
            _mark([*_paragraph_at(lines, index), *links], Role.BOILERPLATE)
        elif line.text and line.role is Role.NEW and (is_banner or signs.FOOTER.match(opening)):
            _mark(lines[index:] if has_text else _paragraph_at(lines, index), Role.HELD)
        has_text |= bool(line.text) and line.role is Role.NEW


def _trim(line: BodyLine) -> None:
    if "[" in line.text or "<" in line.text:
        line.text = signs.PICTURE.sub("", line.text).strip()
    tag = GATEWAY_TAG.match(line.text)
    if tag and not signs.NOTICE_WORDS.search(line.text) and "caution" not in line.text[tag.end() :]:
        line.text = line.text[tag.end() :]
    if reaction := signs.REACTION.fullmatch(line.text):
        line.text = (reaction["emoji"] or "").replace("[like]", "👍")
    if signs.ARMOUR.fullmatch(line.text):
        line.role = Role.BOILERPLATE


def _paragraph_at(lines: list[BodyLine], start: int, most: int = 30) -> list[BodyLine]:
    """A notice's first line, and those that it wraps onto."""
    found = [lines[start]]
    for line in lines[start + 1 : start + most]:
        above = found[-1].text
        is_wrapped = _WRAPPED_LENGTH <= len(above) <= 100 and above[-1] not in ".!?]>*"
        goes_on = is_wrapped or signs.NOTICE_WORDS.search(line.text, 0, LONGEST_SIGN)
        if not (line.text and goes_on) or _LIKE_A_COMMAND.fullmatch(line.text[:40]):
            break
        found.append(line)
    return found


def _cut_phone_signature(line: BodyLine) -> None:
    if not 8 <= len(line.text) <= 2000:
        return
    text = signs.LINK.sub("", line.text) if "://" in line.text else line.text
    if not signs.PHONE_SIGNATURE_HINT.search(text.lower()):
        return
    found = signs.PHONE_SIGNATURE.search(text, max(0, len(text) - 150))
    before = text[: found.start()].rstrip() if found else ""
    # In the middle of a sentence, and in lower case, these are the sender's own words.
    if found and not (" " in before and found[0].lstrip("-–—([ ")[0].islower()):
        line.text = before.rstrip("-–— ")


def _drop_link_list(lines: list[BodyLine]) -> None:
    """Roundcube lists the quote's links at the end. Those that the sender's text cites stay."""
    texts = [line.text for line in lines]
    for index in range(len(texts) - 2):
        if texts[index : index + 2] == ["Links:", "------"] and texts[index + 2][:3] == "[1]":
            cited, is_cited = set(_LINK_NUMBER.findall(" ".join(texts[:index]))), False
            for line in lines[index:]:
                if number := _LINK_NUMBER.match(line.text):
                    is_cited = number[0] in cited
                line.role = line.role if is_cited else Role.BOILERPLATE
            return


def _hold_contact_card(lines: list[BodyLine], *, may_open: bool) -> None:
    """A name, and below it a telephone number or address alone on a line, with no sentence."""
    filled = [line for line in lines if line.text and not RULE.fullmatch(line.text)]
    name = None
    for index, line in enumerate(filled[0 if may_open else 1 :], 0 if may_open else 1):
        if name is not None and signs.CONTACT_LINE.fullmatch(line.text[:200]):
            for each in filled[name : name + _LONGEST_CARD]:
                if signs.OWN_WORDS.search(each.text[:200]):
                    break
                each.role = Role.HELD
            name = None
        elif signs.OWN_WORDS.search(line.text[:200]) or index - (name or index) >= _LONGEST_CARD:
            name = None
        elif name is None and signs.NAME.fullmatch(line.text):
            name = index


def _mark(lines: list[BodyLine], role: Role) -> None:
    for line in lines:
        if line.role is not Role.BOILERPLATE:
            line.role = role
