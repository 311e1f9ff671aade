"""One rendering of a template, as blocks from which both the text and the HTML are made.

Templates write paragraphs, which are filled anew, and call the functions below for the rest.
A paragraph with an indented line keeps its layout, and one whose lines begin with `- ` is a list.
"""

import re
import textwrap
from typing import NamedTuple

WIDTH = 72
_MARKED = re.compile("\x02(\\w+)\x01([^\x01\x03]*)\x01([^\x03]*)\x03")
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_PARAGRAPH_BREAK = re.compile(r"\n[ \n]*\n")
# A command in quotes sticks to the word before it, so that no line of ours reads as a command.
_UNBREAKABLE = re.compile(r'(?:[^\s"]+ )?"[^"]*"[^\s"]*|\S+')


class Block(NamedTuple):
    kind: str
    text: str
    extra: str = ""


def _marked(kind: str, text: str, extra: str = "") -> str:
    return f"\n\n\x02{kind}\x01{extra}\x01{text}\x03\n\n"


def subject(text: str) -> str:
    return _marked("subject", text)


def verbatim(text: str) -> str:
    return _marked("verbatim", text.strip("\n"))


def picture(name: str, diagram: str) -> str:
    return _marked("picture", diagram.strip("\n"), name)


def link(label: str, url: str) -> str:
    return _marked("link", label, url)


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


def _paragraph(text: str) -> Block:
    text = text.strip("\n")
    if text.startswith("- "):
        items = (" ".join(item.split()) for item in text[2:].split("\n- "))
        return Block("list", "\n".join(items))
    if text.startswith("  ") or "\n  " in text:
        return Block("verbatim", text.rstrip())
    return Block("paragraph", " ".join(text.split()))


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join(_block_as_text(block) for block in blocks) + "\n"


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
            return f"-- \n{block.text}"
        case "quotation":
            wrapped = (_wrapped(line) for line in block.text.split("\n"))
            return "\n".join(f"| {line}".rstrip() for lines in wrapped for line in lines)
    return block.text


def _wrapped(line: str) -> list[str]:
    """A link stays whole."""
    may_break = "://" not in line
    return textwrap.wrap(line, WIDTH - 2, break_long_words=may_break, break_on_hyphens=False) or [
        ""
    ]


def _filled(paragraph: str, width: int = WIDTH) -> str:
    if len(paragraph) <= width:
        return paragraph
    pieces = _UNBREAKABLE.findall(paragraph)
    first, *rest = (word for each in pieces for word in _within(each, width))
    lines = [first]
    for word in rest:
        if len(lines[-1]) + len(word) < width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return "\n".join(lines)


def _within(piece: str, width: int) -> list[str]:
    """A quotation that no line can hold, such as a long guest list, is broken at its spaces."""
    if len(piece) <= width:
        return [piece]
    return textwrap.wrap(piece, width, break_long_words=False, break_on_hyphens=False)
