"""A block of header fields, split without being interpreted."""

import re
from dataclasses import dataclass

from pbem.inbound.decoding import decode_bytes

LONGEST_VALUE = 16_384

_NAME = rb"([!-9;-~]{1,100})[ \t]{0,20}:"
_STARTS_WITH_FIELD = re.compile(_NAME)
_FIELD = re.compile(rb"^" + _NAME + rb".*(?:\n[ \t].*)*", re.MULTILINE)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_LINE_END = re.compile(rb"\r?\n")


@dataclass(frozen=True, slots=True)
class Headers:
    fields: dict[str, list[bytes]]
    """For each lower-case name, its fields from the top down, as written but for the last LF."""
    whole: bool = True
    """False if the block was so long that only its two ends were read."""

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def count(self, name: str) -> int:
        return len(self.fields.get(name, ()))

    def get(self, name: str) -> str:
        """The first value, unfolded; empty if there is none."""
        fields = self.fields.get(name)
        return _value(fields[0]) if fields else ""

    def get_all(self, name: str, most: int = 10) -> list[str]:
        return [_value(field) for field in self.fields.get(name, ())[:most]]


def split_headers(raw: bytes, start: int, end: int, reach: int) -> tuple[Headers, int]:
    """The headers of `raw[start:end]`, and where its body begins.

    Of a block longer than twice `reach` bytes, only that much at each end is read.
    """
    if not _STARTS_WITH_FIELD.match(raw, start, end):
        blank = _LINE_END.match(raw, start, end)
        return Headers({}), blank.end() if blank else start
    gap = _BLANK_LINE.search(raw, start, end)
    stop, body = gap.span() if gap else (end, end)
    whole = stop - start <= 2 * reach
    fields: dict[str, list[bytes]] = {}
    last = start
    for span in [(start, stop)] if whole else [(start, start + reach), (stop - reach, stop)]:
        for field in _FIELD.finditer(raw, *span):
            fields.setdefault(field[1].decode().lower(), []).append(field[0])
            last = field.end()
    if whole and last < stop:  # the blank line was left out
        body = last + 1
    return Headers(fields, whole), body


def _value(field: bytes) -> str:
    value = field.partition(b":")[2]
    if len(value) > LONGEST_VALUE:  # the newest of many references is the last
        value = value[: LONGEST_VALUE // 2] + b" " + value[-LONGEST_VALUE // 2 :]
    is_plain = value.isascii() and 0x1B not in value  # an escape begins raw ISO-2022-JP
    return " ".join((value.decode() if is_plain else decode_bytes(value)).split())
