"""The forms in which addresses are compared, and counted for rate limits."""

import unicodedata
from collections.abc import Iterable
from hashlib import sha256

from pbem.addresses import ascii_domain


def folded(address: str) -> str:
    """The form in which addresses are compared."""
    local, _, domain = unicodedata.normalize("NFC", address).lower().rpartition("@")
    return f"{local}@{ascii_domain(domain) or domain}"


def counted(address: str) -> str:
    """The form in which limits count an address: without its `+tag`."""
    local, _, domain = folded(address).rpartition("@")
    return f"{local.partition('+')[0]}@{domain}"


def address_digest(address: str) -> int:
    """Short enough for a key, and enough to know the address again without keeping it."""
    return int.from_bytes(sha256(counted(address).encode()).digest()[:5])


def is_listed(address: str, listed: Iterable[str] | None) -> bool:
    """Whether a list of addresses and `@domain`s admits this one. No list admits all."""
    if listed is None:
        return True
    forms = {folded(address), counted(address), "@" + folded(address).rpartition("@")[2]}
    return any(folded(entry) in forms for entry in listed)
