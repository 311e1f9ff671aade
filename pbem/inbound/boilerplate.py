"""Finding what programs and employers add: signatures, legal footers and gateway banners."""

import re
from itertools import groupby, takewhile

from pbem.inbound import boilerplate_signs as signs
from pbem.inbound.lines import BodyLine, Role
from pbem.inbound.quote_signs import LONGEST_SIGN, RULE
from pbem.inbound.subjects import GATEWAY_TAG

_WRAPPED_LENGTH = 55
_QUOTED = (Role.QUOTE, Role.UNMARKED_QUOTE)
_LIKE_A_COMMAND = re.compile(r"(?:\S+ )?\S*\d\S*|\w+")
_AFTERTHOUGHT = re.compile(r"(?:p\.?s|if)\b", re.IGNORECASE)
_NAME = re.compile(r"(?:-- ?)?[^\W\d_][^\d]{0,40}")


def mark_boilerplate(lines: list[BodyLine]) -> None:
    for end, line in enumerate(lines[:40]):
        if line.role is Role.NEW and signs.BANNER_END in line.text:
            _drop(lines[: end + 1])
    has_text = False
    # A signature reaches no further than the next quote.
    for is_quote, group in groupby(lines, lambda line: line.role in _QUOTED):
        if not is_quote:
            section = [line for line in group if line.role in (Role.NEW, Role.UNSURE)]
            has_text = _mark_section(section, has_text)
            _mark_contact_blocks_unsure(section)


def _mark_section(lines: list[BodyLine], has_text: bool) -> bool:
    """Marks boilerplate. If some stands below the sender's text, all after it is unsure."""
    after_notice = rest_is_unsure = False
    for index, line in enumerate(lines):
        if not line.text or line.role is Role.BOILERPLATE:
            continue
        if signs.SIGNATURE_MARK.fullmatch(line.text):
            _drop(lines[index:])
            break
        if rest_is_unsure:
            line.role = Role.UNSURE
        if RULE.fullmatch(line.text):
            # Some quotes are only what follows HTML's rule, or Outlook's underscores.
            rest_is_unsure |= line.text.startswith("_" * 8) and not after_notice
            if rest_is_unsure or not has_text:
                line.role = Role.BOILERPLATE
            continue
        _trim(line)
        after_notice = _mark_notice(lines, index)
        ends_text = after_notice or _cut_phone_signature(line)
        has_text |= line.role is not Role.BOILERPLATE and bool(line.text)
        rest_is_unsure |= ends_text and has_text
    return has_text


def _trim(line: BodyLine) -> None:
    if "[" in line.text or "<" in line.text:
        line.text = signs.PICTURE.sub("", line.text).strip()
    tag = GATEWAY_TAG.match(line.text)
    if tag and not signs.NOTICE_WORDS.search(line.text) and "caution" not in line.text[tag.end() :]:
        line.text = line.text[tag.end() :]
    if signs.ARMOUR.fullmatch(line.text):
        line.role = Role.BOILERPLATE


def _mark_notice(lines: list[BodyLine], index: int) -> bool:
    """Mark a banner or a legal footer that begins here, with the lines that it wraps onto."""
    text = lines[index].text[:LONGEST_SIGN]
    if len(text) >= _WRAPPED_LENGTH and index + 1 < len(lines):
        text += " " + lines[index + 1].text[:100] * (not text.endswith((".", "!", "?")))
    if not signs.NOTICE.match(text):
        return False
    lines[index].role = Role.BOILERPLATE
    while index + 1 < len(lines) and _continues_notice(lines[index].text, lines[index + 1].text):
        index += 1
        lines[index].role = Role.BOILERPLATE
    return True


def _continues_notice(previous: str, text: str) -> bool:
    if not text or _LIKE_A_COMMAND.fullmatch(text[:40]):
        return False
    is_wrapped = _WRAPPED_LENGTH <= len(previous) <= 100 and previous[-1] not in ".!?]>*"
    return is_wrapped or bool(signs.NOTICE_WORDS.search(text, 0, LONGEST_SIGN))


def _cut_phone_signature(line: BodyLine) -> bool:
    if not 8 <= len(line.text) <= 2000:
        return False
    text = signs.LINK.sub("", line.text) if "://" in line.text else line.text
    if not signs.PHONE_SIGNATURE_HINT.search(text.lower()):
        return False
    found = signs.PHONE_SIGNATURE_ALONE.match(text) or signs.PHONE_SIGNATURE.search(
        text, max(0, len(text) - 150)
    )
    if not found:
        return False
    before = text[: found.start()].rstrip()
    # In the middle of a sentence, and in lower case, these are the sender's own words.
    if " " in before and found[0].lstrip("-–—([ ")[0].islower():
        return False
    line.text = before
    if not before:
        line.role = Role.BOILERPLATE
    return True


def _mark_contact_blocks_unsure(section: list[BodyLine]) -> None:
    """Below a name come titles and addresses, where `B12` is a room and no move."""
    lines = [line for line in section if line.role is Role.NEW]
    filled = [index for index, line in enumerate(lines) if line.text]
    for place, index in enumerate(filled):
        text, above = lines[index].text, lines[filled[place - 1]].text if place else ""
        if not _NAME.fullmatch(text):
            continue
        opens_with_thanks = place == 1 and "thank" in above.lower()
        is_set_off = text.istitle() and (text.startswith("-") or RULE.fullmatch(above))
        if is_set_off or (signs.SIGN_OFF.fullmatch(above) and not opens_with_thanks):
            block = _contact_block(lines[index + 1 : index + 30], after_sign_off=True)
        elif " " in text and text.istitle():
            block = _contact_block(lines[index + 1 : index + 12], after_sign_off=False)
        else:
            continue
        for line in takewhile(lambda line: not _AFTERTHOUGHT.match(line.text), block):
            line.role = Role.UNSURE


def _contact_block(below_name: list[BodyLine], *, after_sign_off: bool) -> list[BodyLine]:
    """The rest of the name's paragraph, and after a sign-off all down to a telephone number."""
    paragraph = list(takewhile(lambda line: line.text, below_name))
    searched = below_name if after_sign_off else paragraph
    details = [
        i for i, line in enumerate(searched) if signs.CONTACT_DETAILS.search(line.text, 0, 200)
    ]
    if not details:
        return paragraph if after_sign_off else []
    return [*searched[: details[-1]], *takewhile(lambda line: line.text, searched[details[-1] :])]


def _drop(lines: list[BodyLine]) -> None:
    for line in lines:
        line.role = Role.BOILERPLATE
