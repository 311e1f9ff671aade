"""Removes comments and quoted strings from a header value (RFC 5322, section 3.2)."""

import re

_SYNTAX = re.compile(r'\\.|["()]')


def without_comments(value: str) -> str:
    """The value without its comments and quoted strings, in which a sender may write anything."""
    kept, start, depth, quoted = [], 0, 0, False
    for mark in _SYNTAX.finditer(value):
        if not (depth or quoted):
            kept.append(value[start : mark.start()])
        if mark[0] == '"' and not depth:
            quoted = not quoted
        elif mark[0] in "()" and not quoted:
            depth = depth + 1 if mark[0] == "(" else max(0, depth - 1)
        elif not (depth or quoted):
            kept.append(mark[0])
        start = mark.end()
    return "".join(kept) + ("" if depth or quoted else value[start:])
