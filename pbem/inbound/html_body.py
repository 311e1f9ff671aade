"""Turns HTML into lines, and marks the quotes and signatures that its markup shows."""

import re
from collections.abc import Mapping
from itertools import islice

from lxml import etree

from pbem.inbound.lines import (
    LONE_CELL,
    MOST_CHARACTERS,
    MOST_LINES,
    Body,
    BodyLine,
    Role,
    make_line,
)

# The parser compares each stray end tag with every open element.
MOST_TAGS = 24_000
LONGEST_SOURCE = 2_000_000
RULE = "_" * 32

_UNSEEN = frozenset({"script", "style", "title", "template", "xml", "svg", "select"})
_STRUCK = frozenset({"s", "strike", "del"})
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "center", "dd", "div", "dl", "dt"}
    | {"figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li"}
    | {"main", "ol", "p", "pre", "section", "table", "tr", "ul"}
)
_QUOTE_NAME = re.compile(
    r"yahoo_quoted|protonmail_quote|moz-forward-container|olk_src_body_section"
    r"|zmail_extra_hr|__quoted_text__|mail-editor-reference|(?<!\S)quot(?:e|ed|ed-text)(?!\S)"
)
_QUOTE_START_NAME = re.compile(
    r"divrplyfwdmsg|stopspelling|\bzwchr|__divider__|outlookmessageheader|\boriginalmessage"
)
# iOS often wraps all that was typed in its AppleMailSignature.
_ADDED_NAME = re.compile(r"(?<!applemail)signature|gmail_attr")
_HIDDEN_STYLE = re.compile(r"display\s?:\s?none|visibility\s?:\s?hidden|mso-hide\s?:\s?all")
_KEEPS_LINES_STYLE = re.compile(r"white-space\s?:\s?(?:pre|break-spaces)")
_NO_BORDER_STYLE = re.compile(
    r"border\s?:\s?(?:none|0|medium\s?(?:;|$))(?!.*border-(?:left|right))"
)
# Outlook writes a smiley or an arrow as a letter in this font.
_WINGDINGS = str.maketrans("JKLàèßç\uf04a\uf04b\uf04c", "🙂😐🙁→→←←🙂😐🙁")
_TAG_START = re.compile("<")
_DATA_URL = re.compile(r"""data:(?<=["'=]data:)[\w/+;,=.\s-]+""")  # a literal is found fast
_WEB_ADDRESS = re.compile(r"https?://[^\s<>]{1,1000}")
_SHOWN_ADDRESS = re.compile(r"\w\.\w\w")
_SOURCE_SPACE = str.maketrans("\r\n\t\f", "    ")


def html_body(html: str, most_tags: int) -> Body:
    html = _DATA_URL.sub("", html.replace("\0", ""), count=1000)
    end = min(len(html), LONGEST_SOURCE)
    if surplus := next(islice(_TAG_START.finditer(html, 0, end), most_tags, None), None):
        end = surplus.start()
    collector = _Collector(cites_quotes='type="cite"' in html)
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    try:
        # One tag before the text keeps the parser from refusing an empty document.
        parser.feed(b"<html>" + html[:end].encode("utf-8", "replace"))
        parser.close()
    except (_TooLong, etree.LxmlError):
        return Body(collector.lines, complete=False)
    return Body(collector.lines, end == len(html), collector.in_quote)


class _TooLong(Exception):
    pass


class _Element:
    """An open element, with what it inherits."""

    __slots__ = ("first_line", "hidden", "keeps_lines", "link", "role", "struck", "wingdings")

    def __init__(self, parent: "_Element | None" = None) -> None:
        self.role: Role = parent.role if parent else Role.NEW
        self.hidden: bool = parent.hidden if parent else False
        self.keeps_lines: bool = parent.keeps_lines if parent else False
        self.struck: bool = parent.struck if parent else False
        self.wingdings: bool = parent.wingdings if parent else False
        self.first_line: int | None = None
        self.link: tuple[str, int] | None = None
        """A link's address, and the place among the line's pieces where its text begins."""

    def child(self, tag: str, attributes: Mapping[str, str], names: str) -> "_Element":
        """`names` holds the child's class and id, in lower case."""
        element = _Element(self)
        style = attributes.get("style", "")[:2000].lower()
        element.hidden = (
            tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN_STYLE.search(style))
        )
        element.keeps_lines |= tag == "pre" or bool(_KEEPS_LINES_STYLE.search(style))
        element.struck |= tag in _STRUCK or "line-through" in style
        element.wingdings |= "wingdings" in style + attributes.get("face", "").lower()
        is_indent = "gmail_quote" not in names and _NO_BORDER_STYLE.search(style)
        is_quote = tag == "blockquote" and not is_indent
        if is_quote or attributes.get("type") == "cite" or _QUOTE_NAME.search(names):
            element.role = Role.QUOTE
        elif _ADDED_NAME.search(names) and tag not in ("body", "br"):
            element.role = Role.ADDED_BLOCK
        return element


class _Collector:
    """Collects lines from lxml's parser events. Its tree mode would lose deeply nested text."""

    def __init__(self, *, cites_quotes: bool) -> None:
        self.lines: list[BodyLine] = []
        self.in_quote: list[str] = []
        self._cites_quotes, self._is_top_of_quote = cites_quotes, True
        self._open = [_Element()]
        self._pieces: list[str] = []
        self._characters = 0
        self._last_blockquote = -1

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        if parent.hidden or parent.role is Role.QUOTE:
            self._open.append(parent)
            return
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}"[:500].lower()
        if tag == "blockquote" and self._cites_quotes and not attributes:
            tag = "div"  # A program that marks its quotes as cited uses a bare one to indent.
        element = parent.child(tag, attributes, names)
        if tag in _BLOCKS or tag == "br" or element.role is not parent.role:
            self._end_line(even_if_empty=tag == "br")
        if element.role is Role.QUOTE:
            if tag == "blockquote":
                self._last_blockquote = len(self.lines)
            self._add(BodyLine(">", Role.QUOTE))
        elif _QUOTE_START_NAME.search(names):
            self._add(BodyLine(RULE, Role.QUOTE_START))
        elif "gmail_quote" in names:
            element.first_line = len(self.lines)
        elif tag == "hr":
            self._add(BodyLine(RULE, element.role))
        elif tag in ("td", "th"):
            self._pieces.append(" ")
        elif tag == "a":
            element.link = attributes.get("href", ""), len(self._pieces)
        self._open.append(element)

    def end(self, tag: str) -> None:
        if len(self._open) < 2:
            return
        element, parent = self._open[-1], self._open[-2]
        if element.link and element is not parent:
            self._add_address(*element.link)
        if element is not parent and (tag in _BLOCKS or element.role is not parent.role):
            self._end_line()
        self._open.pop()
        # Gmail keeps inline answers between the blockquotes of its quote's container.
        if element.first_line is not None and self._last_blockquote < element.first_line:
            self.lines[element.first_line :] = [BodyLine(">", Role.QUOTE)]

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.role is Role.QUOTE and self._is_top_of_quote and text.strip():
            self._is_top_of_quote = False
            self.in_quote = [text.strip()] if LONE_CELL.fullmatch(text.strip()) else []
        if element.hidden or element.role is Role.QUOTE:
            return
        text = text.translate(_WINGDINGS) if element.wingdings else text
        self._characters += len(text)
        if self._characters > MOST_CHARACTERS:
            self._end_line_unfinished()
        if element.struck and text.strip():
            text = f"~{text}~"  # so that a move that was struck out is no move
        *whole_lines, rest = text.split("\n") if element.keeps_lines else [text]
        for whole_line in whole_lines:
            self._pieces.append(whole_line)
            self._end_line(even_if_empty=True)
        self._pieces.append(rest)

    def close(self) -> None:
        self._end_line()

    def _add_address(self, address: str, first_piece: int) -> None:
        """Write a link's address behind its words, as mail programs do in plain text."""
        words = "".join(self._pieces[first_piece:][-20:]).strip()
        if words and _WEB_ADDRESS.fullmatch(address) and not _SHOWN_ADDRESS.search(words):
            self._pieces.append(f" <{address}>")

    def _end_line_unfinished(self) -> None:
        self._pieces.append(" …")
        self._end_line()
        raise _TooLong

    def _end_line(self, *, even_if_empty: bool = False) -> None:
        text = "".join(self._pieces).translate(_SOURCE_SPACE).strip(" ")
        self._pieces.clear()
        if text or even_if_empty:
            line = make_line(" ".join(text.split()), self._open[-1].role)
            if line.text or (self.lines and self.lines[-1].text):
                self._add(line)

    def _add(self, line: BodyLine) -> None:
        if len(self.lines) >= MOST_LINES:
            raise _TooLong
        self.lines.append(line)
