"""The players and options that a challenge names, as people paste them."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from pbem.addresses import clean_address
from pbem.club.addresses import folded
from pbem.club.player import HANDLE
from pbem.club.refusal import Refusal

_QUOTED_NAME = re.compile(r"""(?:"[^"]*"|\([^()@]*\)) ?(?=<)|\([^()@]*\)""")
_TOKEN = re.compile(r'([<\[(]? ?)([^\s<>\[\](),;"]+)|[,;]')
_OPTION = re.compile(r"(-{0,2})([a-z][a-z-]{0,19})(?:[=:](.*))?")
_VALUE = re.compile(r"[a-z0-9+-]{1,20}")
_NUMERIC = re.compile(r"-?[0-9]+(x[0-9]+)?")
_TAKE_NO_VALUE = {"first", "second", "noswap", "noclock", "unrated", "private", "double"}
_FILLERS = {"please", "vs", "-"}


def read_parties(
    text: str, known: Collection[str], *, many: bool = False
) -> tuple[tuple[str, ...], dict[str, str | int | bool]]:
    """The ids and addresses in order, and the options. With `many`, a comma ends a name."""
    text = _QUOTED_NAME.sub(" ", re.sub(r" ?= ?", "=", text))
    tokens = [(bool(opener.strip()), word or ",") for opener, word in _TOKEN.findall(text)]
    parties: list[str] = []
    words: list[str] = []  # ids, unless an address in brackets shows them to be its name
    options: dict[str, str | int | bool] = {}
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
            name, value = option[2].replace("-", ""), option[3]
            spaced = tokens and _NUMERIC.fullmatch(tokens[0][1].lower().rstrip("."))
            if value is None and spaced and name not in _TAKE_NO_VALUE:
                value = tokens.pop(0)[1].lower().rstrip(".")
            _add_option(options, name, value, known)
        elif word and word not in _FILLERS and not (many and word == "and"):
            words.append(word)
    parties += words
    if not all("@" in party or HANDLE.fullmatch(party) for party in parties):
        raise Refusal("not_id_or_address")
    return tuple(parties), options


def _is_option(
    option: re.Match[str], known: Collection[str], words: list[str], rest: list[tuple[bool, str]]
) -> bool:
    if option[1] or option[3] is not None:
        return True
    within_name = words and any(bracketed and "@" in token for bracketed, token in rest)
    return option[2].replace("-", "") in known and not within_name


def _add_address(parties: list[str], token: str) -> None:
    address = clean_address(re.sub(r"(?i)^mailto:", "", token.rstrip("!").strip("'")))
    if address is None:
        raise Refusal("not_id_or_address")
    if not any("@" in party and folded(party) == folded(address) for party in parties):
        parties.append(address)


def _add_option(
    options: dict[str, str | int | bool], name: str, value: str | None, known: Collection[str]
) -> None:
    if name not in known:
        near = get_close_matches(name, known, 1)
        raise Refusal("unknown_option", name=name, near=near[0] if near else None, known=known)
    if value is not None and not _VALUE.fullmatch(value):
        raise Refusal("bad_option_value", name=name)
    if options.setdefault(name, value or True) != (value or True):
        raise Refusal("option_twice", name=name)
