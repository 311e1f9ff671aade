"""Text as sentences, clauses and words, alike for every script."""

import re
import unicodedata

from pbem.rules.notation import CELL, plain_characters

ADDRESS = re.compile(r"\b[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_LINK = re.compile(r"(?i)(?:https?://|www\.)[!-~]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WIDE = "\u3040-\u30ff\u3400-\u9fff"
"""These scripts put no space between words, so each character counts as one."""
_CELL = re.compile(CELL)
_WORD = re.compile(rf"{CELL}(?![a-z0-9])|[0-9]+|[^\W0-9_{_WIDE}]+|\w(?<!_)|[@👍👌✅✔👎]")
_SPLIT_CELL = re.compile(r"(?<=\s)(?:([A-Z]) |([A-Za-z])-)([0-9]{1,2})\b")
_FOREIGN_COLUMN = re.compile(r"\b[\u0370-\u04ff](?=[0-9])")
_LOOK_ALIKES = str.maketrans("АВСЕНІЈКМОРТХУΑΒΕΗΙΚΜΝΟΡΤΧΥ".lower(), "abcehijkmoptxyabehikmnoptxy")
# A full stop behind a short number marks a date or a move's number.
_SENTENCE_END = re.compile(
    r"(?<=[!！？。])(?![!?！？])|(?<=\?)(?![!-~])"
    r"|(?<=\.)(?<!\b[0-9]\.)(?<!\b[0-9]{2}\.)(?<!\.\.)(?=\s)"
)
_CLAUSE_END = re.compile(r"[,;:、()]|\.\.+| -+|-+ |(?<=[0-9])-(?=[a-z]{3})")


def folded(text: str) -> str:
    """Without letter case or accents, which people leave out."""
    text = plain_characters(text).casefold()
    if text.isascii():
        return text
    text = _FOREIGN_COLUMN.sub(lambda found: found[0].translate(_LOOK_ALIKES), text)
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", text).replace("ł", "l")


def sentences_in(line: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(line) if each.strip()]


def simplified(sentence: str) -> str:
    """Folded, with "@" for an address, without links, and with "n10" for "N 10"."""
    text = ADDRESS.sub(" @ ", _LINK.sub(" ", plain_characters(sentence)))
    return folded(text if text.isupper() else _SPLIT_CELL.sub(r"\1\2\3", text))


def clauses_in(sentence: str) -> list[str]:
    return [clause for each in _CLAUSE_END.split(sentence) if (clause := spaced(each))]


def spaced(text: str) -> str:
    """Only the words of a folded text, each with a space behind it. Phrases match this form."""
    return "".join(f"{word} " for word in _WORD.findall(text))


def is_cell(word: str) -> bool:
    return _CELL.fullmatch(word) is not None


def cells_in(words: str) -> list[str]:
    return list(dict.fromkeys(filter(is_cell, words.split())))
