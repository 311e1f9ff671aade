"""Addresses and message ids, picked out of header values."""

import re

from pbem.club.addresses import ascii_domain as ascii_domain
from pbem.club.addresses import clean_address
from pbem.inbound.decoding import decode_words

_SYNTAX = re.compile(r'\\.|["()]')
_BRACKETED = re.compile(r"<([^<>]*)>")
_WORD = re.compile(r"[^\s<>,;:]+")
_SAFE_ID = re.compile(r"[!-;=?-~]{1,250}")


def without_remarks(value: str) -> str:
    """A header value without its comments and quoted strings, which anyone may fill."""
    if '"' not in value and "(" not in value:
        return value
    kept, start, depth, quoted = [], 0, 0, False
    for mark in _SYNTAX.finditer(value):
        was_outside = not (depth or quoted)
        if mark[0] == '"' and not depth:
            quoted = not quoted
        elif mark[0] in "()" and not quoted:
            depth = depth + 1 if mark[0] == "(" else max(0, depth - 1)
        if was_outside and (depth or quoted):
            kept.append(value[start : mark.start()])
            start = mark.start()
        elif not was_outside and not (depth or quoted):
            is_local_part = mark[0] == '"' and value.startswith("@", mark.end())
            kept.append(_unquoted_local_part(value[start + 1 : mark.start()]) * is_local_part)
            start = mark.end()
    return "".join(kept) + ("" if depth or quoted else value[start:])


def _unquoted_local_part(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text) else '""'


def addresses_in(value: str) -> list[str]:
    """Every distinct address in a header value, valid or not, in order."""
    found: dict[str, str] = {}
    for word in _WORD.findall(without_remarks(value)):
        if "@" in word[1:]:
            found[word.lower()] = word
    return list(found.values())


def read_mailbox(value: str) -> tuple[str, str]:
    """The name and the address in a From value; both empty unless it holds exactly one address."""
    found = addresses_in(value)
    address = clean_address(found[0]) if len(found) == 1 else None
    brackets = [inner.strip() for inner in _BRACKETED.findall(without_remarks(value))]
    if address is None or brackets not in ([], found):
        return "", ""
    comment = value.partition("(")[2].rpartition(")")[0]
    name = value[: value.rfind("<")] if brackets else comment
    name = decode_words(re.sub(r'\\(.)|"', r"\1", name[:1000])).strip("' ")
    return "" if name.lower() == address.lower() else name[:100], address


def message_ids_in(value: str) -> list[str]:
    """Ids with their brackets, also where a client folded them or left the brackets out."""
    found = _BRACKETED.findall(value) or [word for word in _WORD.findall(value) if "@" in word]
    squeezed = ("".join(inner.split()) for inner in found)
    return [f"<{inner}>" for inner in squeezed if _SAFE_ID.fullmatch(inner) and "=?" not in inner]
