"""Bodies that come wrapped up: opaque S/MIME, and Outlook's winmail.dat ([MS-OXTNEF])."""

import re
import struct

SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")

_SIGNATURE = b"\x78\x9f\x3e\x22"
_ATTRIBUTE = struct.Struct("<BII")  # level, id, length; the value and a checksum follow
_MOST_ATTRIBUTES = 1000
_LONGEST_SMIME = 1_000_000
_BODY, _PROPERTIES, _CODE_PAGE = 0x0002800C, 0x00069003, 0x00069007
# A property's type and tag, and a count of one value, before that value's length.
_TAGS = {
    "utf-16le": rb"\x1f\x00\x00\x10",
    "text": rb"\x1e\x00\x00\x10",
    "html": rb"(?:\x02\x01|\x1e\x00)\x13\x10",
}


def signed_content(data: bytes) -> bytes:
    """The MIME part inside a signature, which we do not check. Empty if it is encrypted."""
    from asn1crypto.cms import ContentInfo  # It is large, and such mail is rare.

    try:
        signed = ContentInfo.load(data[:_LONGEST_SMIME])["content"]
        return bytes(signed["encap_content_info"]["content"].native)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return b""


def tnef_text(data: bytes) -> tuple[bytes, str, bool]:
    """The body, its charset and whether it is HTML. The body is empty if there is only RTF."""
    position, charset = len(_SIGNATURE) + 2, ""
    for _ in range(_MOST_ATTRIBUTES if data.startswith(_SIGNATURE) else 0):
        if position + _ATTRIBUTE.size > len(data):
            break
        level, name, length = _ATTRIBUTE.unpack_from(data, position)
        value = data[position + _ATTRIBUTE.size : position + _ATTRIBUTE.size + length]
        position += _ATTRIBUTE.size + length + 2
        if level == 1 and name == _CODE_PAGE:
            charset = f"windows-{int.from_bytes(value[:4], 'little')}"
        if level == 1 and name == _BODY:
            return value, charset, False
        for kind, tag in _TAGS.items() if level == 1 and name == _PROPERTIES else ():
            if found := re.search(tag + rb"\x01\x00\x00\x00(....)", value, re.DOTALL):
                body = value[found.end() : found.end() + int.from_bytes(found[1], "little")]
                label = {"text": charset, "utf-16le": kind}.get(kind, "")
                return body, label, kind == "html"
    return b"", "", False
