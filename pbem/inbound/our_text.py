"""Recognises our own mail where it is quoted without marks, and perhaps rewrapped."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from pbem.inbound.lines import BodyLine
from pbem.rules.catalog import all_games

_BOARD = r"[\w* ]{1,30} board \d+"
_OPENING = re.compile(
    rf"\W{{0,8}}(?:(?:Your move|Waiting for \S+) on|You (?:won|lost|are invited to)) {_BOARD}[:.]"
)
_FOOTER = "aplay-by-emailgameserver."
_MESSAGE_HEADING = re.compile(r"\W?\S+ writes:\W?")
_NOT_WORDING = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\n\n", re.DOTALL)
_WORD = re.compile(r"(?<![^\s*])[A-Za-z][A-Za-z0-9]*(?=[,.:;?]?(?:[\s*]|$))")
_LONGEST_LINE = 400


def opens_at(lines: list[BodyLine], index: int) -> bool:
    """Whether the sentence that says how a board stands begins on this line."""
    return bool(_OPENING.match(" ".join(line.text[:100] for line in lines[index : index + 3])))


def ends_at(lines: list[BodyLine], index: int) -> bool:
    if not lines[index].text.endswith("server."):
        return False
    ending = "".join(line.text[-50:] for line in lines[max(0, index - 2) : index + 1])
    return ending.replace(" ", "").endswith(_FOOTER)


def may_be_ours(text: str) -> bool:
    """Tells where our mail begins, once its opening or its footer has shown that it is there."""
    # A game's rules begin with its title. `Y`, though, is more likely a yes.
    is_title = len(text) > 1 and any(text.strip("*") == game.title for game in all_games())
    return is_title or bool(_MESSAGE_HEADING.fullmatch(text) or _is_mostly_ours(text))


def _is_mostly_ours(text: str) -> bool:
    """Whether over half of its words stand in three-word phrases from our templates."""
    words, known = _WORD.findall(text, 0, _LONGEST_LINE), _our_phrases()
    starts = [place for place, phrase in enumerate(_phrases(words)) if phrase in known]
    return 2 * len({start + step for start in starts for step in range(3)}) > len(words)


def _phrases(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)


@cache
def _our_phrases() -> frozenset[tuple[str, str, str]]:
    templates = _templates(files("pbem.mail_templates"))
    runs = (run for template in templates for run in _NOT_WORDING.split(template))
    return frozenset(phrase for run in runs for phrase in _phrases(_WORD.findall(run)))


def _templates(folder: Traversable) -> Iterator[str]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _templates(entry)
        elif entry.name.endswith(".j2"):
            yield entry.read_text("utf-8")
