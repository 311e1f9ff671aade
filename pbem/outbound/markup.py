"""One rendering of a template, as blocks from which both the text and the HTML are made.

Templates write paragraphs, which are filled anew, and call the functions below for the rest.
A paragraph with an indented line keeps its layout, and one whose lines begin with `- ` is a list.
"""

import re
import textwrap
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import wcwidth

from pbem.languages.marks import CLOSING_MARK, OPENING_MARK

WIDTH = 72
_MARKED = re.compile("\x02(\\w+)\x01([^\x01\x03]*)\x01([^\x03]*)\x03")
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_PARAGRAPH_BREAK = re.compile(r"\n[ \n]*\n")
# A command in quotes sticks to the word before it, so that no line of ours reads as a command.
_QUOTED = re.compile(r""" ?(?:"[^"]*"|[„“«「][^“”»」]*[“”»」])""")
_SPACES = re.compile("[ \t\n]+")  # A no-break space stays one.
_SPACE_AFTER_WIDE_STOP = re.compile(" (?<=[。、，！？：；] )")


class Block(NamedTuple):
    kind: str
    text: str
    extra: str = ""


def _marked(kind: str, text: str, extra: str = "") -> str:
    return f"\n\n\x02{kind}\x01{extra}\x01{text}\x03\n\n"


def subject(text: str) -> str:
    return _marked("subject", _SPACES.sub(" ", text).strip().replace(" :", ":"))


def verbatim(text: str) -> str:
    return _marked("verbatim", text.strip("\n"))


def picture(name: str, diagram: str) -> str:
    return _marked("picture", diagram.strip("\n"), name)


def link(label: str, url: str) -> str:
    return _marked("link", label, url)


def answer_button(reply: str, label: str = "") -> str:
    """In HTML only: it opens a reply that says this."""
    return _marked("button", label or reply, reply)


def quotation(text: str) -> str:
    return _marked("quotation", plain(text))


def footer(text: str) -> str:
    return _marked("footer", text)


def plain(text: str) -> str:
    """A person's text, with nothing in it that could pass for one of our marks."""
    return _CONTROLS.sub(" ", text)


def blocks_of(rendered: str) -> list[Block]:
    blocks = []
    pieces = _MARKED.split(rendered)
    for index in range(0, len(pieces), 4):
        blocks += [
            _paragraph(part) for part in _PARAGRAPH_BREAK.split(pieces[index]) if part.strip()
        ]
        if index + 1 < len(pieces):
            kind, extra, text = pieces[index + 1 : index + 4]
            blocks.append(Block(kind, text, extra))
    return blocks


@lru_cache(maxsize=256)  # Most paragraphs recur from mail to mail.
def _paragraph(text: str) -> Block:
    text = text.strip("\n")
    if text.startswith("- "):
        items = map(_on_one_line, text[2:].split("\n- "))
        return Block("list", "\n".join(items))
    if text.startswith("  ") or "\n  " in text:
        return Block("verbatim", text.rstrip())
    return Block("paragraph", _on_one_line(text))


def _on_one_line(text: str) -> str:
    """Japanese and Chinese put no space between sentences."""
    return _SPACE_AFTER_WIDE_STOP.sub("", _SPACES.sub(" ", text).strip())


def between_marks(blocks: list[Block]) -> list[Block]:
    """A whole mail, whose last block is its footer."""
    first, *middle, last = (
        blocks if blocks[0].kind == "paragraph" else [Block("paragraph", ""), *blocks]
    )
    return [
        first._replace(text=f"{OPENING_MARK} {first.text}".rstrip()),
        *middle,
        last._replace(text=f"{last.text} {CLOSING_MARK}"),
    ]


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join(_block_as_text(block) for block in blocks if block.kind != "button") + "\n"


def _block_as_text(block: Block) -> str:
    match block.kind:
        case "paragraph":
            return _filled(block.text)
        case "list":
            items = (_filled(item, WIDTH - 2) for item in block.text.split("\n"))
            return "\n".join("- " + item.replace("\n", "\n  ") for item in items)
        case "link":
            return f"{block.text}:\n{block.extra}"
        case "footer":
            return f"-- \n{_filled(block.text)}"
        case "quotation":
            wrapped = (_wrapped(line) for line in block.text.split("\n"))
            return "\n".join(f"| {line}".rstrip() for lines in wrapped for line in lines)
    return block.text


def _wrapped(line: str) -> list[str]:
    """A link stays whole."""
    may_break = "://" not in line
    wrap = wcwidth.wrap if may_break and wcwidth.width(line) > len(line) else textwrap.wrap
    return wrap(line, WIDTH - 2, break_long_words=may_break, break_on_hyphens=False) or [""]


@lru_cache(maxsize=256)
def _filled(paragraph: str, width: int = WIDTH) -> str:
    """`width` is in columns, of which a wide character takes two."""
    if wcwidth.width(paragraph) <= width:
        return paragraph
    kept_whole: set[int] = set()

    def first_end(places: Iterable[int]) -> int:
        ends = (at for at in places if at not in kept_whole and _may_end_line(paragraph, at))
        return next(ends, 0)

    for quoted in _QUOTED.finditer(paragraph):
        before = first_end(range(quoted.start() - 1, 0, -1)[:width])
        # One that no line can hold, such as a long guest list, is broken after all.
        if wcwidth.width(paragraph[before : quoted.end()]) < width:
            kept_whole.update(range(quoted.start(), quoted.end()))
    lines, start, stop = [], 0, len(paragraph) + 1

    def columns_to(end: int) -> int:
        return wcwidth.width(paragraph[start:end].rstrip(" "))

    while start < len(paragraph):
        too_far = bisect(range(stop), width, start, min(start + 2 * width, stop), key=columns_to)
        end = first_end(range(too_far - 1, start, -1)) or first_end(range(too_far, stop))
        lines.append(paragraph[start:end].rstrip(" "))
        start = end
    return "\n".join(lines)


def _may_end_line(text: str, at: int) -> bool:
    """After a space, or where Unicode allows it beside a wide character."""
    pair = text[at - 1 : at + 1]
    if len(pair) < 2 or (pair[0] == " " and pair[1] != " "):
        return True
    if wcwidth.width(pair) <= 2:
        return False
    start = max(0, at - 2)  # The rules for quotation marks look at both their neighbours.
    breaks = wcwidth.iter_line_breaks(text[start : at + 2], hyphens=False)
    return any(start + each.index == at for each in breaks)
