"""What signing and checking share of DKIM (RFC 6376): tags, canonical forms and hashes.

dkimpy does this too, but its RSA is pure Python and its body hash is quadratic in a run of spaces.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

Fields = dict[str, list[bytes]]
"""For each lower-case name, its header fields as they were sent, from the top down."""


def read_tags(text: str) -> dict[str, str]:
    """A tag list without its white space; empty if a tag is doubled (section 3.2)."""
    pairs = [tag.partition("=") for tag in "".join(text.split()).split(";") if tag]
    tags = {name: value for name, _, value in pairs}
    return tags if len(tags) == len(pairs) else {}


def body_hash(body: bytes, *, relaxed: bool) -> bytes:
    """Sections 3.4.3 and 3.4.4. A mailbox or a pipe may have turned CRLF into LF."""
    body = body.replace(b"\r\n", b"\n")
    if relaxed:
        body = _squeeze(body).replace(b" \n", b"\n").removesuffix(b" ")
    body = body.rstrip(b"\n")
    ending = b"\r\n" if body or not relaxed else b""
    return hashlib.sha256(body.replace(b"\n", b"\r\n") + ending).digest()


def signed_bytes(
    headers: Fields, names: Iterable[str], signature: bytes, *, relaxed: bool
) -> bytes:
    """What is signed: the named fields, bottom up, then the signature's own field (section 3.7)."""
    taken: Counter[str] = Counter()
    fields = []
    for name in names:
        taken[name] += 1
        if taken[name] <= len(headers.get(name, ())):
            fields.append(headers[name][-taken[name]])
    return b"\r\n".join(canonical_field(field, relaxed=relaxed) for field in [*fields, signature])


def canonical_field(field: bytes, *, relaxed: bool) -> bytes:
    field = field.replace(b"\r\n", b"\n").removesuffix(b"\n")
    if not relaxed:
        return field.replace(b"\n", b"\r\n")
    name, _, value = _squeeze(field.replace(b"\n", b"")).partition(b":")
    return name.rstrip().lower() + b":" + value.strip(b" ")


def _squeeze(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text
