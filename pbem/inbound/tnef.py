"""The text inside Outlook's winmail.dat ([MS-OXTNEF]), for mail that has no other."""

import re
import struct

_SIGNATURE = b"\x78\x9f\x3e\x22"
_ATTRIBUTE = struct.Struct("<BII")  # level, id, length; the value and a checksum follow
_MOST_ATTRIBUTES = 1000
_BODY, _PROPERTIES, _CODE_PAGE = 0x0002800C, 0x00069003, 0x00069007
_UNICODE_STRING = 0x1F
# A property's type and tag, and a count of one value, before that value's length.
_TEXT_PROPERTY = re.compile(rb"[\x1e\x1f]\x00\x00\x10\x01\x00\x00\x00(....)", re.DOTALL)
_HTML_PROPERTY = re.compile(rb"(?:\x02\x01|\x1e\x00)\x13\x10\x01\x00\x00\x00(....)", re.DOTALL)


def tnef_text(data: bytes) -> tuple[bytes, str, bool]:
    """The body, its charset and whether it is HTML. The body is empty if there is only RTF."""
    position, charset = len(_SIGNATURE) + 2, ""
    for _ in range(_MOST_ATTRIBUTES if data.startswith(_SIGNATURE) else 0):
        if position + _ATTRIBUTE.size > len(data):
            break
        level, name, length = _ATTRIBUTE.unpack_from(data, position)
        start = position + _ATTRIBUTE.size
        position = start + length + 2
        if level == 1 and name == _CODE_PAGE:
            charset = f"windows-{int.from_bytes(data[start : start + 4], 'little')}"
        if level == 1 and name == _BODY:
            return data[start : start + length], charset, False
        if level == 1 and name == _PROPERTIES:
            for pattern in (_TEXT_PROPERTY, _HTML_PROPERTY):
                if found := pattern.search(data, start, start + length):
                    end = found.end() + int.from_bytes(found[1], "little")
                    if pattern is _HTML_PROPERTY:
                        return data[found.end() : end], "", True
                    is_unicode = found[0][0] == _UNICODE_STRING
                    return data[found.end() : end], "utf-16le" if is_unicode else charset, False
    return b"", "", False
