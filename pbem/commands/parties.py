"""The players and options that a challenge names, as people paste them."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from pbem.addresses import clean_address, folded
from pbem.club.player import HANDLE
from pbem.club.refusal import Refusal

_QUOTED_NAME = re.compile(r"""(?:"[^"]*"|\([^()@]*\)) ?(?=<)|\([^()@]*\)""")
_TOKEN = re.compile(r'([<\[(]? ?)([^\s<>\[\](),;"]+)|[,;]')
_OPTION = re.compile(r"(-{0,2})([a-z][a-z-]{0,19})(?:[=:](.*))?")
_TEXT_OPTION = re.compile(r"""(?<![^ ,;])-{0,2}([a-zA-Z]+) ?[=:] ?("[^"]*"|'.*?'(?![^ ,;])|\S*)""")
_VALUE = re.compile(r"[\w+-]{1,20}")
_NUMERIC = re.compile(r"-?[0-9]+(x[0-9]+)?")
_TAKE_NO_VALUE = {"first", "second", "noswap", "noclock", "rated", "unrated", "private", "double"}
_FILLERS = {"please", "vs", "-"}


def read_parties(
    text: str, known: Collection[str], *, many: bool = False, texts: Collection[str] = ()
) -> tuple[tuple[str, ...], dict[str, str | int | bool]]:
    """The ids and addresses in order, and the options. With `many`, a comma ends a name.

    The options in `texts` keep their value as typed. It needs quotes if it has spaces.
    """
    text, options = _take_text_options(text, texts)
    text = _QUOTED_NAME.sub(" ", re.sub(r" ?= ?", "=", text))
    tokens = [(bool(opener.strip()), word or ",") for opener, word in _TOKEN.findall(text)]
    parties: list[str] = []
    words: list[str] = []  # ids, unless an address in brackets shows them to be its name
    while tokens:
        bracketed, token = tokens.pop(0)
        word = token.lower().rstrip(".!")
        if "@" in token:
            parties += [] if bracketed else words
            words = []
            _add_address(parties, token)
        elif token == ",":
            parties, words = (parties + words, []) if many else (parties, words)
        elif (option := _OPTION.fullmatch(word)) and _is_option(option, known, words, tokens):
            name = option[2].replace("-", "")
            value = _take_spaced_value(name, tokens) if option[3] is None else option[3]
            _add_option(options, name, value, known)
        elif word and word not in _FILLERS and not (many and word == "and"):
            words.append(word)
    return _checked(parties + words), options


def _take_text_options(
    text: str, names: Collection[str]
) -> tuple[str, dict[str, str | int | bool]]:
    options: dict[str, str | int | bool] = {}

    def take(found: re.Match[str]) -> str:
        name, value = found[1].lower(), found[2]
        if name not in names:
            return found[0]
        if name in options:
            raise Refusal("commands.option_twice", name=name)
        is_quoted = value.startswith(('"', "'"))
        if is_quoted and not value[1:].endswith(value[0]):
            raise Refusal("commands.unclosed_quote", name=name)
        options[name] = value[1:-1].strip() if is_quoted else value.rstrip(",;")
        return " "

    return _TEXT_OPTION.sub(take, text), options


def _checked(parties: list[str]) -> tuple[str, ...]:
    if not all("@" in party or HANDLE.fullmatch(party) for party in parties):
        raise Refusal("commands.not_id_or_address")
    distinct: dict[object, str] = {}
    for place, party in enumerate(parties):
        distinct.setdefault(folded(party) if "@" in party else place, party)
    return tuple(distinct.values())


def _is_option(
    option: re.Match[str], known: Collection[str], words: list[str], rest: list[tuple[bool, str]]
) -> bool:
    if option[1] or option[3] is not None:
        return True
    within_name = words and any(bracketed and "@" in token for bracketed, token in rest[:20])
    return option[2].replace("-", "") in known and not within_name


def _take_spaced_value(name: str, rest: list[tuple[bool, str]]) -> str | None:
    """Take the 11 of `size 11` off the tokens."""
    if rest and name not in _TAKE_NO_VALUE and _NUMERIC.fullmatch(rest[0][1].lower().rstrip(".")):
        return rest.pop(0)[1].lower().rstrip(".")
    return None


def _add_address(parties: list[str], token: str) -> None:
    address = clean_address(re.sub(r"(?i)^mailto:", "", token.rstrip("!").strip("'")))
    if address is None:
        raise Refusal("commands.not_id_or_address")
    parties.append(address)


def _add_option(
    options: dict[str, str | int | bool], name: str, value: str | None, known: Collection[str]
) -> None:
    if name not in known:
        near = next(iter(get_close_matches(name, known, 1)), None)
        raise Refusal("commands.unknown_option", name=name, near=near, known=known)
    if value is not None and not _VALUE.fullmatch(value):
        raise Refusal("commands.bad_option_value", name=name)
    if options.setdefault(name, value or True) != (value or True):
        raise Refusal("commands.option_twice", name=name)
