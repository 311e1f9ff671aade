"""Addresses and message ids, picked out of header values."""

import email.utils
import re
from functools import lru_cache
from typing import Any

from pbem.addresses import clean_address
from pbem.inbound.decoding import decode_words

_BRACKETED = re.compile(r"<([^<>]*)>")
_WORD = re.compile(r"[^\s<>,;:]+")
_SAFE_ID = re.compile(r"[!-;=?-~]{1,250}")
# Newer Pythons refuse `a@example.org <a@example.org>`, which real mail programs write.
_LENIENT: dict[str, Any] = (
    {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
)


def addresses_in(value: str) -> list[str]:
    """Every distinct address in a header value, valid or not, in order."""
    return [address for _, address in _mailboxes(value)]


def read_mailbox(value: str) -> tuple[str, str]:
    """The name and the address in a From value; both empty unless it holds exactly one address."""
    found = _mailboxes(value)
    address = clean_address(found[0][1]) if len(found) == 1 else None
    if address is None:
        return "", ""
    name = decode_words(found[0][0][:1000]).strip("' ")
    return "" if name.lower() == address.lower() else name[:100], address


@lru_cache(maxsize=1)  # Several readers ask for From.
def _mailboxes(value: str) -> list[tuple[str, str]]:
    try:
        pairs = email.utils.getaddresses([value], **_LENIENT)
    except RecursionError:  # comments nested hundreds deep
        return []
    # The parser closes up spaces, and so makes an address of a name like `Host @ home`.
    written = [pair for pair in pairs if "@" in pair[1][1:] and pair[1] in value]
    return list({address.lower(): (name, address) for name, address in written}.values())


def message_ids_in(value: str) -> list[str]:
    """Ids with their brackets, also where a client folded them or left the brackets out."""
    found = _BRACKETED.findall(value) or [word for word in _WORD.findall(value) if "@" in word]
    squeezed = ("".join(inner.split()) for inner in found)
    return [f"<{inner}>" for inner in squeezed if _SAFE_ID.fullmatch(inner) and "=?" not in inner]
